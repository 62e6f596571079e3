import fc from "fast-check";
import { expect, it } from "vitest";
import { objectOf } from "../../model/values/type.js";
import { typeFromJson, typeToJson } from "../../provider/type-json.js";
import { SEEDED, types } from "./arbitraries.js";

it("reads what it wrote", () => {
  const law = fc.property(types, (type) => {
    expect(JSON.stringify(typeFromJson(JSON.parse(JSON.stringify(typeToJson(type)))))).toBe(JSON.stringify(type));
  });
  fc.assert(law, SEEDED);
});

it("writes the engine's notation", () => {
  expect(typeToJson(objectOf({ a: { kind: "set", element: "dynamic" } }))).toEqual([
    "object",
    { a: ["set", "dynamic"] },
  ]);
});

it.each([["text"], [["list"]], [["tuple", "string"]], [null]])("refuses %j", (json) => {
  expect(() => typeFromJson(json)).toThrow("is not a type");
});
