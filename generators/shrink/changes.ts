import { DEFINITIONS } from "../../features/features.js";
import type { Expression, Site } from "../../model/scenario/expression.js";
import { childExpressions, rewriteAt, settled } from "../../model/scenario/expression.js";

// Changes to a written value, which the passes for resources and for modules share.

/** `undefined` takes the part out. */
export type Change = (part: Expression) => Expression | undefined;

/** Outer sites first, and of a list's elements the later ones, so that their changes can be combined. */
export function inOrderOfChange(a: Site, b: Site): number {
  return a.path.length - b.path.length || (Number(b.path.at(-1)) || 0) - (Number(a.path.at(-1)) || 0);
}

/** For each top-level field of `values`, a change that gives a configuration that value, unknown where it was. */
export function heldAsIn(values: Expression): ((config: Expression) => Expression)[] {
  return childExpressions(values).map(([key, value]) => (config) => {
    if (config.kind !== "mapping") return config;
    const still = { ...config, entries: { [key]: value, ...config.entries } };
    return rewriteAt(still, [key], ({ unknown }) => ({ ...settled(value), unknown }));
  });
}

/** Puts an ordinary value in place of an empty, zero or negative one, to see whether that matters. */
export function ordinaryValues({ expression, type }: Site): Change[] {
  const { kind } = expression;
  if (kind === "string" && expression.value === "") return [(part) => ({ ...part, kind, value: "a" })];
  if (kind === "number") return ["1", "2", "8"].map((value) => (part) => ({ ...part, kind, value }));
  const hasStrings = typeof type !== "string" && "element" in type && type.element === "string";
  if (!hasStrings || childExpressions(expression).length > 0) return [];
  const element: Expression = { kind: "string", value: "a" };
  if (kind === "mapping") return [({ unknown, sensitive }) => ({ unknown, sensitive, kind, entries: { k: element } })];
  return kind === "sequence" ? [({ unknown, sensitive }) => ({ unknown, sensitive, kind, items: [element] })] : [];
}

export const MARKS = DEFINITIONS.flatMap(({ mark }) => mark ?? []);

export function simplerValues({ expression, type }: Site): Change[] {
  const literal =
    (value: string): Change =>
    (part) => ({ kind: "string", value, sensitive: part.sensitive });
  const changes: (Change | false | undefined)[] = [
    ...MARKS.map((mark) => expression[mark] && ((part: Expression) => ({ ...part, [mark]: undefined }))),
    expression.unknown && ((part) => (part.unknown ? { ...part, unknown: "typed" } : part)),
    (expression.kind === "reference" || expression.kind === "instance-key") && literal("c"),
    expression.kind === "reference" && ((part) => (part.kind === "reference" ? { ...part, via: "first" } : part)),
    expression.kind === "reference" && ((part) => (part.kind === "reference" ? { ...part, attribute: "id" } : part)),
    expression.kind === "null" &&
      (type === "string" || type === "dynamic") &&
      ((part) => (part.kind === "null" ? { ...part, kind: "string", value: "c" } : part)),
    expression.kind === "null" && ((part) => (part.kind === "null" ? { ...part, kind: "mapping", entries: {} } : part)),
    expression.kind === "null" && ((part) => (part.kind === "null" ? { ...part, kind: "sequence", items: [] } : part)),
  ];
  return changes.filter((change) => typeof change === "function");
}
