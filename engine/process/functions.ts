import { z } from "zod";
import type { Functions } from "../../model/language/functions.js";
import { typeFromJson } from "../../provider/type-json.js";
import { messageOf } from "../../support/errors.js";
import { mapValues } from "../../support/records.js";
import type { Workspace } from "./workspace.js";

const type = z.unknown().transform(typeFromJson);
const parameter = z.object({ type }).transform((one) => one.type);
const answer = z.object({
  function_signatures: z.record(
    z.string(),
    z
      .object({
        return_type: type,
        parameters: z.array(parameter).default([]),
        variadic_parameter: parameter.optional(),
      })
      .transform((json) => ({
        parameters: json.parameters,
        variadic: json.variadic_parameter,
        result: json.return_type,
      })),
  ),
});

/** The engine's built-in functions, without their second names under `core::`. */
export async function functionsOf(workspace: Workspace): Promise<Functions> {
  workspace.folder.load({ files: new Map() });
  const { stdout, stderr } = await workspace.run(["metadata", "functions", "-json"]);
  try {
    const { function_signatures } = answer.parse(JSON.parse(stdout));
    return mapValues(function_signatures, (signature, name) => (/^\w+$/.test(name) ? signature : undefined));
  } catch (error) {
    throw workspace.malfunction(`does not list its functions: ${stderr.slice(0, 300) || messageOf(error)}`);
  }
}
