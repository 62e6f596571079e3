import { getExpressionAst } from "@cdktn/hcl2json";
import type { Constraint } from "../../model/values/constraint.js";
import type { Field, ObjectType, Type } from "../../model/values/type.js";
import { InputError } from "../../support/errors.js";
import type { Dictionary } from "../../support/records.js";
import { type Block, unwrapped } from "./blocks.js";
import type { Ast } from "./literal.js";
import { readValidations } from "./validations.js";

export interface Variables {
  /** A field for each variable. One without a default is required. */
  readonly type: ObjectType;
  /** As JSON. */
  readonly defaults: Dictionary<unknown>;
  readonly constraints: Dictionary<Constraint>;
}

const KEYWORDS: Partial<Record<string, Type>> = {
  string: "string",
  number: "number",
  bool: "bool",
  any: "dynamic",
  // The spellings of 0.11, which engines still read.
  list: { kind: "list", element: "string" },
  map: { kind: "map", element: "string" },
};

export async function readVariables(blocks: readonly Block[]): Promise<Variables> {
  const fields: [string, Field][] = [];
  for (const { path, labels, body } of blocks) {
    const [name = ""] = labels;
    const written = unwrapped(String(body.type ?? "any"));
    const type = await readType(written).catch(() => {
      throw new InputError(`${path}: the type of variable "${name}" can't be read: ${written}`);
    });
    const isSensitive = body.sensitive === true || body.ephemeral === true;
    fields.push([
      name,
      { type, presence: "default" in body ? undefined : "required", sensitive: isSensitive || undefined },
    ]);
  }
  const defaults = blocks.filter(({ body }) => "default" in body).map(({ labels, body }) => [labels[0], body.default]);
  const constraints = await Promise.all(blocks.map(async (block) => [block.labels[0], await readValidations(block)]));
  return {
    type: { kind: "object", fields: Object.fromEntries(fields) },
    defaults: Object.fromEntries(defaults),
    constraints: Object.fromEntries(constraints),
  };
}

async function readType(text: string): Promise<Type> {
  return typeOf(await parse(text));
}

async function typeOf(ast: Ast | undefined): Promise<Type> {
  const keyword = ast?.type === "scopeTraversal" ? KEYWORDS[ast.meta.value] : undefined;
  if (keyword) return keyword;
  const [inner] = ast?.children ?? [];
  const kind = ast?.type === "function" ? ast.meta.name : undefined;
  if (kind === "list" || kind === "set" || kind === "map") return { kind, element: await typeOf(inner) };
  if (kind === "tuple" && inner) return { kind, elements: await Promise.all(inner.children.map(typeOf)) };
  if (kind !== "object" || inner?.type !== "object") throw new Error("not a type");
  const fields: [string, Field][] = [];
  for (const [key, text] of Object.entries(inner.meta.items)) {
    const item = await parse(text);
    const isOptional = item.type === "function" && item.meta.name === "optional";
    const type = await typeOf(isOptional ? item.children[0] : item);
    fields.push([key.replace(/^"|"$/g, ""), isOptional ? { type } : { type, presence: "required" }]);
  }
  return { kind, fields: Object.fromEntries(fields) };
}

async function parse(text: string): Promise<Ast> {
  const ast = await getExpressionAst("type", text);
  if (!ast) throw new Error("not an expression");
  return ast;
}
