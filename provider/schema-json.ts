import stringify from "json-stringify-pretty-compact";
import { z } from "zod";
import { FAULTS, type Schema, schemaKey } from "../model/values/schema.js";
import {
  bodyOf,
  type Field,
  fieldsOf,
  isBlock,
  isComputed,
  kindOf,
  type ObjectType,
  objectOf,
  type Type,
} from "../model/values/type.js";
import { InputError, messageOf } from "../support/errors.js";
import { type Dictionary, isNestedDeeper, mapValues, without } from "../support/records.js";
import { refuseRepeatedKeys } from "../support/repeated-keys.js";
import { isKnownFormat, unknownFormat } from "./format-version.js";
import { typeFromJson, typeToJson } from "./type-json.js";

/** A block takes three levels, so this is about 80 blocks inside each other. */
const MAX_NESTING = 250;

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
    behaviour: z.enum(["recomputed", "defaulted", "case-insensitive"]).optional(),
    derived_from: z.string().optional(),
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
    ...(json.behaviour && { behaviour: json.behaviour }),
    ...(json.derived_from && { derivedFrom: json.derived_from }),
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
    legacy_computed: flag,
    min_items: count,
    max_items: count,
  })
  .transform((json) => ({
    type: nest(json.nesting_mode, json.block),
    syntax: json.nesting_mode === "group" ? "group" : "block",
    ...(json.legacy_computed && { presence: "optional-computed" }),
    ...(json.min_items && { minItems: json.min_items }),
    ...(json.max_items && { maxItems: json.max_items }),
    ...(json.requires_replace && { forcesReplace: true }),
  }));

const schema: z.ZodType<Schema> = z
  .object({
    block,
    legacy_sdk: flag,
    upgraded: flag,
    identified: flag,
    alters: z.string().optional(),
    fault: z.enum(FAULTS).optional(),
  })
  .transform((json) => ({
    type: json.block,
    ...(json.legacy_sdk && { legacySdk: true }),
    ...(json.upgraded && { upgraded: true }),
    ...(json.identified && { identified: true }),
    ...(json.alters && { alters: json.alters }),
    ...(json.fault && { fault: json.fault }),
  }));

const types = z.record(z.string(), schema).default({});
/** A provider that takes no settings may have no block, as OpenTofu's built-in one has none. */
const settings = z.object({ block: block.optional() });
const provider = z.object({ provider: settings.optional(), resource_schemas: types, data_source_schemas: types });
const descriptions = z
  .record(
    z.string(),
    z.object({
      description: z.string().optional().catch(undefined),
      deprecated: z.boolean().optional().catch(undefined),
    }),
  )
  .default({});
const described = z.object({
  resource_schemas: z.record(z.string(), z.object({ block: z.object({ attributes: descriptions }) })).default({}),
});
const wholeOutput = z.object({
  format_version: z.unknown().optional(),
  provider_schemas: z.record(z.string(), z.unknown()).optional(),
});

export interface ProviderSchema {
  /** By `Instance.type`. */
  readonly schemas: Dictionary<Schema>;
  /** The body of its `provider` block. */
  readonly settings: ObjectType;
  /** Of the top-level attributes that have one, by `TYPE.ATTRIBUTE`. */
  readonly descriptions: Dictionary<string>;
  readonly deprecated?: readonly string[];
}

