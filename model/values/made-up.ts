import { crc32 } from "node:zlib";
import { mapValues } from "../../support/records.js";
import { type Field, isComputed, type Type } from "./type.js";
import { mappingOf, nullOf, sequenceOf, stringOf, type Value } from "./value.js";

/**
 * The value that the simulated remote system chooses for a field: different tokens give different values.
 * Inside a nested attribute it chooses only what is computed, as a real system would.
 */
export function madeUp(field: Field, token: string): Value {
  const make = (type: Type): Value => {
    if (type === "string" || type === "dynamic") return stringOf(token);
    if (type === "number") return { kind: "number", value: String(crc32(token)) };
    if (type === "bool") return { kind: "bool", value: true };
    if (type.kind === "tuple") return sequenceOf(type, type.elements.map(make));
    if (type.kind === "map") return mappingOf(type, { made: make(type.element) });
    if (type.kind !== "object") return sequenceOf(type, [make(type.element)]);
    const choose = (inner: Field): Value =>
      !field.syntax || isComputed(inner) ? madeUp(inner, token) : nullOf(inner.type);
    return mappingOf(type, mapValues(type.fields, choose));
  };
  return field.behaviour === "defaulted" && token !== DEFAULT ? defaultOf(field) : make(field.type);
}

const DEFAULT = "default";

/** The value of a `defaulted` field that is not configured. */
export function defaultOf(field: Field): Value {
  return madeUp(field, DEFAULT);
}
