import { providerTitle } from "../../engine/install/providers.js";
import { oneView, syntheticViews } from "../../features/traits.js";
import { SYNTHETIC_SHRINKING } from "../../generators/shrink/shrinking.js";
import { writeScenario } from "../../hcl/write/scenario.js";
import { providerOf } from "../../model/findings/finding.js";
import { prepareScenario } from "../prepare-scenario.js";
import type { TargetKind } from "../target.js";

export const synthetic: TargetKind = {
  describe: writeScenario,
  // A function that panics is one defect, whatever it is given.
  viewsFrom: (scenario, violation) =>
    violation.code === "function-panics" ? oneView([]) : syntheticViews(scenario, violation),
  placeOf: () => [],
  shrinking: SYNTHETIC_SHRINKING,
  mayBeSlow: false,
  syntheticTwins: () => [],
  // A run on the synthetic provider has no need to say, unless that was asked to break the contract.
  blame(defect, provider) {
    if (Object.values(defect.witness?.scenario.schemas ?? {}).some(({ fault }) => fault)) return { blame: "provider" };
    return provider ? { provider: providerTitle(provider), blame: providerOf(defect) ? "provider" : "engine" } : {};
  },
  isValidation: () => false,
  exportObstacle: () => undefined,
  servedSchemas: (scenario) => prepareScenario(scenario).schemas,
};
