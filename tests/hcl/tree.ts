import type { ModuleTree } from "../../hcl/read/module.js";
import { readModule } from "../../hcl/read/module.js";
import { parseFile } from "../../hcl/tree/parse.js";
/** A module's files, and those of the modules that it calls, by the name of the call. */
export function tree(
  files: Record<string, string>,
  called: Record<string, string> = {},
  prefix: string = "",
): ModuleTree {
  const module = readModule(Object.entries(files).map(([path, text]) => parseFile({ path, text })));
  const children = module.calls.map((call) => {
    const name = String(call.labels[0]);
    return { call, tree: tree({ "main.tf": called[name] ?? "" }, called, `${prefix}module.${name}.`) };
  });
  return { module, prefix, children };
}
