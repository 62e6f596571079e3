import { join } from "node:path";
import { parse } from "jsonc-parser";
import { expect, it } from "vitest";
import { locateProviders } from "../../engine/install/providers.js";
import { LearntType } from "../../hints/learn/learnt-type.js";
import { lessonIn } from "../../hints/learn/messages.js";
import { run } from "../../index.js";
import { planfuzz } from "../cli/planfuzz.js";
import { TOFU } from "../engines.js";
import { folderOf } from "../folder.js";
import { scratch } from "../scratch.js";

const object = (fields) => ({ kind: "object", fields });
const disk = { type: { kind: "list", element: object({ size: { type: "number" } }) }, syntax: "block" };
const zones = { type: { kind: "set", element: "string" } };
const TYPE = object({ a: { type: "string" }, b: { type: "string" }, n: { type: "number" }, disk, zones });

it.each([
  ['expected a to be one of ["x y" "z"], got q', "a", { a: { enum: ["x y", "z"] } }],
  ['Attribute a value must be one of: ["\\"x\\"" "\\"z\\""], got: "q"', "a", { a: { enum: ["x", "z"] } }],
  ["expected n to be one of [1 8], got 0", "n", { n: { enum: [1, 8] } }],
  ["expected n to be at least (0.500000), got 0.000000", "n", { n: { minimum: 0.5, type: "number" } }],
  ['expected value of a to match regular expression "^\\\\d+$", got q', "a", { a: { pattern: "^\\d+$" } }],
  [
    "expected length of zones.0 to be in the range (2 - 5), got q",
    "zones",
    { zones: { items: { minLength: 2, maxLength: 5 } } },
  ],
  ["Attribute zones set must contain at least 1 elements, got: 0", "zones", { zones: { minItems: 1 } }],
  [
    "Attribute disk[0].size value must be between 10 and 60, got: 1",
    "disk",
    { disk: { items: { properties: { size: { minimum: 10, maximum: 60 } } } } },
  ],
])("learns from %j", (message, at, properties) => {
  const learnt = new LearntType(TYPE);
  expect(learnt.learn(lessonIn(message), learnt.routeOf({ message, route: [at] }))).toBe(true);
  expect(learnt.hint()).toEqual({ properties });
});

it.each([
  ['"a": conflicts with b', { atMostOne: [["a", "b"]] }],
  ['"a": one of `a,b` must be specified', { atLeastOne: [["a", "b"]] }],
  ["No attribute specified when one (and only one) of [a.<.b] is required", { exactlyOne: [["a", "b"]] }],
  ['Attribute "b" must be specified when "a" is specified', { dependentRequired: { a: ["b"] } }],
])("learns which attributes go together from %j", (message, hint) => {
  const learnt = new LearntType(TYPE);
  learnt.learn(lessonIn(message), ["a"]);
  expect(learnt.hint()).toEqual(hint);
});

it("learns about an attribute in a set of blocks, though the error is placed at the whole resource", () => {
  const header = { type: { kind: "set", element: object({ name: { type: "string" } }) }, syntax: "block" };
  const learnt = new LearntType(object({ header }));
  const message = 'expected "header.0.name" to not be an empty string, got ';
  learnt.learn(lessonIn(message), learnt.routeOf({ message, route: [] }));
  expect(learnt.hint()).toEqual({ properties: { header: { items: { properties: { name: { minLength: 1 } } } } } });
});

it("hints init writes what the validators say, in their own words too, and a run takes the file", async () => {
  // Under another name, the provider has no shipped hints.
  const provider = `acme/clock=${(await locateProviders(["time@0.14.0"]))[0].path}`;
  const flags = ["--provider", provider, "--engine", TOFU, "--resource", "time_static", "--resource", "time_offset"];
  const { stdout } = await planfuzz(scratch(), "hints", "init", ...flags);
  const { time_static, time_offset } = parse(stdout).resources;
  expect(time_offset.atLeastOne[0]).toContain("offset_days");
  expect(JSON.stringify(time_static.properties.rfc3339)).toMatch(/date-time|2130-01-02T/);

  const hints = join(folderOf({ "hints.json": stdout }), "hints.json");
  const options = { engines: [TOFU], providers: [provider], allowReal: true, features: ["core"], shrink: false };
  const { cases, coverage } = await run({ ...options, hints, seed: "a", cases: 4, corpus: scratch() });
  expect(cases).toMatchObject({ checked: 4, rejected: 0 });
  expect(coverage.features).toMatchObject({ time_static: 2, time_offset: 2 });
});
