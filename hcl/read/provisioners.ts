import type { Provisioners } from "../../model/trace/declared.js";
import type { Dictionary } from "../../support/records.js";
import { blocksIn, settingOf } from "../tree/block.js";
import { unquoted } from "../tree/parse.js";
import type { ModuleTree } from "./module.js";
import { treesIn } from "./module.js";

/** By the address of each resource that has any, also in a `removed` block. */
export function provisionersIn(root: ModuleTree): Dictionary<Provisioners> {
  const entries = treesIn(root).flatMap(({ module, prefix }) => {
    const removed = module.removals.map((block) => ({ address: unquoted(settingOf(block, "from"))?.text, block }));
    return [...module.resources, ...removed].flatMap(({ address, block }) => {
      const all = blocksIn(block, "provisioner");
      const atDestroy = all.filter((one) => unquoted(settingOf(one, "when"))?.text === "destroy").length;
      return all.length > 0 ? [[prefix + address, { atCreate: all.length - atDestroy, atDestroy }]] : [];
    });
  });
  return Object.fromEntries(entries);
}
