import { basename, dirname } from "node:path";
import type { PreparedStep } from "../../engine/batch/prepared-case.js";
import { type Body, readFile } from "../../hcl/read/blocks.js";
import { expressionOf, partsWithPaths } from "../../model/scenario/variables.js";
import { InputError } from "../../support/errors.js";
import type { Dictionary } from "../../support/records.js";
import { groupBy } from "../../support/records.js";
import { type FileKind, readText } from "../../support/text-file.js";
import { FOLDER_FILE, VARIABLES_FILE } from "./copy.js";

const VAR_FILE: FileKind = { ...FOLDER_FILE, noun: "--var-file", mayBePipe: true };

export interface VarFile {
  /** For its copy. The engine reads them in the order of these. */
  readonly name: string;
  readonly text: string;
  readonly values: Body;
}

/** The engine only warns of a value for no variable, and the variable that was meant would then be fuzzed. */
export async function readVarFiles(paths: readonly string[], declared?: readonly string[]): Promise<VarFile[]> {
  const files: VarFile[] = [];
  for (const [index, path] of paths.entries()) {
    const text = readText(path, VAR_FILE);
    const { body: values } = await readFile({ path, text });
    const stranger = Object.keys(values).find((name) => declared?.includes(name) === false && name !== "//");
    if (stranger) throw new InputError(`${path} sets "${stranger}", which is no variable of the module`);
    files.push({
      name: `${String(index).padStart(3, "0")}.auto.tfvars${path.endsWith(".json") ? ".json" : ""}`,
      text,
      values,
    });
  }
  return files;
}

/** The files in a step's root module that the engine reads by itself. */
export function ownVarFiles({ files, directory = "" }: PreparedStep): Promise<VarFile[]> {
  const own = Object.entries(files("")).filter(
    ([path]) => dirname(path) === directory && VARIABLES_FILE.test(basename(path)),
  );
  return Promise.all(
    own.map(async ([path, content]) => {
      const text = Buffer.from(content)
        .toString()
        .replace(/^\uFEFF/, "");
      return { name: basename(path), text, values: (await readFile({ path: basename(path), text })).body };
    }),
  );
}

/**
 * The texts in each variable's values, a line each. Any may be a credential. So may a key, unless the configuration
 * has it too, as it has the names of attributes.
 */
export function secretsIn(files: readonly VarFile[], configuration: string): Dictionary<string> {
  const texts = (json: unknown): string[] =>
    partsWithPaths(expressionOf(json)).flatMap(({ path, expression }) => [
      ...(expression.kind === "string" || expression.kind === "number" ? [expression.value] : []),
      ...path.slice(-1).flatMap((key) => (typeof key === "string" && !configuration.includes(key) ? [key] : [])),
    ]);
  const values = groupBy(
    files.flatMap((file) => Object.entries(file.values)),
    ([name]) => `var.${name}`,
  );
  return Object.fromEntries(
    [...values].map(([name, all]) => [name, all.flatMap(([, json]) => texts(json)).join("\n")]),
  );
}
