import { isPlaceTrait } from "../../features/named-traits.js";
import { stepDownFrom } from "../../generators/shrink/shrinking.js";
import type { Cure } from "../../model/findings/cure.js";
import { haveSameCure, withCure } from "../../model/findings/cure.js";
import type { Signature } from "../../model/findings/finding.js";
import type { Violation } from "../../model/findings/violation.js";
import { sameSymptom } from "../../model/findings/violation.js";
import { unlessEmpty } from "../../model/scenario/removal.js";
import type { Scenario } from "../../model/scenario/scenario.js";
import { withSteps } from "../../model/scenario/scenario.js";
import { mayShareCause } from "../../properties/all.js";
import { isCrash } from "../../properties/no-crash.js";
import { targetKindOf } from "../../targets/pick.js";
import type { CaseResult, JudgeOptions } from "../../targets/run-cases.js";
import type { Target } from "../../targets/target.js";
import { judgeAlone, objectionToTrying } from "../../targets/target.js";
import { isSamePlace, rootViolations, viewsOf } from "../signatures/signature.js";
import type { Hit, Minimum } from "./minimise.js";

// What the single edits to a shrunk hit show of its cause.

type Shrunk = Pick<Minimum, "scenario" | "violation" | "signature" | "isInherited"> & Pick<Hit, "result">;

/** The changes to a module's input by which, each alone, the violation goes, and what else goes by just those. */
export async function cureOfInput(
  target: Target,
  { scenario, violation, isInherited, result }: Shrunk,
  options: JudgeOptions,
): Promise<Pick<Minimum, "cure" | "others">> {
  const possible = (target.possibleCures?.(scenario, violation) ?? []).filter(
    (cure) => !target.objection(withCure(scenario, cure)),
  );

  const own = result ?? (await judgeAlone(target, scenario, options));
  const candidates = possible.map((cure) => withCure(scenario, cure));
  const foresees = (one: Scenario, sought: Violation): boolean => target.foresees?.(one, sought) ?? false;
  const cured =
    possible.length === 0 || foresees(scenario, violation) ? undefined : await target.judge(candidates, options);
  const cureFor = (sought: Violation): Cure => {
    const isGone = (candidate: Scenario, judged: CaseResult | undefined): boolean =>
      judged
        ? !judged.rejection && !judged.violations.some((one) => one.step <= sought.step && isSamePlace(one, sought))
        : foresees(scenario, sought) && !foresees(candidate, sought);
    // Of the changes to one variable, the first counts.
    return Object.fromEntries(
      possible
        .filter((_, at) => isGone(candidates[at] as Scenario, cured?.[at]))
        .toReversed()
        .flatMap(Object.entries),
    );
  };
  const cure = cureFor(violation);
  // What fails with any input has no cure to go by, but the arguments of one block are likely to fail for one reason.
  const hasSameCause = (other: Violation): boolean =>
    Object.keys({ ...cure, ...cureFor(other) }).length === 0
      ? other.resource === violation.resource && sameSymptom(other, violation)
      : haveSameCure(cureFor(other), cure);
  const others = rootViolations(own.violations).filter(
    (one) =>
      one.step === violation.step &&
      !isSamePlace(one, violation) &&
      mayShareCause(one, violation) &&
      (own.inherited?.includes(one) ?? false) === isInherited &&
      hasSameCause(one),
  );
  return { cure, others: unlessEmpty(others) };
}

/** The other ways in which a scenario fails, as it is and without each trait that its violation needs. */
export async function failuresNearby(
  target: Target,
  shrunk: Shrunk,
  options: JudgeOptions,
): Promise<Pick<Minimum, "nearby">> {
  // A real provider's batches are too slow for this, and its places tell as much.
  if (target.shrinkBudget || isCrash(shrunk.violation)) return {};
  const results = await target.judge(
    [shrunk.scenario, ...withoutEachTrait(shrunk, shrunk.signature, objectionToTrying(target))],
    options,
  );
  return { nearby: results.flatMap(({ scenario, violations }) => violations.flatMap((one) => viewsOf(scenario, one))) };
}

/**
 * For each trait that a defect needs, the scenario that lacks it and keeps the most of the others. One that lacks all that
 * another does, and more, could tell nothing new. Nor could the steps after the violation.
 */
export function withoutEachTrait(
  { scenario, violation }: Omit<Hit, "root">,
  { needs }: Signature,
  objection: Target["objection"],
): Scenario[] {
  if (needs.every(isPlaceTrait)) return [];
  const { shrinking } = targetKindOf(scenario);
  const isStepDown = stepDownFrom(scenario, shrinking, objection);
  const shortened = withSteps(scenario, violation.step);
  const start = isStepDown(shortened) ? shortened : scenario;
  const candidates = [start, ...shrinking.removals.flatMap((pass) => pass(start).map((edit) => edit(start)))]
    .map((candidate) => {
      const views = viewsOf(candidate, violation).map((view) => needs.filter((trait) => !view.needs.includes(trait)));
      return { candidate, lost: views.sort((a, b) => a.length - b.length)[0] ?? needs };
    })
    .filter(({ lost }) => lost.length > 0)
    .sort((a, b) => a.lost.length - b.lost.length);
  const chosen: typeof candidates = [];
  for (const one of candidates) {
    const isNeedless = chosen.some(({ lost }) => lost.every((trait) => one.lost.includes(trait)));
    const isNews = one.lost.some((trait) => !chosen.some(({ lost }) => lost.includes(trait)));
    if (isNews && !isNeedless && isStepDown(one.candidate)) chosen.push(one);
  }
  return chosen.map(({ candidate }) => candidate);
}
