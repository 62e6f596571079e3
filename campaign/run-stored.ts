import type { Defect, Signature } from "../model/findings/finding.js";
import type { Violation } from "../model/findings/violation.js";
import { ownRefusal } from "../model/trace/trace.js";
import { noticeNames } from "../properties/all.js";
import { ofStoredScenario } from "../properties/judge.js";
import { upgradeIsQuiet } from "../properties/upgrade/upgrade-is-quiet.js";
import { targetKindOf } from "../targets/pick.js";
import type { CaseResult } from "../targets/run-cases.js";
import { judgeAlone, type Target } from "../targets/target.js";
import { rootViolations, viewsOf, violationOf } from "../triage/signatures/signature.js";

/** How often a scenario runs before it counts as holding. One that is expected to fail may be flaky unnoticed. */
export const TRIES: { readonly flaky: number; readonly expected: number } = { flaky: 8, expected: 3 };

const NO_UPGRADE = ownRefusal(
  "no upgrade was planned",
  "No upgrade was planned: one of the versions refuses this input.",
);

export interface StoredRun extends CaseResult {
  /** The defect's own violation, if it showed. */
  readonly violation?: Violation;
  /** What went wrong instead, if anything did that may be the defect in another form, or may hide it. */
  readonly other?: Violation;
}

export interface StoredRunOptions {
  /** How often the scenario runs at most, until its violation shows. */
  readonly tries: number;
  /** Whether a known defect explains a hit. */
  isKnown(view: Signature): boolean;
  readonly signal?: AbortSignal;
}

/** Runs a defect's scenario, if it has one. */
export async function runStored(
  target: Target,
  defect: Defect,
  options: StoredRunOptions,
): Promise<StoredRun | undefined> {
  const { witness, signatures } = defect;
  const { tries, isKnown, signal } = options;
  if (!witness) return undefined;
  const { scenario } = witness;
  const judged = await judgeAlone(target, scenario, { signal });
  const isUnjudged = defect.property === upgradeIsQuiet.name && !judged.applied.includes(defect.property);
  const ran = isUnjudged ? { ...judged, rejection: judged.rejection ?? NO_UPGRADE } : judged;
  const isValidated = ran.rejection?.phase === "plan" && targetKindOf(scenario).isValidation?.(ran.rejection);
  const result = ofStoredScenario(isValidated ? { ...ran, rejection: undefined } : ran, [
    witness.violation,
    ...signatures,
  ]);
  const violation = violationOf(defect, result.violations);
  if (!violation && tries > 1) return runStored(target, defect, { ...options, tries: tries - 1 });
  const isAside = (one: Violation): boolean =>
    noticeNames.includes(one.property) || (result.ranToEnd && viewsOf(scenario, one).some(isKnown));
  return { ...result, violation, other: rootViolations(result.violations).find((one) => !isAside(one)) };
}
