import type fc from "fast-check";
import { placeOfExpr } from "../../features/example-traits.js";
import { blocksOfStep, exprsOfStep } from "../../hcl/write/example.js";
import type { ExampleEdit, ExampleScenario, ExampleStep } from "../../model/scenario/example.js";
import { keepsValues, RESPELLINGS, SPOILINGS } from "../../model/scenario/example.js";
import { groupBy } from "../../support/records.js";
import { ScenarioArbitrary } from "../arbitrary.js";
import type { Random } from "../random.js";
import { EXAMPLE_SHRINKING } from "./shrinking.js";

/** A valid configuration to start from. */
export interface Example extends Pick<ExampleScenario, "name" | "steps"> {
  /** It has a provisioner, or the like. */
  readonly actsOnWorld: boolean;
}

const SWITCHES = [[], ["-destroy"], ["-destroy"], ["-refresh-only"], ["-refresh=false"]];

/** A few edits to an example. `canExclude` says whether the engine has `-exclude`. */
export function exampleScenarios(
  { name, steps, actsOnWorld }: Example,
  canExclude: boolean,
): fc.Arbitrary<ExampleScenario> {
  const make = (random: Random): ExampleScenario => {
    const edit = (): ExampleEdit[] => {
      // One step past the last is an edit to what has been applied.
      const step = random.between(0, steps.length);
      const written = steps[Math.min(step, steps.length - 1)] as ExampleStep;
      const blocks = blocksOfStep(written);
      return random.weighted<() => ExampleEdit[]>(
        [10, () => rewriting(random, written, step)],
        [5, () => [{ kind: "plan", step: step + random.between(0, 1), flags: flagsFor(random, written, canExclude) }]],
        [blocks.length > 0 && 1, () => [{ kind: "remove", step, at: random.pick(blocks).at }]],
        [1, () => [{ kind: "wrap", instances: random.between(0, 2) }]],
      )();
    };
    const edits = random
      .several(1, 3, edit)
      .flat()
      .filter((one) => !actsOnWorld || keepsValues({ edits: [one] }));
    return { kind: "example", name, steps, edits };
  };
  return new ScenarioArbitrary(new Map(), make, EXAMPLE_SHRINKING);
}

/** Each kind of place is as likely as any other, however many expressions the example has there. */
function rewriting(random: Random, written: ExampleStep, step: number): ExampleEdit[] {
  const places = [...groupBy(exprsOfStep(written), ({ at }) => placeOfExpr(at)).values()];
  if (places.length === 0) return [];
  const all = random.pick(places);
  const { at } = random.pick(random.chance(0.5) ? all.filter((one) => one.at.part === 0) : all);
  return [{ kind: "rewrite", step, at, as: random.pick(random.chance(0.6) ? RESPELLINGS : SPOILINGS) }];
}

function flagsFor(random: Random, written: ExampleStep, canExclude: boolean): string[] {
  const addresses = blocksOfStep(written).flatMap(({ at, block }) =>
    block.type === "resource" && !at.file.includes("/") ? at.block : [],
  );
  const switches: readonly string[] = random.pick(SWITCHES);
  if (addresses.length === 0 || random.chance(0.5)) return [...switches];
  return [
    ...switches,
    `-${random.weighted([3, "target"], [canExclude && 2, "exclude"], [switches.length === 0 && 3, "replace"])}=${random.pick(addresses)}`,
  ];
}
