import { without } from "../../support/records.js";
import { type Body, stringsIn, unwrapped } from "./blocks.js";
import type { ModuleTree, Resource } from "./module.js";
import type { Link } from "./references.js";
import { type Traversal, traversalsIn } from "./traversals.js";

// What the documentation says that each thing in a module waits for. Whatever is in doubt is left out.
// Beside addresses there are `PREFIX*` for what a module's call waits for, and `PREFIXall` for all its resources.

/** Their references order some operations only, or one instance. */
const DOUBTFUL_ARGUMENTS = ["lifecycle", "provisioner", "connection", "provider"];

export function sureLinks({ module, prefix, children }: ModuleTree): Link[] {
  // A data source in a `check` block is read again at the very end, and nothing waits for it.
  const resources = module.resources.filter(({ isInCheck }) => !isInCheck);
  const outputs = module.outputs.map(({ labels, body }): Link => {
    return [`${prefix}output.${labels[0]}`, [...valueSources(body.value, prefix), ...awaited(body, prefix)]];
  });
  return [
    ...resources.map((one): Link => [prefix + one.address, [...sureSourcesOf(one, prefix), `${prefix}*`]]),
    ...Object.entries(module.locals).map(
      ([name, json]): Link => [`${prefix}local.${name}`, valueSources(json, prefix)],
    ),
    ...outputs,
    [`${prefix}output.*`, outputs.map(([address]) => address)],
    [
      `${prefix}all`,
      [...resources.map(({ address }) => prefix + address), ...children.map(({ tree }) => `${tree.prefix}all`)],
    ],
    ...children.flatMap(({ call: { body }, tree }): Link[] => [
      ...tree.module.variables.map(({ labels: [name = ""] }): Link => {
        return [`${tree.prefix}var.${name}`, valueSources(body[name], prefix)];
      }),
      [
        `${tree.prefix}*`,
        [...valueSources([body.count, body.for_each], prefix), ...awaited(body, prefix), `${prefix}*`],
      ],
    ]),
  ];
}

/** What a resource's own block names. */
export function sureSourcesOf({ body }: Resource, prefix: string): string[] {
  return [
    ...valueSources([...DOUBTFUL_ARGUMENTS, "depends_on"].reduce(without, body), prefix),
    ...awaited(body, prefix),
  ];
}

function valueSources(json: unknown, prefix: string): string[] {
  return traversalsIn(json).flatMap((traversal) => referent(traversal, prefix, "output.*"));
}

/** `depends_on` has bare references in JSON, and quoted ones in legacy code. */
function awaited({ depends_on }: Body, prefix: string): string[] {
  const expressions = stringsIn(depends_on).map((text) => `\${${unwrapped(text)}}`);
  return traversalsIn(expressions).flatMap((traversal) => referent(traversal, prefix, "all"));
}

/** `whole` is what a module's bare name stands for. A reference to one instance has no sure referent. */
function referent({ names, index }: Traversal, prefix: string, whole: string): string[] {
  const [root, name, output] = names;
  if (root === "module") {
    if (output) return [`${prefix}module.${name}.output.${output}`];
    return index ? [] : [`${prefix}module.${name}.${whole}`];
  }
  const length = root === "data" ? 3 : 2;
  const picksInstance = root !== "local" && root !== "var" && names.length === length && index === "literal";
  return picksInstance ? [] : [prefix + names.slice(0, length).join(".")];
}
