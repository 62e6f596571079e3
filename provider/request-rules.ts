import type { Schema } from "../model/values/schema.js";
import { isWhollyKnown, mapFields, type Value } from "../model/values/value.js";
import type { Request } from "./protocol.js";
import { schemaVersion } from "./stored.js";

// What the protocol's definition and the page on a change's lifecycle promise a provider. Each function gives the promises
// that a call breaks, in fixed words.

type Broken = readonly (string | false)[];

function ofStored(name: string, { type }: Schema, object: Value): Broken {
  let hasWriteOnly = false;
  mapFields(type, object, (field, value) => {
    hasWriteOnly ||= field.writeOnly === true && value.kind !== "null";
    return value;
  });
  return [
    !isWhollyKnown(object) && `the ${name} has an unknown value`,
    hasWriteOnly && `the ${name} has a write-only value`,
  ];
}

function ofVersion(schema: Schema, version: number): Broken {
  return [version > schemaVersion(schema) && "the schema's version is one that the provider never had"];
}

export const BROKEN_PROMISES = {
  upgrade: ofVersion,
  read: (schema: Schema, current: Value): Broken => [
    current.kind === "null" && "the object to read is null",
    ...ofStored("object to read", schema, current),
  ],
  readData: (config: Value): Broken => [!isWhollyKnown(config) && "a data source's configuration has an unknown value"],
  plan: (schema: Schema, prior: Value, proposed: Value, config: Value): Broken => [
    ...ofStored("prior state", schema, prior),
    (config.kind === "null") !== (proposed.kind === "null") &&
      "only one of the configuration and the proposed state is null",
  ],
  apply: (schema: Schema, prior: Value, planned: Value, config: Value): Broken => [
    ...ofStored("prior state", schema, prior),
    !isWhollyKnown(config) && "the configuration to apply has an unknown value",
    planned.kind === "null" && prior.kind === "null" && "there is nothing to apply",
    planned.kind !== "null" && config.kind === "null" && "the configuration to apply is null",
  ],
  /** A type's name says which provider it is of, unless only the provider changes. */
  move: (schema: Schema, { sourceProvider, sourceType, typeName, version }: Request): Broken => [
    ...ofVersion(schema, version),
    sourceType !== typeName &&
      !sourceProvider.endsWith(`/${sourceType.split("_")[0]}`) &&
      "the source of a move has another provider's address",
  ],
};
