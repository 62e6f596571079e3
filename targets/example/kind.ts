import { exampleTraits } from "../../features/example-traits.js";
import { oneView } from "../../features/traits.js";
import { dropEdits, EXAMPLE_SHRINKING } from "../../generators/example/shrinking.js";
import { describeExample } from "../../hcl/write/example.js";
import type { ExampleScenario } from "../../model/scenario/example.js";
import { isCrash, isHang } from "../../properties/no-crash.js";
import type { TargetKind } from "../target.js";

export const editedExample: TargetKind<ExampleScenario> = {
  describe: describeExample,
  // A panic is known by the function that panics, whichever edit leads there.
  viewsFrom: (scenario, violation) => oneView(isCrash(violation) && !isHang(violation) ? [] : exampleTraits(scenario)),
  placeOf: () => [],
  shrinking: EXAMPLE_SHRINKING,
  focus: () => dropEdits,
  mayBeSlow: false,
  blame: () => ({}),
  exportObstacle: (_, id) =>
    `${id} is hand-written HCL, for which no script is written. \`corpus show\` prints its steps, and \`replay --from\` runs it`,
};