/** Reads one provider's entry of `providers schema -json`, or the whole output. `path` names the file in messages. */
export function readProviderSchema(path: string, text: string): ProviderSchema {
  const json = parseJson(path, text);
  if (isNestedDeeper(json, MAX_NESTING)) {
    throw new InputError(`${path} is nested more than ${MAX_NESTING} levels deep, the limit for a schema`);
  }
  const { format_version: version = "1.0", provider_schemas: entries = { json } } = validate(path, wholeOutput, json);
  if (!isKnownFormat(version)) throw new InputError(`${path} can't be read: ${unknownFormat(version)}`);
  const providers = Object.keys(entries).length > 1 ? without(entries, "terraform.io/builtin/terraform") : entries;
  const { length } = Object.keys(providers);
  if (length !== 1) throw new InputError(`${path} holds the schemas of ${length} providers, and must hold one's`);
  const {
    provider: own,
    resource_schemas,
    data_source_schemas,
  } = validate(path, provider, Object.values(providers)[0]);
  const dataSources = Object.entries(data_source_schemas).map(([name, schema]): [string, Schema] => [
    schemaKey(name, true),
    { ...schema, dataSource: true },
  ]);
  const schemas = mapValues(
    { ...resource_schemas, ...Object.fromEntries(dataSources) },
    (schema, key): Schema => (/^(data\.)?planfuzz5_/.test(key) ? { ...schema, protocol5: true } : schema),
  );
  const attributes = Object.entries(described.parse(Object.values(providers)[0]).resource_schemas).flatMap(
    ([type, { block }]) =>
      Object.entries(block.attributes).map(([name, said]) => ({ place: `${type}.${name}`, ...said })),
  );
  return {
    schemas,
    settings: own?.block ?? objectOf({}),
    descriptions: Object.fromEntries(
      attributes.flatMap(({ place, description }) => (description ? [[place, description]] : [])),
    ),
    deprecated: attributes.filter(({ deprecated }) => deprecated).map(({ place }) => place),
  };
}

export function readSchemas(path: string, text: string): Dictionary<Schema> {
  return readProviderSchema(path, text).schemas;
}

/** The text that `readSchemas` reads these from. */
export function writeSchemas(schemas: Dictionary<Schema>): string {
  const entries = (dataSources: boolean): object =>
    Object.fromEntries(
      Object.entries(schemas)
        .filter(([, { dataSource = false }]) => dataSource === dataSources)
        .map(([key, { type, legacySdk, upgraded, identified, alters, fault }]) => [
          key.replace(/^data\./, ""),
          { block: blockJson(type), legacy_sdk: legacySdk, upgraded, identified, alters, fault },
        ]),
    );
  return `${stringify({ resource_schemas: entries(false), data_source_schemas: entries(true) }, { maxLength: 120 })}\n`;
}

function blockJson(body: Type): object {
  const fields = fieldsOf(body);
  const blocks = mapValues(fields, (field) => (isBlock(field) ? nestedBlockJson(field) : undefined));
  return {
    attributes: mapValues(fields, (field) => (isBlock(field) ? undefined : attributeJson(field))),
    ...(Object.keys(blocks).length > 0 && { block_types: blocks }),
  };
}

function attributeJson(field: Field): object {
  return {
    ...(field.syntax
      ? { nested_type: { nesting_mode: nestingOf(field), ...blockJson(bodyOf(field)) } }
      : { type: typeToJson(field.type) }),
    ...(field.presence === "required" ? { required: true } : field.presence !== "computed" && { optional: true }),
    computed: isComputed(field) || undefined,
    sensitive: field.sensitive,
    write_only: field.writeOnly,
    requires_replace: field.forcesReplace,
    behaviour: field.behaviour,
    derived_from: field.derivedFrom,
  };
}

function nestedBlockJson(field: Field): object {
  return {
    nesting_mode: nestingOf(field),
    block: blockJson(bodyOf(field)),
    requires_replace: field.forcesReplace,
    legacy_computed: isComputed(field) || undefined,
  };
}

function nestingOf({ syntax, type }: Field): string {
  if (syntax === "group") return syntax;
  return kindOf(type) === "object" ? "single" : kindOf(type);
}

function nest(mode: (typeof NESTINGS)[number] | "group", body: ObjectType): Type {
  return mode === "single" || mode === "group" ? body : { kind: mode, element: body };
}

function parseJson(path: string, text: string): unknown {
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch (error) {
    throw new InputError(`${path}: invalid JSON: ${messageOf(error)}`);
  }
  refuseRepeatedKeys(text, path);
  return json;
}

function validate<T>(path: string, shape: z.ZodType<T>, json: unknown): T {
  const { data, error } = shape.safeParse(json);
  if (error) throw new InputError(`${path} is not a provider's schema:\n${z.prettifyError(error)}`);
  return data;
}
