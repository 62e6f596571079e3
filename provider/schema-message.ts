import type { Path } from "../model/values/path.js";
import type { Schema } from "../model/values/schema.js";
import {
  bodyOf,
  type Field,
  fieldsAlong,
  fieldsOf,
  isBlock,
  isComputed,
  kindOf,
  type Type,
} from "../model/values/type.js";
import { schemaVersion } from "./stored.js";
import { typeToJson } from "./type-json.js";

const NESTING = ["", "object", "list", "set", "map", "group"];

/** A schema as the plugin protocol's `Schema` message. */
export function schemaMessage(schema: Schema): object {
  return { version: schemaVersion(schema), block: blockMessage(schema.type) };
}

/** A path as the plugin protocol's `AttributePath` message. */
export function pathMessage(type: Type, path: Path): object {
  const fields = fieldsAlong(type, path);
  const steps = path.map((key, depth) => {
    if (fields[depth]) return { attribute: key };
    return typeof key === "number" ? { index: key } : { key };
  });
  return { steps };
}

function blockMessage(body: Type): object {
  const fields = Object.entries(fieldsOf(body));
  return {
    attributes: fields.filter(([, field]) => !isBlock(field)).map(attributeMessage),
    blocks: fields
      .filter(([, field]) => isBlock(field))
      .map(([name, field]) => ({ name, block: blockMessage(bodyOf(field)), nesting: nestingOf(field) })),
  };
}

function attributeMessage([name, field]: [string, Field]): object {
  const shape = field.syntax
    ? { nested: { ...blockMessage(bodyOf(field)), nesting: nestingOf(field) } }
    : { type: Buffer.from(JSON.stringify(typeToJson(field.type))) };
  return {
    name,
    ...shape,
    required: field.presence === "required",
    optional: field.presence === undefined || field.presence === "optional-computed",
    computed: isComputed(field),
    sensitive: field.sensitive,
    writeOnly: field.writeOnly,
  };
}

function nestingOf(field: Field): number {
  return NESTING.indexOf(field.syntax === "group" ? "group" : kindOf(field.type));
}
