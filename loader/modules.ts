import { existsSync } from "node:fs";
import { isAbsolute, join, relative, resolve } from "node:path";
import { z } from "zod";
import { type Block, labelIn, settingOf } from "../hcl/tree/block.js";
import { stringIn } from "../hcl/tree/expr.js";
import { InputError } from "../support/errors.js";
import { readText } from "../support/text-file.js";
import { FOLDER_FILE, type Place, within } from "./copy.js";
import { dataFolderOf } from "./fetched.js";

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
  const written = settingOf(call, "source");
  const has = `${call.file.path}: module "${labelIn(call)}" has the source ${written?.text ?? "null"}`;
  const literal = stringIn(written);
  if (!written || literal === "") throw new InputError(`${has}. Give a path or an address`);
  const isLocal = (source: string = ""): boolean => /^\.\.?[/\\]/.test(source);
  const fetched = isLocal(literal) ? undefined : fetchedModules(root.path).find(({ Key }) => Key === key);
  // OpenTofu works out a source that is not literal in `init`.
  const source = (literal ?? fetched?.Source)?.replaceAll("\\", "/");
  if (source && isLocal(source)) return { place: within(caller, source), source };
  if (!fetched) throw new InputError(`${has}, and nothing is downloaded. Run \`init\` in ${root.path} first`);
  // The record of a registry's module starts with the host that one engine assumes, and the other may be running.
  const recorded = literal && fetched.Source.endsWith(`/${literal}`) && fetched.Version ? literal : fetched.Source;
  const path = resolve(root.path, fetched.Dir);
  const copy = join(root.copy, ".terraform", relative(dataFolderOf(root.path), path));
  return {
    place: { path: isAbsolute(fetched.Dir) ? path : join(root.path, fetched.Dir), copy },
    source: recorded,
    version: fetched.Version,
  };
}

function fetchedModules(root: string): z.infer<typeof manifest>["Modules"] {
  const path = join(dataFolderOf(root), "modules", "modules.json");
  if (!existsSync(path)) return [];
  try {
    return manifest.parse(JSON.parse(readText(path, FOLDER_FILE))).Modules;
  } catch {
    throw new InputError(`${path} is damaged. Run \`init\` in ${root} again`);
  }
}
