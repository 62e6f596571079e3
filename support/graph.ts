import { type Dictionary, groupBy, lookup } from "./records.js";

/** For each node, those that it points to. */
export type Edges = Dictionary<readonly string[]>;

/** The nodes at the end of any path of one edge or more from `starts`. */
export function reachable(edges: Edges, ...starts: readonly string[]): Set<string> {
  const next = (node: string): readonly string[] => lookup(edges, node) ?? [];
  return closureOf(starts.flatMap(next), next);
}

/** `starts`, and all that they lead to. */
export function closureOf(starts: readonly string[], next: (node: string) => readonly string[]): Set<string> {
  const reached = new Set(starts);
  // Iterating over a set also visits what is added on the way.
  for (const node of reached) for (const other of next(node)) reached.add(other);
  return reached;
}

export function reversed(edges: Edges): Edges {
  const pairs = Object.entries(edges).flatMap(([from, ends]) => ends.map((to) => ({ from, to })));
  return Object.fromEntries(
    [...groupBy(pairs, ({ to }) => to)].map(([to, group]) => [to, group.map(({ from }) => from)]),
  );
}

/** The root of a tree and all that is below it, each node before its children. */
export function descendants<T>(root: T, childrenOf: (node: T) => readonly T[]): T[] {
  const nodes: T[] = [];
  const visit = (node: T): void => {
    nodes.push(node);
    for (const child of childrenOf(node)) visit(child);
  };
  visit(root);
  return nodes;
}
