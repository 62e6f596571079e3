import { BigNumber } from "bignumber.js";
import jsonBigint from "json-bigint";
import type { Schema } from "../model/values/schema.js";
import { childType, fieldsOf, kindOf, type Type } from "../model/values/type.js";
import { mappingOf, nullOf, sequenceOf, stringOf, typeOf, type Value } from "../model/values/value.js";
import { type Dictionary, lookup, mapValues } from "../support/records.js";
import { typeFromJson, typeToJson } from "./type-json.js";
import { wireType } from "./wire-type.js";

/** JSON that keeps numbers of any size, as `BigNumber`s where they are long, and keys of any name. */
export const exactJson: { parse(text: string): unknown; stringify(json: unknown): string } = jsonBigint({
  protoAction: "preserve",
  constructorAction: "preserve",
});

/** The value of a JSON string, number or boolean, and `undefined` for any other JSON. */
export function scalarFromJson(json: unknown): Value | undefined {
  if (typeof json === "string") return stringOf(json);
  if (typeof json === "boolean") return { kind: "bool", value: json };
  // The parser loads the CommonJS copy of the class, so `instanceof` would miss its numbers.
  const isNumber = typeof json === "number" || BigNumber.isBigNumber(json);
  return isNumber ? { kind: "number", value: new BigNumber(json).toFixed() } : undefined;
}

/** Reads a value as a state file holds it: a `dynamic` one stands beside its type. */
export function valueFromStored(type: Type, json: unknown): Value {
  if (json === null || json === undefined) return nullOf(type);
  const scalar = scalarFromJson(json);
  if (scalar) return scalar;
  if (Array.isArray(json)) {
    return sequenceOf(
      type,
      json.map((item, index) => valueFromStored(childType(type, index), item)),
    );
  }
  const entries = json as Dictionary<unknown>;
  if (type === "dynamic") return valueFromStored(typeFromJson(entries.type), entries.value);
  const keys = kindOf(type) === "object" ? fieldsOf(type) : entries;
  return mappingOf(
    type,
    mapValues<unknown, Value>(keys, (_, key) => valueFromStored(childType(type, key), lookup(entries, key))),
  );
}

export function valueToStored(type: Type, value: Value): unknown {
  const actual = type === "dynamic" ? typeOf(value) : type;
  if (actual !== type) return { value: valueToStored(actual, value), type: typeToJson(actual) };
  if ("items" in value) return value.items.map((item, index) => valueToStored(childType(type, index), item));
  if ("entries" in value) return mapValues(value.entries, (entry, key) => valueToStored(childType(type, key), entry));
  if (!("value" in value)) return null;
  return value.kind === "number" ? new BigNumber(value.value) : value.value;
}

export function schemaVersion(schema: Schema): number {
  return schema.upgraded ? 1 : 0;
}

/** Reads an object that was stored under any version of its schema. */
export function objectFromStored(schema: Schema, version: number, json: unknown): Value {
  const { identifier, ...rest } = json as Dictionary<unknown>;
  return valueFromStored(wireType(schema), version < schemaVersion(schema) ? { ...rest, id: identifier } : json);
}

export function objectToStored(schema: Schema, version: number, value: Value): unknown {
  const { id, ...rest } = valueToStored(wireType(schema), value) as Dictionary<unknown>;
  return version < schemaVersion(schema) ? { ...rest, identifier: id } : { ...rest, id };
}
