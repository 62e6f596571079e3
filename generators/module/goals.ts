import { type ReferenceGraph, repetitionGraph } from "../../hcl/read/graph.js";
import type { ModuleTree } from "../../hcl/read/module.js";
import { addressIn, repetitionOf } from "../../hcl/read/module.js";
import { attributesIn, referenceOf, referentOf, sourcesOf } from "../../hcl/read/references.js";
import type { ExprSite, Guard } from "../../hcl/read/sites.js";
import { exprSitesIn, isCaught, ownerOf, scopeInside, scopesIn } from "../../hcl/read/sites.js";
import type { Expr } from "../../hcl/tree/expr.js";
import { groupBy, memoized, uniqueBy, weaklyMemoized } from "../../support/records.js";

/** The root module's variables that something reads, and the attributes that it names. */
export interface Names {
  readonly variables: readonly string[];
  readonly attributes: readonly string[];
}

/** Something that an input can bring about: each of these runs of guards lets the engine through. */
export interface Goal extends Names {
  readonly routes: readonly (readonly Guard[])[];
}

/** What inputs are aimed by. */
export interface Aims {
  readonly tree: ModuleTree;
  readonly goals: Goals;
  readBy(sites: readonly ExprSite[]): Names;
}

export interface Goals {
  /** For each resource and data source, that it has an instance. */
  readonly blocks: readonly Goal[];
  /** For each `dynamic` block, loop and branch, that the engine enters it. */
  readonly branches: readonly Goal[];
  /** For each reference to a block that may have no instance, that it is evaluated while the block has none. */
  readonly pairs: readonly Goal[];
}

/** What there is to reach in a module. `first` picks the blocks and local values whose goals come before the others. */
export function aimsIn(root: ModuleTree, first: (address: string) => boolean = () => false): Aims {
  const graph = repetitionGraph(root);
  const namesOf = weaklyMemoized((expr: Expr) => memoized((prefix) => namesBehind(expr, prefix, graph)));
  const onRoute = (route: readonly Guard[]): Names[] =>
    route.flatMap((guard, at) =>
      guard.kind === "call"
        ? []
        : namesOf(guard.expr)(route.slice(0, at).findLast((one) => one.kind === "call")?.tree.prefix ?? ""),
    );
  const goalOf = (routes: Goal["routes"]): Goal => ({ routes, ...allOf(routes.flatMap(onRoute)) });
  const goals = (found: readonly (readonly [owner: string, routes: Goal["routes"]])[]): Goal[] =>
    uniqueBy(
      found.toSorted(([a], [b]) => Number(first(b)) - Number(first(a))),
      ([, routes]) => routes.map(textOfRoute).join("\n"),
    )
      .map(([, routes]) => goalOf(routes))
      .filter(({ variables }) => variables.length > 0);
  const sites = exprSitesIn(root).filter(({ blocks: [top] }) => top.type !== "variable");
  const all: Goals = {
    blocks: goals(
      scopesIn(root).flatMap((scope) =>
        scope.tree.module.resources.map(
          ({ address, block }) => [scope.tree.prefix + address, [scopeInside(block, scope).guards]] as const,
        ),
      ),
    ),
    branches: goals(uniqueScopes(sites).map((site) => [ownerOf(site), [site.scope.guards]])),
    pairs: goals(
      sites.flatMap((site) =>
        withoutItsBlock(site).map((route) => [ownerOf(site), [site.scope.guards, route]] as const),
      ),
    ),
  };
  const readBy: Aims["readBy"] = (some) =>
    allOf(some.flatMap(({ expr, scope }) => [namesOf(expr)(scope.tree.prefix), ...onRoute(scope.guards)]));
  return { tree: root, goals: all, readBy };
}

function uniqueScopes(sites: readonly ExprSite[]): ExprSite[] {
  return [...groupBy(sites, ({ scope }) => scope.guards).values()].map(([site]) => site as ExprSite);
}

/** The guards by which the block that an expression refers to has no instance, unless its own block has none then. */
export function withoutItsBlock(site: ExprSite): Guard[][] {
  const { expr, scope, blocks, attribute } = site;
  if (expr.kind !== "reference" || isCaught(site) || attribute.name === "depends_on") return [];
  const { resources, calls } = scope.tree.module;
  const { names } = referenceOf(expr);
  const address = expr.root === "module" ? names.slice(0, 2).join(".") : referentOf(names);
  const other = [...resources.map(({ block }) => block), ...calls].find((block) => addressIn(block) === address);
  const repetition = other && repetitionOf(other);
  if (!repetition || repetition.text === repetitionOf(blocks[0])?.text) return [];
  const toModule = scope.guards.slice(0, scope.guards.findLastIndex(({ kind }) => kind === "call") + 1);
  return [[...toModule, { kind: "none", expr: repetition }]];
}

function textOfRoute(route: readonly Guard[]): string {
  return route
    .map((guard) =>
      guard.kind === "call" ? guard.tree.prefix : `${guard.kind}${"wanted" in guard && guard.wanted}${guard.expr.text}`,
    )
    .join();
}

function namesBehind(expr: Expr, prefix: string, graph: ReferenceGraph): Names {
  const behind = graph.behind(sourcesOf(expr, prefix));
  const parts = [expr, graph.named.flatMap(({ address, part }) => (behind.has(address) ? [part] : []))];
  return { variables: graph.variablesBehind([...behind]), attributes: attributesIn(parts) };
}

function allOf(names: readonly Names[]): Names {
  const all = (part: keyof Names): string[] => [...new Set(names.flatMap((one) => one[part]))];
  return { variables: all("variables"), attributes: all("attributes") };
}
