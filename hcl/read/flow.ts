import type { Piece } from "../tree/block.js";
import { callsTo, itemsIn } from "../tree/block.js";
import { ReferenceGraph } from "./graph.js";
import type { ModuleTree, Resource } from "./module.js";
import { repetitionOf, resourcesIn } from "./module.js";
import { sourcesOf } from "./references.js";

/** Where a value may go. */
export interface Flow {
  /** It starts at these addresses, and in each call of these functions. */
  readonly addresses?: readonly string[];
  readonly functions?: readonly string[];
  /** The texts of the files that may be templates. */
  readonly templates?: readonly string[];
  /** Whether it goes on to what refers to a resource that it has reached. Default: yes. */
  passes?(resource: Resource): boolean;
}

const META_ARGUMENTS = ["count", "for_each", "provider", "depends_on", "lifecycle", "provisioner", "connection"];

/** The places, as `Declared` has them. A resource is one as a whole where the value decides which instances it has. */
export function placesReached(
  root: ModuleTree,
  { addresses = [], functions = [], templates = [], passes }: Flow,
): string[] {
  // Nothing says which files are templates, so they are only searched as text.
  const isInTemplate = functions.some((name) =>
    templates.some((text) => new RegExp(String.raw`\b${name}\s*\(`).test(text)),
  );
  const names = new RegExp(
    `^(${[...functions, ...(isInTemplate ? ["templatefile", "templatestring"] : [])].join("|")})$`,
  );
  const hasCall = (part: Piece): boolean => functions.length > 0 && callsTo(names, part).length > 0;
  const graph = new ReferenceGraph(root, (one) => (passes?.(one) === false ? [] : one.block));
  const reached = graph.after([
    ...addresses,
    ...graph.named.filter(({ part }) => hasCall(part)).map(({ address }) => address),
  ]);
  const inResources = resourcesIn(root).flatMap(({ address, prefix, block }) => {
    const isReached = (part: Piece): boolean =>
      hasCall(part) || sourcesOf(part, prefix).some((source) => reached.has(source));
    if (reached.has(`${prefix}*`) || isReached(repetitionOf(block))) return [address];
    return itemsIn(block).flatMap(({ name, part }) =>
      !META_ARGUMENTS.includes(name) && isReached(part) ? `${address}.${name}` : [],
    );
  });
  return [...new Set(inResources), ...[...reached].filter((address) => address.startsWith("output."))];
}

/**
 * The places whose configuration can differ from one plan to the next, because it reaches a function such as
 * `timestamp()`. What a managed resource passes on is for its plan to show.
 */
export function volatilePlaces(root: ModuleTree, templates: readonly string[]): string[] {
  const functions = ["timestamp", "plantimestamp", "uuid", "bcrypt"];
  return placesReached(root, { functions, templates, passes: ({ type }) => type.startsWith("data.") });
}
