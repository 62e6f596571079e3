import { z } from "zod";
import type { Expression } from "../model/scenario/expression.js";
import type { Field, ObjectType, Type } from "../model/values/type.js";
import type { Value } from "../model/values/value.js";
import type { Dictionary } from "../support/records.js";

// Names and numbers are written into HCL as they are, so nothing else may pass for one.
export const identifier = z.string().regex(/^[\p{ID_Start}_][\p{ID_Continue}-]*$/u, "expected an identifier");
const decimal = z.string().regex(/^-?\d+(\.\d+)?([eE][+-]?\d{1,4})?$/, "expected a decimal number");

export const flag = z.literal(true).optional();

/** Goes through a `Map`, since zod's records drop a key named `__proto__`. */
export function dictionary<T>(key: z.ZodType<string>, value: z.ZodType<T>): z.ZodType<Dictionary<T>> {
  const toMap = (json: unknown): unknown =>
    typeof json === "object" && json !== null && !Array.isArray(json) ? new Map(Object.entries(json)) : json;
  return z.preprocess(toMap, z.map(key, value, "expected an object")).transform((map) => Object.fromEntries(map));
}

function typeShapes(name: z.ZodType<string>): {
  readonly any: z.ZodType<Type>;
  readonly object: z.ZodType<ObjectType>;
} {
  const any: z.ZodType<Type> = z.lazy(() =>
    z.union([
      z.enum(["string", "number", "bool", "dynamic"]),
      z.discriminatedUnion("kind", [
        z.strictObject({ kind: z.enum(["list", "set", "map"]), element: any }),
        z.strictObject({ kind: z.literal("tuple"), elements: z.array(any) }),
        object,
      ]),
    ]),
  );
  const field: z.ZodType<Field> = z.strictObject({
    type: any,
    syntax: z.enum(["nested", "block", "group"]).optional(),
    presence: z.enum(["required", "computed", "optional-computed"]).optional(),
    minItems: z.int().min(0).optional(),
    maxItems: z.int().min(0).optional(),
    sensitive: flag,
    writeOnly: flag,
    forcesReplace: flag,
    behaviour: z.enum(["recomputed", "defaulted", "case-insensitive"]).optional(),
    derivedFrom: identifier.optional(),
  });
  const object = z.strictObject({ kind: z.literal("object"), fields: dictionary(name, field) });
  return { any, object };
}

export const schemaTypeShape: z.ZodType<ObjectType> = typeShapes(identifier).object;

/** An object at a `dynamic` place takes its type's field names from its keys, which can be any text. */
const valueType = typeShapes(z.string()).any;

export const valueShape: z.ZodType<Value> = z.lazy(() => {
  const sensitive = flag;
  const items = z.array(valueShape);
  const entries = dictionary(z.string(), valueShape);
  return z.discriminatedUnion("kind", [
    z.strictObject({ kind: z.enum(["null", "unknown"]), type: valueType, sensitive }),
    z.strictObject({ kind: z.literal("string"), value: z.string(), sensitive }),
    z.strictObject({ kind: z.literal("number"), value: z.string(), sensitive }),
    z.strictObject({ kind: z.literal("bool"), value: z.boolean(), sensitive }),
    z.strictObject({ kind: z.enum(["list", "set"]), element: valueType, items, sensitive }),
    z.strictObject({ kind: z.literal("tuple"), items, sensitive }),
    z.strictObject({ kind: z.literal("map"), element: valueType, entries, sensitive }),
    z.strictObject({ kind: z.literal("object"), entries, sensitive }),
  ]);
});

export const expressionShape: z.ZodType<Expression> = z.lazy(() => {
  const marks = { unknown: z.enum(["typed", "untyped", "refined"]).optional(), sensitive: flag, generated: flag };
  return z.discriminatedUnion("kind", [
    z.strictObject({ kind: z.literal("null"), ...marks }),
    z.strictObject({ kind: z.literal("instance-key"), ...marks }),
    z.strictObject({ kind: z.literal("string"), value: z.string(), unique: flag, ...marks }),
    z.strictObject({ kind: z.literal("number"), value: decimal, ...marks }),
    z.strictObject({ kind: z.literal("bool"), value: z.boolean(), ...marks }),
    z.strictObject({
      kind: z.literal("sequence"),
      items: z.array(expressionShape),
      convert: z.enum(["list", "set"]).optional(),
      ...marks,
    }),
    z.strictObject({
      kind: z.literal("mapping"),
      entries: dictionary(z.string(), expressionShape),
      convert: z.literal("map").optional(),
      ...marks,
    }),
    z.strictObject({
      kind: z.literal("reference"),
      resource: identifier,
      attribute: identifier,
      local: flag,
      via: z.enum(["first", "join", "element", "module"]),
      ...marks,
    }),
  ]);
});
