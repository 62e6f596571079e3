import { describe, expect, it } from "vitest";
import { caseOf } from "../../generators/arbitrary.js";
import { moduleScenarios } from "../../generators/module/scenario.js";
import { MODULE_SHRINKING } from "../../generators/shrink/module.js";
import { strayInputs } from "../../hints/fit.js";
import { VARIABLES } from "../../hints/hint.js";
import { sitesOf } from "../../model/scenario/expression.js";
import { asMapping, expressionOf } from "../../model/scenario/variables.js";
import { listOf, mapOf } from "../builders.js";
import { ALL_FEATURES, load } from "../hints/cloud.js";

const rule = { kind: "object", fields: { from: { type: "number", presence: "required" }, note: { type: "string" } } };
const fields = {
  name: { type: "string", presence: "required" },
  port: { type: "number" },
  rules: { type: listOf(rule) },
  extra: { type: "dynamic" },
  labels: { type: mapOf("dynamic") },
  pair: { type: { kind: "tuple", elements: ["string", "bool"] } },
};
const variables = { type: { kind: "object", fields } };
const defaults = expressionOf({ port: 8080, extra: ["a"] }).entries;

describe("scenarios for a module", async () => {
  const generate = (n) => caseOf(moduleScenarios(ALL_FEATURES, { variables, hints, defaults }), "laws", n);
  const given = (name) => sites.flatMap(({ path, expression }) => (String(path) === name ? [expression] : []));
  const properties = { name: { enum: ["dev", "prod"] } };
  const hints = await load({ variables: { properties } }, { schemas: { [VARIABLES]: variables } });
  const scenarios = Array.from({ length: 200 }, (_, n) => generate(n));
  const sites = scenarios.flatMap(({ steps }) => steps.flatMap((inputs) => sitesOf("dynamic", asMapping(inputs))));

  it("depend on their arguments alone", () => {
    expect(generate(7)).toEqual(scenarios[7]);
  });

  it("have no flaw, and keep the hints", () => {
    expect(scenarios.map((one) => MODULE_SHRINKING.flaw(one) ?? strayInputs(one, hints)).filter(Boolean)).toEqual([]);
    expect(new Set(given("name").map(({ value }) => value))).toEqual(new Set(["dev", "prod"]));
  });

  it("hold plain values, and few nulls", () => {
    expect(sites.filter(({ expression }) => expression.unknown || expression.sensitive)).toEqual([]);
    expect(sites.filter(({ expression }) => expression.kind === "null").length).toBeLessThan(sites.length / 50);
  });

  it("go near the defaults", () => {
    expect(given("port").map(({ value }) => value)).toEqual(expect.arrayContaining(["8079", "8081", "0"]));
    expect(given("extra").filter(({ kind }) => kind !== "sequence" && kind !== "null")).toEqual([]);
  });
});
