import { dropEdits, EXAMPLE_SHRINKING } from "../../generators/example/shrinking.js";
import { causesIn, exampleTraits } from "../../generators/example/traits.js";
import { describeExample } from "../../hcl/edit/steps.js";
import type { ExampleScenario } from "../../model/scenario/example.js";
import { isCrash, isHang } from "../../properties/no-crash.js";
import type { TargetKind } from "../target.js";
import { beyondItself } from "./read.js";

export const editedExample: TargetKind<ExampleScenario> = {
  describe: describeExample,
  viewsFrom: (scenario, violation) => {
    const all = exampleTraits(scenario);
    // The function that panics says where, so a panic needs only what was done to the example.
    return { each: [all], pooled: isCrash(violation) && !isHang(violation) ? causesIn(scenario) : all };
  },
  placeOf: () => [],
  shrinking: EXAMPLE_SHRINKING,
  focus: () => dropEdits,
  mayBeSlow: false,
  blame: () => ({}),
  exportObstacle: (scenario, id) => {
    const why = beyondItself(scenario);
    return why && `${id} ${why}, so no script is written for it`;
  },
};
