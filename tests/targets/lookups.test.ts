import { expect, it } from "vitest";
import { lookupsFor } from "../../targets/provider/life/lookups.js";
import { object, valueFor } from "../builders.js";

const queue = object({ id: "string", name: "string", zone: "string", note: "string" });
const stored = valueFor(queue, { id: "1", name: "a", zone: "north", note: "" });
const argumentsFor = (fields) =>
  lookupsFor("acme_queue", { kind: "object", fields }, stored).map((one) => one.map(([name]) => name).join(" "));
const [optional, required] = [{ type: "string" }, { type: "string", presence: "required" }];

it("looks an object up in its own place first, where that is optional", () => {
  expect(argumentsFor({ name: required, zone: optional, note: optional })).toEqual(["name zone", "name"]);
});

it("does not look an object up by its place alone", () => {
  expect(argumentsFor({ zone: optional })).toEqual([]);
});
