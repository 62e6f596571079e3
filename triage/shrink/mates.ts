import { editsOf } from "../../model/scenario/example.js";
import { canJoin } from "../../model/scenario/join.js";
import type { Scenario, SyntheticScenario } from "../../model/scenario/scenario.js";
import { withSteps } from "../../model/scenario/scenario.js";
import type { Hit } from "./minimise.js";

type Failed = Pick<Hit, "scenario" | "violation">;

/** The scenarios of a batch that share each of a hit's commands. */
export function matesOf({ scenario, violation }: Failed, batch: readonly Scenario[]): SyntheticScenario[] {
  const own = withSteps(scenario, violation.step);
  return batch.filter(
    (one): one is SyntheticScenario => own.kind === "synthetic" && one !== scenario && canJoin(own, one),
  );
}

/** Little but the command line is shared in a batch, so those that add to it are the likeliest to matter. */
export function addsFlags({ steps }: SyntheticScenario): boolean {
  return steps.some(({ resources }) => resources.some(({ replace, chosen }) => replace || chosen));
}

/** The traits that the others of a hit's batch gave it, by what they added to the command line of its step. */
export function lentTraits({ scenario, violation }: Failed, batch: readonly Scenario[]): string[] {
  const at = violation.step;
  const isReplacing = (mate: Scenario): boolean => {
    if (mate.kind === "example" && scenario.kind === "example")
      return editsOf(mate, "plan").some(
        ({ step, flags }) => step === at && flags.some((one) => /^-replace=/.test(one)),
      );
    if (mate.kind !== "synthetic" || scenario.kind !== "synthetic") return false;
    const step = mate.steps[at];
    return step?.mode === scenario.steps[at]?.mode && Boolean(step?.resources.some(({ replace }) => replace));
  };
  return batch.some((one) => one !== scenario && isReplacing(one)) ? ["replace-option"] : [];
}
