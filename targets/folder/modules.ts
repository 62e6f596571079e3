import { existsSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { type Block, configJson } from "../../hcl/read/blocks.js";
import { InputError } from "../../support/errors.js";
import { readText } from "../../support/text-file.js";
import { FOLDER_FILE, type Place, within } from "./copy.js";

const manifest = z.object({
  Modules: z.array(z.object({ Key: z.string(), Source: z.string(), Version: z.string().optional(), Dir: z.string() })),
});

/** Where a `module` block leads, and what the engine must have on record for it. */
export interface Called {
  readonly place: Place;
  readonly source: string;
  readonly version?: string;
}

/** A local source is a directory beside the caller. Any other is wherever the user's own `init` put it. */
export function locateCall(call: Block, key: string, caller: Place, root: Place): Called {
  const { path, labels, body } = call;
  const source = typeof body.source === "string" ? body.source.replaceAll("\\", "/") : "";
  const has = `${path}: module "${labels[0]}" has the source ${JSON.stringify(body.source ?? null)}`;
  if (source === "" || source.includes("${")) throw new InputError(`${has}. Give a literal one`);
  if (/^\.\.?\//.test(source)) return { place: within(caller, source), source };

  const fetched = fetchedModules(root.path).find(({ Key }) => Key === key);
  if (!fetched) throw new InputError(`${has}, and nothing is downloaded. Run \`init\` in ${root.path} first`);
  // The record of a registry's module starts with the host that one engine assumes, and the other may be running.
  const recorded = fetched.Source.endsWith(`/${source}`) && fetched.Version ? source : fetched.Source;
  return { place: within(root, fetched.Dir), source: recorded, version: fetched.Version };
}

function fetchedModules(root: string): z.infer<typeof manifest>["Modules"] {
  const path = join(root, ".terraform", "modules", "modules.json");
  if (!existsSync(path)) return [];
  try {
    return manifest.parse(configJson.parse(readText(path, FOLDER_FILE))).Modules;
  } catch {
    throw new InputError(`${path} is damaged. Run \`init\` in ${root} again`);
  }
}
