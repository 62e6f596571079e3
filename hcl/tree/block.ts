import type { Dictionary } from "../../support/records.js";
import type { Expr, ExprOf, Range } from "./expr.js";
import { exprsIn, stringIn } from "./expr.js";

/** A configuration file. `path` is how messages name it. */
export interface Source {
  readonly path: string;
  readonly text: string;
}

/** A block, or with no type a whole file. */
export interface Block extends Range {
  readonly file: Source;
  readonly type: string;
  readonly labels: readonly string[];
  readonly attributes: readonly Attribute[];
  readonly blocks: readonly Block[];
  /** In JSON, the property that holds it and the other blocks of its type. */
  readonly property?: Range;
}

export interface Attribute extends Range {
  readonly name: string;
  readonly value: Expr;
}

/** Any piece of a configuration. */
export type Piece = Block | Expr | undefined | readonly Piece[];

/** The blocks of one type that stand directly in a parent. */
export function blocksIn(parents: Block | readonly Block[] | undefined, type: string): Block[] {
  return [parents ?? []].flat().flatMap(({ blocks }) => blocks.filter((block) => block.type === type));
}

export function settingOf(block: Block | undefined, name: string): Expr | undefined {
  return block?.attributes.findLast((attribute) => attribute.name === name)?.value;
}

export function settingsOf(blocks: Block | readonly Block[]): Dictionary<Expr> {
  return Object.fromEntries(
    [blocks].flat().flatMap(({ attributes }) => attributes.map(({ name, value }) => [name, value])),
  );
}

export function labelIn({ labels: [label = ""] }: Block): string {
  return label;
}

/** The arguments and nested blocks of a body. A `dynamic` block goes by its label. */
export function itemsIn({
  attributes,
  blocks,
}: Block): { readonly name: string; readonly part: Block | Expr; readonly range: Range }[] {
  return [
    ...attributes.map((range) => ({ name: range.name, part: range.value, range })),
    ...blocks.map((part) => ({ name: part.type === "dynamic" ? labelIn(part) : part.type, part, range: part })),
  ];
}

export function sets(block: Block, name: string): boolean {
  return itemsIn(block).some((item) => item.name === name);
}

/** A block with only the arguments and nested blocks whose names pass. */
export function only(block: Block, passes: (name: string) => boolean): Block {
  const kept = new Set(itemsIn(block).flatMap(({ name, range }) => (passes(name) ? range : [])));
  return {
    ...block,
    attributes: block.attributes.filter((one) => kept.has(one)),
    blocks: block.blocks.filter((one) => kept.has(one)),
  };
}

/** Every expression in a part, at any depth. */
export function everyExprIn(part: Piece): readonly Expr[] {
  if (!part) return [];
  if ("kind" in part) return exprsIn(part);
  return "attributes" in part
    ? everyExprIn([part.attributes.map(({ value }) => value), part.blocks])
    : part.flatMap(everyExprIn);
}

export function stringsIn(part: Piece): string[] {
  return everyExprIn(part).flatMap((expr) => stringIn(expr) ?? []);
}

/** The calls of the functions whose names match. */
export function callsTo(names: RegExp, part: Piece): ExprOf<"call">[] {
  return everyExprIn(part).filter((expr): expr is ExprOf<"call"> => expr.kind === "call" && names.test(expr.name));
}

/** Counted from 1. */
export function lineAt({ text }: Source, offset: number): number {
  return text.slice(0, offset).split("\n").length;
}
