import fc from "fast-check";
import { expect, it } from "vitest";
import type { Schema } from "../../model/values/schema.js";
import { objectOf } from "../../model/values/type.js";
import { mappingOf, nullOf, stringOf } from "../../model/values/value.js";
import { exactJson, objectFromStored, objectToStored, valueFromStored, valueToStored } from "../../provider/stored.js";
import { SEEDED, typedValues } from "./arbitraries.js";

it("reads from a state file's text what it wrote", () => {
  const law = fc.property(typedValues({ unknowns: false }), ([type, value]) => {
    const text = exactJson.stringify(valueToStored(type, value));
    expect(JSON.stringify(valueFromStored(type, exactJson.parse(text)))).toBe(JSON.stringify(value));
  });
  fc.assert(law, SEEDED);
});

it("reads a missing attribute as null", () => {
  const type = objectOf({ name: "string" });
  expect(valueFromStored(type, {})).toEqual(mappingOf(type, { name: nullOf("string") }));
});

it("calls the id `identifier` under the old version of an upgraded schema", () => {
  const schema: Schema = { type: objectOf({ id: "string" }), upgraded: true };
  const value = mappingOf(schema.type, { id: stringOf("a") });
  expect([0, 1].map((version) => objectToStored(schema, version, value))).toEqual([{ identifier: "a" }, { id: "a" }]);
  expect(objectFromStored(schema, 0, { identifier: "a" })).toEqual(value);
});
