import type { getExpressionAst } from "@cdktn/hcl2json";
import type { Literal } from "../../model/values/constraint.js";

export type Ast = NonNullable<Awaited<ReturnType<typeof getExpressionAst>>>;

/** The expression inside any parentheses, for which the parser has no type. */
export function bare(ast: Ast | undefined): Ast | undefined {
  return ast && (!ast.type || ast.type === "templateWrap") ? bare(ast.children[0]) : ast;
}

/** The arguments, if this calls one of these functions. */
export function argumentsOf(ast: Ast | undefined, ...names: string[]): readonly Ast[] {
  const call = bare(ast);
  return call?.type === "function" && names.includes(call.meta.name) ? call.children : [];
}

/** `undefined` for what is not a constant. */
export function literalOf(expression: Ast | undefined): Literal | null | undefined {
  const ast = bare(expression);
  if (ast?.type === "unaryOp" && ast.meta.operator === "negate") {
    const number = literalOf(ast.children[0]);
    return typeof number === "number" ? -number : undefined;
  }
  if (ast?.type === "template") return ast.children.length === 1 ? stringOf(ast.meta.value) : undefined;
  if (ast?.type !== "literalValue") return undefined;
  const { type, value } = ast.meta;
  return type === "number" ? Number(value) : type === "bool" ? value === "true" : null;
}

/** The constants of a list as it is written, less any null. */
export function literalsOf(expression: Ast | undefined): Literal[] | undefined {
  const ast = bare(argumentsOf(expression, "toset", "tolist")[0] ?? expression);
  const items = ast?.type === "tuple" ? ast.children.map(literalOf) : [undefined];
  return items.includes(undefined) ? undefined : items.flatMap((item) => item ?? []);
}

/** The usual escapes are those of JSON. */
function stringOf(source: string): string | undefined {
  try {
    return /[$%]\{/.test(source) ? undefined : JSON.parse(source);
  } catch {
    return undefined;
  }
}
