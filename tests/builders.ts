import { evaluate } from "../model/scenario/evaluate.js";
import { objectOf } from "../model/values/type.js";

// Scenarios in the words of a bug report. Plain JavaScript values stand for what is written in HCL.

class Marked {
  constructor(
    readonly value,
    readonly marks,
  ) {}
}

export const unknown = (value, how = "typed") => new Marked(value, { unknown: how });
export const sensitive = (value) => new Marked(value, { sensitive: true });
export const tomap = (value) => new Marked(value, { convert: "map" });
export const toset = (value) => new Marked(value, { convert: "set" });
export const ref = (resource, attribute = "id", via = "first") =>
  new Marked(undefined, { kind: "reference", resource, attribute, via });

export function written(value) {
  if (value instanceof Marked) return { ...(value.value === undefined ? {} : written(value.value)), ...value.marks };
  if (value === null) return { kind: "null" };
  if (typeof value === "boolean") return { kind: "bool", value };
  if (typeof value !== "object") return { kind: typeof value, value: String(value) };
  if (Array.isArray(value)) return { kind: "sequence", items: value.map(written) };
  return { kind: "mapping", entries: Object.fromEntries(Object.entries(value).map(([key, v]) => [key, written(v)])) };
}

export const valueFor = (type, value) => evaluate(type, written(value));

export const mapOf = (element) => ({ kind: "map", element });
export const listOf = (element) => ({ kind: "list", element });
export const object = objectOf;

/** Each field is a type, or a whole field with a `type`. */
export function schema(fields, options = {}) {
  const own = Object.entries(fields).map(([name, field]) => [name, field.type ? field : { type: field }]);
  const id = { type: "string", presence: "computed" };
  return { type: { kind: "object", fields: { id, ...Object.fromEntries(own) } }, ...options };
}

export const resource = (name, config, options = {}) => ({ name, type: name, config: written(config), ...options });

/** One resource called `thing`, with a step for each `{ config, events, mode, ...resource options }`. */
export function story(thing, ...steps) {
  return {
    kind: "synthetic",
    schemas: { thing },
    steps: steps.map(({ config, events, mode = "normal", ...options }) => ({
      mode,
      resources: [resource("thing", config, options)],
      events: events?.map((event) => ({
        ...event,
        resource: "thing",
        ...(event.values && { values: written(event.values) }),
      })),
    })),
  };
}

export const synthetic = (schemas, ...steps) => ({ kind: "synthetic", schemas, steps });
