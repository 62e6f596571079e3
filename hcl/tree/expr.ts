import type { Expression } from "../../model/scenario/expression.js";
import type { Literal } from "../../model/values/constraint.js";
import { descendants } from "../../support/graph.js";
import type { Dictionary } from "../../support/records.js";
import { lookup, weaklyMemoized } from "../../support/records.js";
/** A part of a file's text, by its offsets. */
export interface Range {
  readonly start: number;
  readonly end: number;
}

/** An expression as it is written. In JSON, all that is inside a string has the range of that string. */
export type Expr = Range & {
  /** In native syntax. It may need parentheses and a line end around it to stand elsewhere. */
  readonly text: string;
} & ExprContent;

export type ExprContent =
  | { readonly kind: "null" }
  | { readonly kind: "bool"; readonly value: boolean }
  | { readonly kind: "number" | "string"; readonly value: string }
  /** The directives of a template are a `conditional` and a `for` among its parts. */
  | { readonly kind: "template"; readonly parts: readonly Expr[] }
  | { readonly kind: "reference"; readonly root: string; readonly steps: readonly Access[] }
  | { readonly kind: "access"; readonly source: Expr; readonly steps: readonly Access[] }
  | { readonly kind: "call"; readonly name: string; readonly args: readonly Expr[]; readonly expands?: boolean }
  | { readonly kind: "operation"; readonly operator: string; readonly operands: readonly Expr[] }
  | { readonly kind: "conditional"; readonly condition: Expr; readonly ifTrue: Expr; readonly ifFalse: Expr }
  | { readonly kind: "tuple"; readonly items: readonly Expr[] }
  /** A bare key is a `string`. */
  | { readonly kind: "object"; readonly entries: readonly (readonly [key: Expr, value: Expr])[] }
  | {
      readonly kind: "for";
      /** The names that it gives to each element's key, if any, and to its value. */
      readonly symbols: readonly string[];
      readonly collection: Expr;
      readonly key?: Expr;
      readonly result: Expr;
      readonly filter?: Expr;
      readonly groups?: boolean;
    };

export type ExprOf<Kind extends Expr["kind"]> = Expr & { readonly kind: Kind };

export type Access =
  | { readonly kind: "attribute"; readonly name: string }
  | { readonly kind: "index"; readonly key: Expr }
  | { readonly kind: "splat" };

export function operandsOf(expr: Expr): readonly Expr[] {
  switch (expr.kind) {
    case "template":
      return expr.parts;
    case "reference":
    case "access":
      return [
        ...("source" in expr ? [expr.source] : []),
        ...expr.steps.flatMap((step) => ("key" in step ? step.key : [])),
      ];
    case "call":
      return expr.args;
    case "operation":
      return expr.operands;
    case "conditional":
      return [expr.condition, expr.ifTrue, expr.ifFalse];
    case "tuple":
      return expr.items;
    case "object":
      return expr.entries.flat();
    case "for":
      return [expr.collection, expr.key, expr.result, expr.filter].filter((part) => part !== undefined);
    default:
      return [];
  }
}

/** An expression and all inside it, outermost first. */
export const exprsIn: (expr: Expr) => readonly Expr[] = weaklyMemoized((expr: Expr) => descendants(expr, operandsOf));

/** The arguments, if this calls one of these functions. */
export function argumentsOf(expr: Expr | undefined, ...names: string[]): readonly Expr[] {
  return expr?.kind === "call" && names.includes(expr.name) ? expr.args : [];
}

export function itemsOf(expr: Expr | undefined): readonly Expr[] {
  return expr?.kind === "tuple" ? expr.items : [];
}

/** The entries of an object whose keys are literal. */
export function entriesOf(expr: Expr | undefined): Dictionary<Expr> {
  const entries = expr?.kind === "object" ? expr.entries : [];
  return Object.fromEntries(entries.flatMap(([key, value]) => ("value" in key ? [[key.value, value]] : [])));
}

/** `undefined` for what is not a literal. */
export function literalOf(expr: Expr | undefined): Literal | null | undefined {
  if (expr?.kind === "null") return null;
  if (!expr || !("value" in expr)) return undefined;
  return expr.kind === "number" ? Number(expr.value) : expr.value;
}

export function stringIn(expr: Expr | undefined): string | undefined {
  return expr?.kind === "string" ? expr.value : undefined;
}

/** The engine takes the strings "true" and "false" too. */
export function truthOf(expr: Expr | undefined): boolean | undefined {
  return lookup({ true: true, false: false }, String(literalOf(expr)));
}

/** The value of an expression that is only data. `resolve` gives what a reference stands for. */
export function dataOf(
  expr: Expr | undefined,
  resolve?: (reference: Expr) => Expression | undefined,
): Expression | undefined {
  const all = (parts: readonly Expr[]): Expression[] | undefined => {
    const values = parts.map((part) => dataOf(part, resolve));
    return values.every((value) => value !== undefined) ? values : undefined;
  };
  switch (expr?.kind) {
    case "null":
      return { kind: "null" };
    case "bool":
      return { kind: "bool", value: expr.value };
    case "number":
    case "string":
      return { kind: expr.kind, value: expr.value };
    case "tuple": {
      const items = all(expr.items);
      return items && { kind: "sequence", items };
    }
    case "object": {
      const values = expr.entries.every(([key]) => "value" in key)
        ? all(expr.entries.map(([, value]) => value))
        : undefined;
      return (
        values && {
          kind: "mapping",
          entries: Object.fromEntries(expr.entries.map(([key], at) => [literalOf(key), values[at]])),
        }
      );
    }
    case "reference":
      return resolve?.(expr);
    default:
      return undefined;
  }
}

/** An expression's text, fit to stand anywhere. */
export function enclosed({ text }: Expr): string {
  return `(${text}\n)`;
}
