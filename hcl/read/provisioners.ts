import type { Provisioners } from "../../model/trace/declared.js";
import type { Dictionary } from "../../support/records.js";
import type { Block } from "../tree/block.js";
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
      const atDestroy = all.filter(isAtDestroy).length;
      const goOn = all.every((one) => unquoted(settingOf(one, "on_failure"))?.text === "continue");
      return all.length > 0 ? [[prefix + address, { atCreate: all.length - atDestroy, atDestroy, goOn }]] : [];
    });
  });
  return Object.fromEntries(entries);
}

export function isAtDestroy(block: Block): boolean {
  return block.type === "provisioner" && unquoted(settingOf(block, "when"))?.text === "destroy";
}
