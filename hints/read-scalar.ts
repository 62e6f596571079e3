import type { JsonSchema } from "json-schema-faker";
import { messageOf } from "../support/errors.js";
import { suggestion } from "../support/suggestion.js";
import type { Bound, Rule } from "./hint.js";
import type { Json } from "./json.js";
import type { Keyword, Layers } from "./keywords.js";
import { FORMATS, Text, type TextSchema } from "./text.js";

const MAX_LENGTH = 1_000_000;
/** The faker builds a string of the least length in full, for every try. */
const MAX_LEAST_LENGTH = 10_000;

export function readStringRule(layers: Layers): Rule {
  const [pattern, format, contentSchema] = (["pattern", "format", "contentSchema"] as const).map((key) =>
    layers.top(key),
  );
  const schema: TextSchema = {
    pattern: pattern && compiled(pattern, { pattern: pattern.string() }).schema.pattern,
    format: format && readFormat(format),
    minLength: layers.top("minLength")?.count(MAX_LEAST_LENGTH),
    maxLength: layers.top("maxLength")?.count(MAX_LENGTH),
    contentSchema:
      contentSchema &&
      compiled(contentSchema, { contentSchema: contentSchema.plain() as JsonSchema }).schema.contentSchema,
  };
  if ((schema.minLength ?? 0) > (schema.maxLength ?? Infinity)) layers.top("minLength")?.fail("is above maxLength");
  const isConstrained = Object.values(schema).some((value) => value !== undefined);
  return { text: isConstrained ? Text.of(schema) : undefined, unique: layers.top("unique")?.boolean() };
}

function compiled(json: Json, schema: TextSchema): Text {
  try {
    return Text.of(schema);
  } catch (error) {
    return json.fail(messageOf(error));
  }
}

function readFormat(json: Json): string {
  const name = json.string();
  if (FORMATS.includes(name)) return name;
  return json.fail(`unknown format.${suggestion(name, FORMATS) || ` Choose from: ${FORMATS.join(", ")}`}`);
}

export function readNumberRule(layers: Layers): Rule {
  const bound = (inclusive: Keyword, exclusive: Keyword): Bound | undefined => {
    const [closed, open] = [layers.top(inclusive), layers.top(exclusive)];
    if (closed && open) open.fail(`can't stand beside ${inclusive}`);
    const value = (closed ?? open)?.number();
    return value && { value, exclusive: open !== undefined };
  };
  const minimum = bound("minimum", "exclusiveMinimum");
  const maximum = bound("maximum", "exclusiveMaximum");
  if (minimum && maximum && minimum.value.gt(maximum.value)) {
    (layers.top("minimum") ?? layers.top("exclusiveMinimum"))?.fail(`is above the maximum, ${maximum.value.toFixed()}`);
  }
  const multipleOf = layers.top("multipleOf")?.number();
  if (multipleOf?.lte(0)) layers.top("multipleOf")?.fail("must be above 0");
  return { minimum, maximum, multipleOf };
}
