import { providerTitle } from "../../engine/install/providers.js";
import { oneView, syntheticViews } from "../../features/traits.js";
import { focusOn } from "../../generators/shrink/focus.js";
import { SYNTHETIC_SHRINKING } from "../../generators/shrink/shrinking.js";
import { writeScenario } from "../../hcl/write/scenario.js";
import { providerOf } from "../../model/findings/finding.js";
import type { ResourceScenario } from "../../model/scenario/scenario.js";
import type { TargetKind } from "../target.js";

export const synthetic: TargetKind<ResourceScenario> = {
  describe: writeScenario,
  // A function that panics is one defect, whatever it is given.
  viewsFrom: (scenario, violation) =>
    violation.code === "function-panics" ? oneView([]) : syntheticViews(scenario, violation),
  placeOf: () => [],
  shrinking: SYNTHETIC_SHRINKING,
  mayBeSlow: false,
  focus: focusOn,
  // A run on the synthetic provider has no need to say, unless that was asked to break the contract.
  blame(defect, provider) {
    const { scenario } = defect.witness ?? {};
    if (scenario?.kind === "synthetic" && Object.values(scenario.schemas).some(({ fault }) => fault))
      return { blame: "provider" };
    return provider ? { provider: providerTitle(provider), blame: providerOf(defect) ? "provider" : "engine" } : {};
  },
};
