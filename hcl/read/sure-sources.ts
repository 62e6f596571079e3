import type { Block, Piece } from "../tree/block.js";
import { only, settingOf } from "../tree/block.js";
import type { ModuleTree, Resource } from "./module.js";
import { addressIn } from "./module.js";
import type { Link, Reference } from "./references.js";
import { referencesOf } from "./references.js";

// What the documentation says that each thing in a module waits for. Whatever is in doubt is left out.
// Beside addresses there are `PREFIX*` for what a module's call waits for, and `PREFIXall` for all its resources.

/** Their references order some operations only, or one instance. */
const DOUBTFUL_ARGUMENTS = ["lifecycle", "provisioner", "connection", "provider"];

export function sureLinks({ module, prefix, children }: ModuleTree): Link[] {
  // A data source in a `check` block is read again at the very end, and nothing waits for it.
  const resources = module.resources.filter(({ isInCheck }) => !isInCheck);
  const outputs = module.outputs.map(
    (block): Link => [
      prefix + addressIn(block),
      [...valueSources(settingOf(block, "value"), prefix), ...awaited(block, prefix)],
    ],
  );
  return [
    ...resources.map((one): Link => [prefix + one.address, [...sureSourcesOf(one, prefix), `${prefix}*`]]),
    ...Object.entries(module.locals).map(
      ([name, value]): Link => [`${prefix}local.${name}`, valueSources(value, prefix)],
    ),
    ...outputs,
    [`${prefix}output.*`, outputs.map(([address]) => address)],
    [
      `${prefix}all`,
      [...resources.map(({ address }) => prefix + address), ...children.map(({ tree }) => `${tree.prefix}all`)],
    ],
    ...children.flatMap(({ call, tree }): Link[] => [
      ...tree.module.variables.map(({ labels: [name = ""] }): Link => {
        return [`${tree.prefix}var.${name}`, valueSources(settingOf(call, name), prefix)];
      }),
      [
        `${tree.prefix}*`,
        [
          ...valueSources([settingOf(call, "count"), settingOf(call, "for_each")], prefix),
          ...awaited(call, prefix),
          `${prefix}*`,
        ],
      ],
    ]),
  ];
}

/** What a resource's own block names. */
export function sureSourcesOf({ block }: Resource, prefix: string): string[] {
  return [
    ...valueSources(
      only(block, (name) => name !== "depends_on" && !DOUBTFUL_ARGUMENTS.includes(name)),
      prefix,
    ),
    ...awaited(block, prefix),
  ];
}

function valueSources(part: Piece, prefix: string): string[] {
  return referencesOf(part).flatMap((reference) => referent(reference, prefix, "output.*"));
}

function awaited(block: Block, prefix: string): string[] {
  return referencesOf(only(block, (name) => name === "depends_on")).flatMap((reference) =>
    referent(reference, prefix, "all"),
  );
}

/** `whole` is what a module's bare name stands for. A reference to one instance has no sure referent. */
function referent({ names, index }: Reference, prefix: string, whole: string): string[] {
  const [root, name, output] = names;
  if (root === "module") {
    if (output) return [`${prefix}module.${name}.output.${output}`];
    return index ? [] : [`${prefix}module.${name}.${whole}`];
  }
  const length = root === "data" ? 3 : 2;
  const picksInstance = root !== "local" && root !== "var" && names.length === length && index === "literal";
  return picksInstance ? [] : [prefix + names.slice(0, length).join(".")];
}
