import { canJoin, joinScenarios } from "../../model/scenario/join.js";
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

/** A hit's scenario with the whole command line that it ran under, where others added to that. */
export function withFlaggedMates(hit: Failed, batch: readonly Scenario[]): Scenario | undefined {
  const [own, mates] = [withSteps(hit.scenario, hit.violation.step), matesOf(hit, batch).filter(addsFlags)];
  return own.kind === "synthetic" && mates.length > 0 ? joinScenarios(own, mates) : undefined;
}
