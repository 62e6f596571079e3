import type { Expression } from "../model/scenario/expression.js";
import { childType, fieldsOf, type Kind, kindOf, type Type } from "../model/values/type.js";
import { InputError } from "../support/errors.js";
import { lookup } from "../support/records.js";
import { suggestion } from "../support/suggestion.js";
import type { JsonType } from "./hint.js";
import type { Json } from "./json.js";

/** What JSON calls the values of each kind of type. */
export const JSON_TYPE_OF: Readonly<Record<Kind, JsonType | undefined>> = {
  string: "string",
  number: "number",
  bool: "boolean",
  list: "array",
  set: "array",
  tuple: "array",
  map: "object",
  object: "object",
  dynamic: undefined,
};

/** A value of a type. `readSpecial` reads an object that stands where a string belongs. */
export function readValue(json: Json, type: Type, readSpecial?: (json: Json) => Expression): Expression {
  if (json.kind === "null") return { kind: "null" };
  if (json.kind === "object" && type === "string" && readSpecial) return readSpecial(json);
  switch (JSON_TYPE_OF[kindOf(type)] ?? json.kind) {
    case "string":
      return { kind: "string", value: json.string() };
    case "number":
      return { kind: "number", value: json.number().toFixed() };
    case "boolean":
      return { kind: "bool", value: json.boolean() };
    case "array": {
      const items = json.items().map((item, index) => readValue(item, childType(type, index), readSpecial));
      return { kind: "sequence", items };
    }
    default: {
      const entries = [...json.members()]
        .filter(([name, member]) => isSettable(type, name, member))
        .map(([name, member]) => [name, readValue(member, childType(type, name), readSpecial)]);
      return { kind: "mapping", entries: Object.fromEntries(entries) };
    }
  }
}

/** Whether a configuration can set `name`. If not, that is an error, except in shipped hints. */
export function isSettable(type: Type, name: string, at: Json): boolean {
  if (!isAttribute(type, name, at)) return false;
  if (lookup(fieldsOf(type), name)?.presence !== "computed") return true;
  return !at.source.isShipped && at.fail(`"${name}" is computed, and can't be set`);
}

export function isAttribute(type: Type, name: string, at: Json): boolean {
  if (kindOf(type) !== "object" || lookup(fieldsOf(type), name)) return true;
  const problem = `there is no attribute ${JSON.stringify(name)}.`;
  return !at.source.isShipped && at.fail(problem + suggestion(name, Object.keys(fieldsOf(type))));
}

/** Shipped hints may not suit another version of their provider. What doesn't suit it gives `undefined`. */
export function unlessOutdated<T>(parts: readonly Json[], read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof InputError && parts.every(({ source }) => source.isShipped)) return undefined;
    throw error;
  }
}
