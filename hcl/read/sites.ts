import { basename } from "node:path";
import type { SourceLine } from "../../model/trace/module.js";
import { descendants } from "../../support/graph.js";
import type { Dictionary } from "../../support/records.js";
import { lookup, weaklyMemoized } from "../../support/records.js";
import type { Attribute, Block } from "../tree/block.js";
import { lineAt, settingOf } from "../tree/block.js";
import type { Expr } from "../tree/expr.js";
import { argumentsOf, operandsOf } from "../tree/expr.js";
import type { ModuleTree } from "./module.js";
import { addressIn, repetitionOf, sourceOf } from "./module.js";
import { iteratorOf } from "./references.js";

/** What must be so for the engine to evaluate an expression. */
export type Guard =
  | { readonly kind: "holds"; readonly expr: Expr; readonly wanted: boolean }
  | { readonly kind: "count"; readonly expr: Expr }
  /** A block with this `count`, `for_each` or `enabled` has no instance. */
  | { readonly kind: "none"; readonly expr: Expr }
  /** A `for_each`, whose `iterator` has a key and a value. */
  | { readonly kind: "each"; readonly expr: Expr; readonly iterator: string }
  | { readonly kind: "for"; readonly expr: Expr; readonly symbols: readonly string[] }
  /** The guards after it are in the called module. */
  | { readonly kind: "call"; readonly call: Block; readonly tree: ModuleTree };

/** What the names in an expression mean. */
export interface Scope {
  readonly tree: ModuleTree;
  /** The call that leads to its module, and where that is. */
  readonly caller?: { readonly call: Block; readonly scope: Scope };
  readonly symbols: Dictionary<Binding>;
  /** From the root module on. */
  readonly guards: readonly Guard[];
}

/** A name for the elements of a collection. */
export interface Binding {
  readonly collection: Expr;
  readonly scope: Scope;
  readonly holds: "key" | "value" | "both";
}

/** An expression where it stands. */
export interface ExprSite {
  readonly expr: Expr;
  readonly scope: Scope;
  /** What is around it, outermost first. */
  readonly blocks: readonly [Block, ...Block[]];
  readonly attribute: Attribute;
  readonly parents: readonly Expr[];
}

/** The scope of a module, and those of all that it calls. */
export const scopesIn: (root: ModuleTree) => readonly Scope[] = weaklyMemoized((root: ModuleTree) =>
  descendants<Scope>({ tree: root, symbols: {}, guards: [] }, (outer) =>
    outer.tree.children.map(({ call, tree }) => {
      const scope = scopeInside(call, outer);
      return { tree, caller: { call, scope }, symbols: {}, guards: [...scope.guards, { kind: "call", call, tree }] };
    }),
  ),
);

/** Every expression of a module and of those that it calls. */
export const exprSitesIn: (root: ModuleTree) => readonly ExprSite[] = weaklyMemoized((root: ModuleTree) =>
  scopesIn(root).flatMap((scope) =>
    scope.tree.module.files.flatMap(({ blocks }) => blocks.flatMap((block) => sitesInBlock([block], scope))),
  ),
);

/** The scope of a block's body, which is evaluated for each of its instances. */
export function scopeInside(block: Block, outer: Scope): Scope {
  const expr = block.type === "locals" ? undefined : repetitionOf(block);
  if (!expr) return outer;
  if (expr === settingOf(block, "count")) return guarded(outer, { kind: "count", expr });
  if (expr !== settingOf(block, "for_each")) return guarded(outer, { kind: "holds", expr, wanted: true });
  const iterator = block.type === "dynamic" ? iteratorOf(block) : "each";
  return guarded(
    outer,
    { kind: "each", expr, iterator },
    { [iterator]: { collection: expr, scope: outer, holds: "both" } },
  );
}

/** The scope of an operand of an expression. */
export function scopeOfOperand(operand: Expr, parent: Expr, outer: Scope): Scope {
  if (parent.kind === "conditional" && operand !== parent.condition) {
    return guarded(outer, { kind: "holds", expr: parent.condition, wanted: operand === parent.ifTrue });
  }
  if (parent.kind !== "for" || operand === parent.collection) return outer;
  const { collection, symbols, filter } = parent;
  const bound = symbols.map((name, at): [string, Binding] => [
    name,
    { collection, scope: outer, holds: at < symbols.length - 1 ? "key" : "value" },
  ]);
  const inner = guarded(outer, { kind: "for", expr: collection, symbols }, Object.fromEntries(bound));
  return filter && operand !== filter ? guarded(inner, { kind: "holds", expr: filter, wanted: true }) : inner;
}

/** What gives a local value, or a variable of a called module, and where that is written. */
export function definitionOf([root, name = ""]: readonly string[], scope: Scope): [Expr, Scope] | undefined {
  const { tree, caller } = scope;
  const [expr, where] =
    root === "local"
      ? [lookup(tree.module.locals, name), scope]
      : [root === "var" ? settingOf(caller?.call, name) : undefined, caller?.scope];
  return expr && where && [expr, root === "local" ? { ...where, symbols: {} } : where];
}

/** Whether an error in it is caught. */
export function isCaught({ parents }: ExprSite): boolean {
  return parents.some((parent) => argumentsOf(parent, "try", "can").length > 0);
}

/** The address of its top-level block, or of its local value. */
export function ownerOf({ scope, blocks: [top], attribute }: ExprSite): string {
  return scope.tree.prefix + (top.type === "locals" ? `local.${attribute.name}` : addressIn(top));
}

function guarded(outer: Scope, guard: Guard, symbols: Dictionary<Binding> = {}): Scope {
  return { ...outer, symbols: { ...outer.symbols, ...symbols }, guards: [...outer.guards, guard] };
}

function sitesInBlock(blocks: ExprSite["blocks"], outer: Scope): ExprSite[] {
  const block = blocks.at(-1) as Block;
  const scope = scopeInside(block, outer);
  const own = block.attributes.flatMap((attribute) =>
    descendants<ExprSite>(
      {
        expr: attribute.value,
        scope: attribute.value === repetitionOf(block) ? outer : scope,
        blocks,
        attribute,
        parents: [],
      },
      (site) =>
        operandsOf(site.expr).map((expr) => ({
          ...site,
          expr,
          scope: scopeOfOperand(expr, site.expr, site.scope),
          parents: [...site.parents, site.expr],
        })),
    ),
  );
  return [...own, ...block.blocks.flatMap((inner) => sitesInBlock([...blocks, inner], scope))];
}

/** All the expressions of the arguments that span a line. */
export function sitesAt({ file, line }: SourceLine, tree: ModuleTree): ExprSite[] {
  const all = exprSitesIn(tree).filter(({ blocks: [top] }) => file.endsWith(basename(top.file.path)));
  const spans = ({ attribute, blocks: [top], parents }: ExprSite): boolean => {
    const source = parents.length === 0 ? sourceOf(tree, top, attribute) : undefined;
    return source?.file === file && source.line <= line && lineAt(top.file, attribute.end) >= line;
  };
  const attributes = new Set(all.filter(spans).map(({ attribute }) => attribute));
  return all.filter(({ attribute }) => attributes.has(attribute));
}
