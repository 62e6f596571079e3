import { type Dictionary, lookup, mapValues, without } from "../../support/records.js";
import type { Key, Path } from "./path.js";
import { childType, type Field, fieldsOf, isBlock, objectOf, type Type } from "./type.js";

/** A value of the engine's value system. A number is its exact decimal text. */
export type Value = { readonly sensitive?: true } & (
  | { readonly kind: "null" | "unknown"; readonly type: Type }
  | { readonly kind: "string" | "number"; readonly value: string }
  | { readonly kind: "bool"; readonly value: boolean }
  | { readonly kind: "list" | "set"; readonly element: Type; readonly items: readonly Value[] }
  | { readonly kind: "tuple"; readonly items: readonly Value[] }
  | { readonly kind: "map"; readonly element: Type; readonly entries: Dictionary<Value> }
  | { readonly kind: "object"; readonly entries: Dictionary<Value> }
);

export const nullOf = (type: Type): Value => ({ kind: "null", type });
export const unknownOf = (type: Type): Value => ({ kind: "unknown", type });
export const stringOf = (value: string): Value => ({ kind: "string", value });

/** Items as the list or set that `type` declares, or else as a tuple. */
export function sequenceOf(type: Type, items: readonly Value[]): Value {
  return typeof type !== "string" && (type.kind === "list" || type.kind === "set")
    ? { kind: type.kind, element: type.element, items }
    : { kind: "tuple", items };
}

/** Entries as the map that `type` declares, or else as an object. */
export function mappingOf(type: Type, entries: Dictionary<Value>): Value {
  return typeof type !== "string" && type.kind === "map"
    ? { kind: "map", element: type.element, entries }
    : { kind: "object", entries };
}

export function typeOf(value: Value): Type {
  switch (value.kind) {
    case "null":
    case "unknown":
      return value.type;
    case "string":
    case "number":
    case "bool":
      return value.kind;
    case "list":
    case "set":
    case "map":
      return { kind: value.kind, element: value.element };
    case "tuple":
      return { kind: "tuple", elements: value.items.map(typeOf) };
    case "object":
      return objectOf(mapValues(value.entries, typeOf));
  }
}

export function childrenOf(value: Value): [Key, Value][] {
  if ("items" in value) return [...value.items.entries()];
  return "entries" in value ? Object.entries(value.entries) : [];
}

export function mapChildren(value: Value, change: (child: Value, key: Key) => Value): Value {
  if ("items" in value) return { ...value, items: value.items.map(change) };
  return "entries" in value ? { ...value, entries: mapValues(value.entries, change) } : value;
}

/** The child under a key, converting between `0` and `"0"` as the language does. Sets have no keys. */
export function childOf(value: Value, key: Key): Value | undefined {
  if ("entries" in value) return lookup(value.entries, key);
  return "items" in value && value.kind !== "set" && /^\d+$/.test(String(key)) ? value.items[Number(key)] : undefined;
}

export function valueAt(value: Value | undefined, path: Path): Value | undefined {
  return path.reduce((parent, key) => parent && childOf(parent, key), value);
}

/** Puts `replacement` at `path`, whose parent must exist. `undefined` removes a key of a map. */
export function replaceAt(value: Value, [key, ...rest]: Path, replacement: Value | undefined): Value {
  if (key === undefined) return replacement ?? value;
  if ("entries" in value && rest.length === 0) {
    return { ...value, entries: replacement ? { ...value.entries, [key]: replacement } : without(value.entries, key) };
  }
  return mapChildren(value, (child, at) => (String(at) === String(key) ? replaceAt(child, rest, replacement) : child));
}

/** `value` and everything inside it, each with its path. */
export function partsOf(value: Value, path: Path = []): { readonly path: Path; readonly value: Value }[] {
  return [{ path, value }, ...childrenOf(value).flatMap(([key, child]) => partsOf(child, [...path, key]))];
}

export function isWhollyKnown(value: Value): boolean {
  return value.kind !== "unknown" && childrenOf(value).every(([, child]) => isWhollyKnown(child));
}

/** Whether a configuration leaves a field unset. Blocks can't be null, so for those it is to have none. */
export function isUnset(field: Field | undefined, value: Value | undefined): boolean {
  return value?.kind === "null" || (isBlock(field) && value?.kind === "list" && value.items.length === 0);
}

export function holdsSensitive(value: Value): boolean {
  return partsOf(value).some((part) => part.value.sensitive);
}

/** The text of a top-level string attribute, such as `id`. */
export function textOf(object: Value | undefined, name: string): string | undefined {
  const attribute = valueAt(object, [name]);
  return attribute?.kind === "string" ? attribute.value : undefined;
}

/** Rewrites the value of every field of a schema, outermost first. */
export function mapFields(
  type: Type,
  value: Value,
  change: (field: Field, value: Value, path: Path) => Value,
  path: Path = [],
): Value {
  return mapChildren(value, (child, key) => {
    const field = lookup(fieldsOf(type), key);
    const changed = field ? change(field, child, [...path, key]) : child;
    return field && !field.syntax ? changed : mapFields(childType(type, key), changed, change, [...path, key]);
  });
}
