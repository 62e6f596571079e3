import type { ExampleScenario, ExprAddress } from "../model/scenario/example.js";

/** The arguments that mean the same in any resource or module call. Any other is just an `argument`. */
const META_ARGUMENT =
  /^(count|for_each|depends_on|providers?|version|(lifecycle|provisioner|connection)\..*|dynamic\.for_each)$/;

/** Where an expression stands, with no name of the example's: `import.id`, `resource.lifecycle.enabled`. */
export function placeOfExpr({ block, argument }: ExprAddress): string {
  const [first = "", second] = block.split(".");
  const type = second !== undefined && first.includes("_") ? "resource" : first;
  const isOwn =
    ["resource", "data", "ephemeral", "module", "locals", "provider"].includes(type) && !META_ARGUMENT.test(argument);
  return `${type}.${isOwn ? "argument" : argument}`;
}

/** What an example needs is its edits. One that fails as it is written needs only itself. */
export function exampleTraits({ name, edits }: ExampleScenario): string[] {
  const traits = edits.flatMap((edit) => {
    if (edit.kind === "rewrite") return `${edit.as} in ${placeOfExpr(edit.at)}`;
    if (edit.kind === "plan")
      return edit.flags.length > 0
        ? edit.flags.map((flag) => `planned with ${flag.replace(/^(-(target|exclude|replace))=.*/, "$1")}`)
        : "planned again";
    return edit.kind === "wrap" ? `in a module with ${edit.instances} instances` : "a block is removed";
  });
  return traits.length > 0 ? [...new Set(traits)].sort() : [`example ${name}`];
}
