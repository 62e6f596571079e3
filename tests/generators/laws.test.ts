import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { selectFeatures } from "../../features/features.js";
import { providerScenarios } from "../../generators/hinted/provider.js";
import { moduleScenarios } from "../../generators/module/scenario.js";
import { MODULE_SHRINKING } from "../../generators/shrink/module.js";
import { PROVIDER_SHRINKING, SYNTHETIC_SHRINKING, sizeOf } from "../../generators/shrink/shrinking.js";
import { graphScenarios } from "../../generators/synthetic/graph.js";
import { planModes, syntheticScenarios } from "../../generators/synthetic/scenario.js";
import { strayFromHints, strayInputs } from "../../hints/fit.js";
import { VARIABLES } from "../../hints/hint.js";
import { loadHints } from "../../hints/load.js";
import { evaluate } from "../../model/scenario/evaluate.js";
import { plainlySpelled } from "../../model/scenario/expression.js";
import { schemaOf } from "../../model/scenario/schemas.js";
import { listOf, mapOf, object } from "../builders.js";
import { providerTarget } from "../hints/providers.js";

const ALL_FEATURES = selectFeatures(["all"], { product: "tofu", version: "1.11.5" });
const tls = await loadHints(undefined, providerTarget("tls"));
const variables = { type: object({ name: "string", sizes: listOf("number"), tags: mapOf("string") }) };
const hints = await loadHints(undefined, { schemas: { [VARIABLES]: variables } });
const synthetic = syntheticScenarios(ALL_FEATURES, ["normal", "normal"]);

describe.each([
  ["synthetic scenarios", synthetic, SYNTHETIC_SHRINKING, undefined],
  ["graphs", graphScenarios(ALL_FEATURES), SYNTHETIC_SHRINKING, undefined],
  ["a provider's scenarios", providerScenarios(ALL_FEATURES, { ...tls, hints: tls }), PROVIDER_SHRINKING, tls],
  ["a module's scenarios", moduleScenarios(ALL_FEATURES, { variables, hints }), MODULE_SHRINKING, hints],
])("%s", (_, scenarios, shrinking, within) => {
  const expectValid = (one) => {
    expect(
      shrinking.flaw(one) ?? (within && (one.kind === "module" ? strayInputs : strayFromHints)(one, within)),
    ).toBeUndefined();
  };

  it("are valid", () => fc.assert(fc.property(scenarios, expectValid), { seed: 1, numRuns: 100 }));

  it("are the same for the same seed, and only then", () => {
    const [first, again, other] = [1, 1, 2].map((seed) => fc.sample(scenarios, { seed, numRuns: 10 }));
    expect(again).toEqual(first);
    expect(other).not.toEqual(first);
  });

  it("shrink only to valid and smaller ones", () => {
    const shrinksDown = (one) => {
      const shrinks = [...scenarios.shrink(one).take(20)].map(({ value }) => value);
      expect(shrinks).not.toEqual([]);
      shrinks.forEach(expectValid);
      expect(shrinks.filter((smaller) => sizeOf(smaller, shrinking) >= sizeOf(one, shrinking))).toEqual([]);
    };
    fc.assert(fc.property(scenarios, shrinksDown), { seed: 1, numRuns: 15 });
  });
});

it("lets fast-check shrink a failure to what it needs", () => {
  const anyModes = planModes(ALL_FEATURES).chain((modes) => syntheticScenarios(ALL_FEATURES, modes));
  const lacksSet = (scenario) => !SYNTHETIC_SHRINKING.traits(scenario).includes("set");
  const { counterexample } = fc.check(fc.property(anyModes, lacksSet), { seed: 1 });
  expect(SYNTHETIC_SHRINKING.traits(counterexample[0])).toEqual(["set"]);
});

it("gives an expression the same value however it is spelled", () => {
  const agrees = (scenario) => {
    for (const { type: name, config } of scenario.steps.flatMap(({ resources }) => resources)) {
      const { type } = schemaOf(scenario, name);
      expect(evaluate(type, plainlySpelled(config))).toEqual(evaluate(type, config));
    }
  };
  fc.assert(fc.property(synthetic, agrees), { seed: 1, numRuns: 100 });
});
