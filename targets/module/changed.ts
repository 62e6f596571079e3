import type { ModuleTree } from "../../hcl/read/module.js";
import { exprSitesIn, ownerOf } from "../../hcl/read/sites.js";
import { groupBy } from "../../support/records.js";

/** Whether a block or a local value is not written as it is in the base. */
export function changedSince(base: ModuleTree, tree: ModuleTree): (address: string) => boolean {
  const textsIn = (root: ModuleTree): Map<string, string> => {
    const owned = groupBy(
      exprSitesIn(root).filter(({ parents }) => parents.length === 0),
      ownerOf,
    );
    return new Map([...owned].map(([address, sites]) => [address, sites.map(({ expr }) => expr.text).join()]));
  };
  const [old, fresh] = [textsIn(base), textsIn(tree)];
  return (address) => old.get(address) !== fresh.get(address);
}
