import { readFile } from "../../hcl/read/blocks.js";
import { type ModuleTree, readModule } from "../../hcl/read/module.js";

/** A module's files, and those of the modules that it calls, by the name of the call. */
export async function tree(
  files: Record<string, string>,
  called: Record<string, string> = {},
  prefix: string = "",
): Promise<ModuleTree> {
  const module = await readModule(
    await Promise.all(Object.entries(files).map(([path, text]) => readFile({ path, text }))),
  );
  const children = module.calls.map(async (call) => {
    const name = String(call.labels[0]);
    return { call, tree: await tree({ "main.tf": called[name] ?? "" }, called, `${prefix}module.${name}.`) };
  });
  return { module, prefix, children: await Promise.all(children) };
}
