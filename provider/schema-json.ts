import { z } from "zod";
import { InputError, messageOf } from "../model/errors.js";
import { type Dictionary, mapValues, without } from "../model/records.js";
import { type Schema, schemaKey } from "../model/schema.js";
import type { Field, ObjectType, Type } from "../model/type.js";
import { typeFromJson } from "./type-json.js";

const flag = z.boolean().optional();
const count = z.int().min(0).optional();
const NESTINGS = ["single", "list", "set", "map"] as const;

const typeJson = z.unknown().transform((json, context) => {
  try {
    return typeFromJson(json);
  } catch (error) {
    context.addIssue(messageOf(error));
    return z.NEVER;
  }
});

const attributes: z.ZodType<Dictionary<Field>> = z.lazy(() => z.record(z.string(), attribute)).default({});

const attribute: z.ZodType<Field> = z
  .object({
    type: typeJson.optional(),
    nested_type: z.object({ attributes, nesting_mode: z.enum(NESTINGS) }).optional(),
    required: flag,
    optional: flag,
    computed: flag,
    sensitive: flag,
    write_only: flag,
    requires_replace: flag,
  })
  .refine((json) => !json.type !== !json.nested_type, "needs either type or nested_type")
  .refine(
    (json) => !json.required !== !(json.optional || json.computed),
    "must be required, optional, computed, or both optional and computed",
  )
  .refine((json) => !(json.write_only && json.computed), "can't be both write_only and computed")
  .transform(({ type = "dynamic", nested_type: nested, ...json }) => ({
    type: nested ? nest(nested.nesting_mode, { kind: "object", fields: nested.attributes }) : type,
    ...(nested && { syntax: "nested" }),
    ...(json.required && { presence: "required" }),
    ...(json.computed && { presence: json.optional ? "optional-computed" : "computed" }),
    ...(json.sensitive && { sensitive: true }),
    ...(json.write_only && { writeOnly: true }),
    ...(json.requires_replace && { forcesReplace: true }),
  }));

const block: z.ZodType<ObjectType> = z
  .object({ attributes, block_types: z.lazy(() => z.record(z.string(), nestedBlock)).default({}) })
  .refine(
    (json) => !Object.keys(json.block_types).some((name) => Object.hasOwn(json.attributes, name)),
    "has an attribute and a block of the same name",
  )
  .transform((json) => ({ kind: "object", fields: { ...json.attributes, ...json.block_types } }));

const nestedBlock: z.ZodType<Field> = z
  .object({
    nesting_mode: z.enum([...NESTINGS, "group"]),
    block,
    requires_replace: flag,
    min_items: count,
    max_items: count,
  })
  .transform((json) => ({
    type: nest(json.nesting_mode, json.block),
    syntax: json.nesting_mode === "group" ? "group" : "block",
    ...(json.min_items && { minItems: json.min_items }),
    ...(json.max_items && { maxItems: json.max_items }),
    ...(json.requires_replace && { forcesReplace: true }),
  }));

const types = z.record(z.string(), z.object({ block })).default({});
const provider = z.object({ resource_schemas: types, data_source_schemas: types });
const wholeOutput = z.object({ provider_schemas: z.record(z.string(), z.unknown()).optional() });

/** Reads one provider's entry of `providers schema -json`, or the whole output. `path` names the file in messages. */
export function readSchemas(path: string, text: string): Dictionary<Schema> {
  const json = parseJson(path, text);
  const { provider_schemas: entries = { json } } = validate(path, wholeOutput, json);
  const providers = without(entries, "terraform.io/builtin/terraform");
  const { length } = Object.keys(providers);
  if (length !== 1) throw new InputError(`${path} holds the schemas of ${length} providers, and must hold one's`);
  const { resource_schemas, data_source_schemas } = validate(path, provider, Object.values(providers)[0]);
  const dataSources = Object.entries(data_source_schemas).map(([name, { block }]): [string, Schema] => [
    schemaKey(name, true),
    { type: block, dataSource: true },
  ]);
  const resources = mapValues(resource_schemas, ({ block }): Schema => ({ type: block }));
  return mapValues({ ...resources, ...Object.fromEntries(dataSources) }, (schema, key) =>
    /^(data\.)?planfuzz5_/.test(key) ? { ...schema, protocol5: true } : schema,
  );
}

function nest(mode: (typeof NESTINGS)[number] | "group", body: ObjectType): Type {
  return mode === "single" || mode === "group" ? body : { kind: mode, element: body };
}

function parseJson(path: string, text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new InputError(`${path}: invalid JSON: ${messageOf(error)}`);
  }
}

function validate<T>(path: string, shape: z.ZodType<T>, json: unknown): T {
  const { data, error } = shape.safeParse(json);
  if (error) throw new InputError(`${path} is not a provider's schema:\n${z.prettifyError(error)}`);
  return data;
}
