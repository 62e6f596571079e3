import { type ModuleTree, type Resource, treesIn } from "./module.js";
import { namedIn, sourcesOf } from "./references.js";

/**
 * The root variables that decide where a run acts: those that reach a `provider` block, an import, or a resource that acts
 * outside the scratch folder by itself. A random region would leave objects behind, and a random path would remove the wrong file.
 */
export function steeringVariables(root: ModuleTree, actsOutside: (resource: Resource) => boolean): string[] {
  const trees = treesIn(root);
  const named = trees.flatMap((tree) => namedIn(tree, ({ body }) => body));
  const steering = new Set(
    trees.flatMap(({ module, prefix }) => {
      const acting = module.resources.filter(actsOutside).map(({ body }) => body);
      return sourcesOf([module.steering.map(({ body }) => body), acting], prefix);
    }),
  );
  // Iterating over a set also visits what is added on the way.
  for (const wanted of steering) {
    for (const { address, sources } of named)
      if (address === wanted) for (const source of sources) steering.add(source);
  }
  return [...steering].flatMap((address) => /^var\.(.+)/.exec(address)?.[1] ?? []);
}
