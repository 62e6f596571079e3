import fc from "fast-check";
import { expect, it } from "vitest";
import { selectFeatures } from "../../features/features.js";
import { generateCase } from "../../generators/synthetic/scenario.js";
import { evaluate, evaluateStored } from "../../model/scenario/evaluate.js";
import { settled } from "../../model/scenario/expression.js";
import { findResource } from "../../model/scenario/scenario.js";
import { schemaOf } from "../../model/scenario/schemas.js";
import { typeAt } from "../../model/values/type.js";
import { valueAt } from "../../model/values/value.js";
import { configuredChanges, forcesReplacement } from "../../oracle/configured.js";
import { replacePathsFor } from "../../provider/replacement.js";

const features = selectFeatures(["all"], { product: "terraform", version: "1.15.5" });

/** Each resource of a step, beside an object that the step before could have left. */
function updatesIn(scenario) {
  return scenario.steps.flatMap((step, index) =>
    step.resources.flatMap(({ name, type: key, config }) => {
      const earlier = findResource(scenario.steps[index - 1], name);
      if (!earlier) return [];
      const { type } = schemaOf(scenario, key);
      return [{ type, config: evaluate(type, config), prior: evaluateStored(type, settled(earlier.config), name) }];
    }),
  );
}

/** As far as a provider can name them: it stops at a `dynamic` value. */
function named(type, paths) {
  const declared = (path) => path.filter((_, depth) => typeAt(type, path.slice(0, depth)) !== "dynamic");
  return new Set(paths.map((path) => JSON.stringify(declared(path))));
}

it("agrees with the synthetic provider on what changes, and on what forces replacement", () => {
  const outcomes = new Set();
  const agree = fc.property(fc.nat(), (number) => {
    for (const { type, config, prior } of updatesIn(generateCase("agreement", number, features)[0])) {
      const changes = configuredChanges(type, config, prior);
      const forcing = changes.filter((path) => forcesReplacement(type, path));
      const upToUnknown = (path) =>
        path.filter(
          (_, depth) =>
            !path.slice(0, depth).some((_, at) => valueAt(config, path.slice(0, at + 1))?.kind === "unknown"),
        );
      const providers = (fault?) => named(type, replacePathsFor({ type, fault }, config, prior).map(upToUnknown));
      expect(providers("always-replaces")).toEqual(named(type, changes));
      expect(providers()).toEqual(named(type, forcing));
      outcomes.add(forcing.length > 0 ? "replace" : changes.length > 0 ? "update" : "no-op");
    }
  });
  fc.assert(agree, { seed: 1, numRuns: 500 });
  expect(outcomes).toEqual(new Set(["no-op", "update", "replace"]));
});
