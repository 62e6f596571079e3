import { groupBy } from "../../support/records.js";
import { stringsIn } from "./blocks.js";
import type { ModuleTree, Resource } from "./module.js";

// What refers to what. Expressions are searched as text, so this may see a reference where there is none.

const REFERENCE = /[\p{L}_][\p{L}\p{N}_-]*(\.[\p{L}_][\p{L}\p{N}_-]*)*/gu;

/** Something with a name that expressions can refer to. */
export interface Named {
  readonly address: string;
  readonly expressions: readonly string[];
  /** The addresses that it takes values from. */
  readonly sources: readonly string[];
}

/** An address, and some of those that it waits for. */
export type Link = readonly [address: string, sources: readonly string[]];

/** `partOf` gives the part of a resource whose references count. */
export function namedIn({ module, prefix, children }: ModuleTree, partOf: (resource: Resource) => unknown): Named[] {
  const named = (address: string, json: unknown, more: readonly string[] = []): Named => ({
    address,
    expressions: stringsIn(json),
    sources: [...sourcesOf(json, prefix), ...more, `${prefix}*`],
  });
  return [
    ...module.resources.map((resource) => named(prefix + resource.address, partOf(resource))),
    ...Object.entries(module.locals).map(([name, json]) => named(`${prefix}local.${name}`, json)),
    ...module.outputs.map(({ labels, body }) => named(`${prefix}output.${labels[0]}`, body.value)),
    ...children.flatMap(({ call, tree }) => [
      ...Object.entries(call.body).map(([name, json]) => named(`${tree.prefix}var.${name}`, json)),
      // Everything in a module depends on which instances of the module there are.
      named(`${tree.prefix}*`, [call.body.count, call.body.for_each]),
      named(
        `${tree.prefix}output.*`,
        [],
        tree.module.outputs.map(({ labels }) => `${tree.prefix}output.${labels[0]}`),
      ),
    ]),
  ];
}

/** The addresses that a part of the module with this prefix refers to. */
export function sourcesOf(json: unknown, prefix: string): string[] {
  return stringsIn(json).flatMap((text) => (text.match(REFERENCE) ?? []).map((name) => prefix + referent(name)));
}

const INDEXES: WeakMap<readonly Named[], Map<string, Named[]>> = new WeakMap();

/** These addresses, and all that they take values from at any remove. */
export function sourcesBehind(addresses: readonly string[], named: readonly Named[]): string[] {
  const byAddress = INDEXES.get(named) ?? groupBy(named, ({ address }) => address);
  INDEXES.set(named, byAddress);
  const reached = new Set(addresses);
  // Iterating over a set also visits what is added on the way.
  for (const address of reached) {
    for (const source of byAddress.get(address)?.flatMap(({ sources }) => sources) ?? []) reached.add(source);
  }
  return [...reached];
}

function referent(reference: string): string {
  const names = reference.split(".");
  if (names[0] === "module") return `module.${names[1]}.output.${names[2] ?? "*"}`;
  if (names[0] === "resource") return names.slice(1, 3).join(".");
  return names.slice(0, ["data", "ephemeral", "action"].includes(names[0] ?? "") ? 3 : 2).join(".");
}
