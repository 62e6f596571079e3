import { dropEdits, EXAMPLE_SHRINKING } from "../../generators/example/shrinking.js";
import { exampleTraits, tellingTraits } from "../../generators/example/traits.js";
import { describeExample } from "../../hcl/edit/steps.js";
import type { ExampleScenario } from "../../model/scenario/example.js";
import { isCrash, isHang } from "../../properties/no-crash.js";
import type { TargetKind } from "../target.js";
import { beyondItself } from "./read.js";

export const editedExample: TargetKind<ExampleScenario> = {
  describe: describeExample,
  viewsFrom: (scenario, violation) => ({
    each: [exampleTraits(scenario)],
    pooled: tellingTraits(scenario, isCrash(violation) && !isHang(violation)),
  }),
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
