import { expect, it } from "vitest";
import { writeScenario } from "../../hcl/write/scenario.js";
import type { Scenario } from "../../model/scenario/scenario.js";
import type { Schema } from "../../model/values/schema.js";
import { scenarioOf, stepOf, tagged } from "../corpus/sample.js";

const config = tagged("k", "v");

function comments(scenario: Scenario): string[][] {
  return writeScenario(scenario).map((lines) => lines.filter((line) => line.startsWith("#")));
}

it("describes the schema on the first step only, without the plain id", () => {
  expect(comments(scenarioOf(stepOf(config), stepOf(config)))).toEqual([
    ["# planfuzz_a.tags: map(string), optional, forces replacement"],
    [],
  ]);
});

it("describes the provider and nested fields", () => {
  const element = { kind: "object", fields: { size: { type: "number", presence: "optional-computed" } } } as const;
  const disk = { type: { kind: "list", element }, syntax: "block" } as const;
  const schema: Schema = { type: { kind: "object", fields: { disk } }, legacySdk: true };
  expect(
    comments({ kind: "synthetic", schemas: { a: schema }, steps: [stepOf({ kind: "mapping", entries: {} })] }),
  ).toEqual([
    ["# planfuzz_a: legacy SDK", "# planfuzz_a.disk: block list(object({ size = number (optional, computed) }))"],
  ]);
});

it("tells of events and plan options, with text kept on its line", () => {
  const step = stepOf(config, {
    mode: "no-refresh",
    resources: [{ name: "r", type: "a", config, replace: true }],
    events: [{ kind: "drift", resource: "r", values: tagged("k", "a\nb\u001b") }],
  });
  expect(comments(scenarioOf(stepOf(config), step))[1]).toEqual([
    '# before this step, planfuzz_a.r is changed remotely: { tags = { k = "a\\nb\\u001b" } }',
    "# planned with -refresh=false -replace=planfuzz_a.r",
  ]);
});
