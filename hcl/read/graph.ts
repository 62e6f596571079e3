import type { Edges } from "../../support/graph.js";
import { reachable, reversed } from "../../support/graph.js";
import { uniqueBy } from "../../support/records.js";
import type { Piece } from "../tree/block.js";
import { labelIn, settingOf } from "../tree/block.js";
import type { ModuleTree, Resource } from "./module.js";
import { repetitionOf, treesIn } from "./module.js";
import { sourcesOf } from "./references.js";

/** Something with a name that expressions can refer to. */
export interface Named {
  readonly address: string;
  /** What gives its value, and the prefix of the module in which that is written. */
  readonly part: Piece;
  readonly prefix: string;
  /** The addresses that it takes values from. */
  readonly sources: readonly string[];
}

/** What takes values from what, through all the modules of a configuration. `PREFIX*` stands for a module's instances. */
export class ReferenceGraph {
  readonly named: readonly Named[];
  private readonly sources: Edges;

  /** `partOf` gives the part of a resource whose references count. */
  constructor(root: ModuleTree, partOf: (resource: Resource) => Piece = ({ block }) => block) {
    this.named = treesIn(root).flatMap((tree) => namedIn(tree, partOf));
    this.sources = Object.fromEntries(this.named.map(({ address, sources }) => [address, sources]));
  }

  /** These addresses, and all that they take values from at any remove. */
  behind(addresses: readonly string[]): Set<string> {
    return new Set([...addresses, ...reachable(this.sources, ...addresses)]);
  }

  /** These addresses, and all that takes values from them at any remove. */
  after(addresses: readonly string[]): Set<string> {
    return new Set([...addresses, ...reachable(reversed(this.sources), ...addresses)]);
  }

  /** The names of the root module's variables behind these addresses. */
  variablesBehind(addresses: readonly string[]): string[] {
    return [...this.behind(addresses)].flatMap((address) =>
      address.startsWith("var.") ? address.slice("var.".length) : [],
    );
  }
}

/** The graph in which a resource takes values only from what decides its instances. */
export function repetitionGraph(root: ModuleTree): ReferenceGraph {
  return new ReferenceGraph(root, ({ block }) => repetitionOf(block));
}

function namedIn({ module, prefix, children }: ModuleTree, partOf: (resource: Resource) => Piece): Named[] {
  const named = (address: string, part: Piece, more: readonly string[] = []): Named => ({
    address,
    part,
    prefix,
    sources: uniqueBy([...sourcesOf(part, prefix), ...more, `${prefix}*`], String),
  });
  return [
    ...module.resources.map((resource) => named(prefix + resource.address, partOf(resource))),
    ...Object.entries(module.locals).map(([name, value]) => named(`${prefix}local.${name}`, value)),
    ...module.outputs.map((output) => named(`${prefix}output.${labelIn(output)}`, settingOf(output, "value"))),
    ...children.flatMap(({ call, tree }) => [
      ...call.attributes.map(({ name, value }) => named(`${tree.prefix}var.${name}`, value)),
      named(`${tree.prefix}*`, repetitionOf(call)),
      named(
        `${tree.prefix}output.*`,
        [],
        tree.module.outputs.map((output) => `${tree.prefix}output.${labelIn(output)}`),
      ),
    ]),
  ];
}
