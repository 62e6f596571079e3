import type { Block, Piece } from "../tree/block.js";
import { labelIn, only } from "../tree/block.js";
import type { ModuleTree } from "./module.js";
import { addressIn, repetitionOf } from "./module.js";
import type { Link } from "./references.js";
import { referencesOf, referentOf, sourcesOf } from "./references.js";

// All that each thing in a module might wait for. `PREFIX*` stands for what its call and its providers wait for, and
// `PREFIXoutput.*` for everything in it.

export function possibleLinks({ module, prefix, children }: ModuleTree): Link[] {
  const link = (address: string, part: Piece, blocks: readonly Block[] = []): Link => {
    const awaited = referencesOf(blocks.map((block) => only(block, (name) => name === "depends_on")));
    const modules = awaited.flatMap(({ names }) =>
      names[0] === "module" ? prefix + referentOf(names.slice(0, 2)) : [],
    );
    return [address, [...sourcesOf(part, prefix), ...modules, `${prefix}*`]];
  };
  const own = [
    ...module.resources.map(({ address, versions }) => link(prefix + address, versions, versions)),
    ...[...module.transients, ...module.outputs].map((block) => link(prefix + addressIn(block), block, [block])),
    ...Object.entries(module.locals).map(([name, value]) => link(`${prefix}local.${name}`, value)),
    ...module.variables.map((block) => link(`${prefix}var.${labelIn(block)}`, block.blocks)),
  ];
  return [
    ...own,
    [`${prefix}*`, sourcesOf(module.steering, prefix)],
    [
      `${prefix}output.*`,
      [`${prefix}*`, ...own.map(([address]) => address), ...children.map(({ tree }) => `${tree.prefix}output.*`)],
    ],
    ...children.flatMap(({ call, tree }) => [
      ...call.attributes.map(({ name, value }) => link(`${tree.prefix}var.${name}`, value)),
      link(
        `${tree.prefix}*`,
        only(call, (name) => ["count", "for_each", "depends_on", "lifecycle"].includes(name)),
        [call],
      ),
      // To pick an output of one instance is to refer to the module as a whole.
      ...(repetitionOf(call) ? tree.module.outputs : []).map(
        (output): Link => [tree.prefix + addressIn(output), [`${tree.prefix}output.*`]],
      ),
    ]),
  ];
}
