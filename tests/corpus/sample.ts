import type { Defect, Status, StatusRange } from "../../model/findings/finding.js";
import type { Expression, Marks } from "../../model/scenario/expression.js";
import type { Scenario, Step } from "../../model/scenario/scenario.js";
import { stringOf, unknownOf } from "../../model/values/value.js";
import { describeScenario } from "../../targets/pick.js";

export function tagged(key: string, value: string, marks: Marks = {}): Expression {
  const tags: Expression = { kind: "mapping", entries: { [key]: { kind: "string", value } }, ...marks };
  return { kind: "mapping", entries: { tags } };
}

export function stepOf(config: Expression, more: Partial<Step> = {}): Step {
  return { mode: "normal", resources: [{ name: "r", type: "a", config, ignore: [["tags"]] }], ...more };
}

export function scenarioOf(...steps: Step[]): Scenario {
  const fields = {
    id: { type: "string", presence: "computed" },
    tags: { type: { kind: "map", element: "string" }, forcesReplace: true },
  } as const;
  return { kind: "synthetic", schemas: { a: { type: { kind: "object", fields } } }, steps };
}

export function tofuFrom(from: string, status: Status): StatusRange {
  return { product: "tofu", from, status };
}

const SCENARIO = scenarioOf(stepOf(tagged("owner", "a")), stepOf(tagged("owner", "b", { unknown: "typed" })));

export function defectOf(more: Partial<Defect> = {}, scenario: Scenario = SCENARIO): Defect {
  const [property, code, symptom] = ["ignored-never-diffed", "diffed", "an ignored path changes"] as const;
  const place = { step: 1, resource: "planfuzz_a.r", path: ["tags"] };
  return {
    id: "sample-one",
    property,
    summary: "An ignored map that turns unknown is diffed",
    signatures: [{ property, code, needs: ["unknown"] }],
    statuses: [tofuFrom("1.11.5", "new")],
    origin: { seed: "s", case: 3, engine: "tofu@1.11.5", features: ["all"], version: "0.1.0" },
    witness: {
      scenario,
      violation: { property, code, symptom, ...place, expected: stringOf("a"), observed: unknownOf("string") },
      hcl: describeScenario(scenario),
    },
    ...more,
  };
}
