import type { Signature } from "../../model/findings/finding.js";
import { canJoin } from "../../model/scenario/join.js";
import type { Scenario, Step, SyntheticScenario } from "../../model/scenario/scenario.js";
import { withSteps } from "../../model/scenario/scenario.js";
import { viewsOf } from "../signatures/signature.js";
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

/** The views of a hit, with what the others of its batch added to the command line of its step. */
export function viewsInBatch({ scenario, violation }: Failed, batch: readonly Scenario[]): Signature[] {
  const stepOf = (one: Scenario): Step | undefined =>
    one.kind === "synthetic" ? one.steps[violation.step] : undefined;
  const isReplacing = batch
    .map(stepOf)
    .some((step) => step?.mode === stepOf(scenario)?.mode && step?.resources.some(({ replace }) => replace));
  return viewsOf(scenario, violation).map((view) =>
    isReplacing ? { ...view, needs: [...view.needs, "replace-option"] } : view,
  );
}
