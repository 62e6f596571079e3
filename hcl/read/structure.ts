import type { Release } from "../../model/release.js";
import type { Structure } from "../../model/trace/declared.js";
import { withoutKeys } from "../../model/trace/trace.js";
import { overlap } from "../../model/values/path.js";
import { reachable } from "../../support/graph.js";
import { groupBy } from "../../support/records.js";
import { blocksIn, settingOf } from "../tree/block.js";
import { truthOf } from "../tree/expr.js";
import { unquoted } from "../tree/parse.js";
import { type ModuleTree, type Resource, resourcesIn, treesIn } from "./module.js";
import { possibleLinks } from "./possible-sources.js";
import type { Link } from "./references.js";
import { sureLinks, sureSourcesOf } from "./sure-sources.js";

/** How the resources and data sources of a hand-written configuration stand to each other. */
export function structureOf(root: ModuleTree, product: Release["product"]): Structure {
  const trees = treesIn(root);
  const declared = resourcesIn(root);
  const those = (has: (resource: Resource) => boolean): string[] => declared.filter(has).map(({ address }) => address);
  const isData = ({ type }: Resource): boolean => type.startsWith("data.");
  const [all, managed] = [new Set(those(() => true)), new Set(those((one) => !isData(one)))];
  const surelyBehind = resourcesBehind(all, trees.flatMap(sureLinks));
  const possiblyBehind = resourcesBehind(all, trees.flatMap(possibleLinks));
  const readsAfter = declared.map((resource) => {
    const { prefix, address } = resource;
    const named = isData(resource) && !resource.isInCheck ? sureSourcesOf(resource, prefix) : [];
    return [address, [...new Set(named)].filter((source) => managed.has(source))];
  });
  return {
    dependencies: Object.fromEntries([...all].map((address) => [address, surelyBehind(address)])),
    possibleDependencies: Object.fromEntries([...all].map((address) => [address, possiblyBehind(address)])),
    moduleDependencies: Object.fromEntries(trees.map(({ prefix }) => [prefix, possiblyBehind(`${prefix}*`)])),
    readsAfter: Object.fromEntries(readsAfter),
    createdFirst: those(({ lifecycle }) => truthOf(lifecycle.create_before_destroy) === true),
    possiblyCreatedFirst: those(
      ({ lifecycle }) => "create_before_destroy" in lifecycle && truthOf(lifecycle.create_before_destroy) === undefined,
    ),
    protected: those(({ lifecycle }) => truthOf(lifecycle.prevent_destroy) === true),
    kept: those(({ lifecycle }) => truthOf(lifecycle.destroy) === false),
    hasMoves: trees.some(({ module }) => blocksIn(module.files, "moved").length > 0),
    ...removedIn(trees, product),
  };
}

/** Gives the resources that an address leads to, through whatever else lies between them. */
function resourcesBehind(resources: ReadonlySet<string>, links: readonly Link[]): (address: string) => string[] {
  const sources = new Map(
    [...groupBy(links, ([address]) => address)].map(([address, own]) => [address, own.flatMap(([, some]) => some)]),
  );
  const passing = Object.fromEntries([...sources].filter(([address]) => !resources.has(address)));
  return (address) => {
    const direct = [...new Set(sources.get(address))];
    const reached = new Set([...direct, ...reachable(passing, ...direct)]);
    return [...reached].filter((source) => source !== address && resources.has(source));
  };
}

/** Without a `lifecycle` block, OpenTofu forgets and Terraform destroys. Where two blocks disagree, nothing is sure. */
function removedIn(
  trees: readonly ModuleTree[],
  product: Release["product"],
): Pick<Structure, "forgotten" | "discarded"> {
  const removals = trees.flatMap(({ module, prefix }) =>
    module.removals.map((block) => {
      const destroy = settingOf(blocksIn(block, "lifecycle")[0], "destroy");
      return {
        address: prefix + withoutKeys(unquoted(settingOf(block, "from"))?.text ?? ""),
        forgets: destroy ? truthOf(destroy) === false : product === "tofu",
      };
    }),
  );
  const discarded = removals.filter(({ forgets }) => !forgets).map(({ address }) => address);
  const forgotten = removals
    .map(({ address }) => address)
    .filter((address) => !discarded.some((other) => overlap(address.split("."), other.split("."))));
  return { forgotten, discarded };
}
