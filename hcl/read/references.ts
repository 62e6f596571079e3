import { weaklyMemoized } from "../../support/records.js";
import type { Block, Piece } from "../tree/block.js";
import { everyExprIn, labelIn, settingOf, stringsIn } from "../tree/block.js";
import type { Expr, ExprOf } from "../tree/expr.js";
import { argumentsOf, itemsOf, operandsOf } from "../tree/expr.js";
import { unquoted } from "../tree/parse.js";

/** A reference in an expression, such as `module.net[*].id`. */
export interface Reference {
  /** The names up to the first index. A splat is no index. */
  readonly names: readonly string[];
  /** What follows them. */
  readonly index?: "literal" | "computed";
  readonly expr: ExprOf<"reference">;
}

/** These hold references, which JSON and legacy code write as strings. */
const BARE_REFERENCES = ["depends_on", "replace_triggered_by"];

/** The references in a part. Names that a `for` or a `dynamic` block gives a meaning of its own are left out. */
export function referencesOf(part: Piece): readonly Reference[] {
  if (!part) return [];
  return "kind" in part || "attributes" in part ? freeIn(part) : part.flatMap(referencesOf);
}

const freeIn = weaklyMemoized((part: Block | Expr): readonly Reference[] => {
  const without = (bound: readonly unknown[], inside: Piece): Reference[] =>
    referencesOf(inside).filter(({ names }) => !bound.includes(names[0]));
  if ("attributes" in part) {
    const values = part.attributes.map(({ name, value }) =>
      BARE_REFERENCES.includes(name) ? itemsOf(value).map(unquoted) : value,
    );
    if (part.type !== "dynamic") return referencesOf([values, part.blocks]);
    const forEach = settingOf(part, "for_each");
    return [
      ...referencesOf(forEach),
      ...without([iteratorOf(part)], [values.filter((one) => one !== forEach), part.blocks]),
    ];
  }
  if (part.kind === "for")
    return [...referencesOf(part.collection), ...without(part.symbols, [part.key, part.result, part.filter])];
  return [...(part.kind === "reference" ? [referenceOf(part)] : []), ...referencesOf(operandsOf(part))];
});

export function iteratorOf(dynamic: Block): string {
  return unquoted(settingOf(dynamic, "iterator"))?.text ?? labelIn(dynamic);
}

export function referenceOf(expr: ExprOf<"reference">): Reference {
  const index = expr.steps.find((step) => step.kind === "index");
  const steps = index ? expr.steps.slice(0, expr.steps.indexOf(index)) : expr.steps;
  const names = [expr.root, ...steps.flatMap((step) => (step.kind === "attribute" ? step.name : []))];
  return { names, index: index && ("value" in index.key ? "literal" : "computed"), expr };
}

/** The addresses that a part of the module with this prefix refers to. */
export function sourcesOf(part: Piece, prefix: string): string[] {
  return referencesOf(part).map(({ names }) => prefix + referentOf(names));
}

export function referentOf(names: readonly string[]): string {
  if (names[0] === "module") return `module.${names[1]}.output.${names[2] ?? "*"}`;
  if (names[0] === "resource") return names.slice(1, 3).join(".");
  return names.slice(0, ["data", "ephemeral", "action"].includes(names[0] ?? "") ? 3 : 2).join(".");
}

/** An address, and some of those that it waits for. */
export type Link = readonly [address: string, sources: readonly string[]];

/** The attributes and literal keys that a part picks from any value. */
export function attributesIn(part: Piece): string[] {
  return everyExprIn(part).flatMap((expr) => [
    ...("steps" in expr ? expr.steps : []).flatMap((step) => (step.kind === "attribute" ? step.name : [])),
    ...stringsIn(
      expr.kind === "reference"
        ? operandsOf(expr).filter(({ kind }) => kind === "string")
        : argumentsOf(expr, "lookup")[1],
    ),
  ]);
}
