import type { Defect } from "../model/findings/finding.js";
import type { Violation } from "../model/findings/violation.js";
import { noticeNames } from "../properties/all.js";
import { ofStoredScenario } from "../properties/judge.js";
import { targetKindOf } from "../targets/pick.js";
import type { CaseResult } from "../targets/run-cases.js";
import type { Target } from "../targets/target.js";
import { judgeAlone } from "../targets/target.js";
import { violationOf } from "../triage/signatures/signature.js";

/** How often a scenario runs before it counts as holding. One that is expected to fail may be flaky unnoticed. */
export const TRIES: { readonly flaky: number; readonly expected: number } = { flaky: 8, expected: 3 };

export interface StoredRun extends CaseResult {
  /** The defect's own violation, if it showed. */
  readonly violation?: Violation;
  /** Whether the scenario was accepted, or rightly refused by a validator, and broke no property but notices. */
  readonly holds: boolean;
}

/** Runs a defect's scenario until its violation shows, at most `tries` times. A defect may have no scenario. */
export async function runStored(
  target: Target,
  defect: Defect,
  tries: number,
  signal?: AbortSignal,
): Promise<StoredRun | undefined> {
  const { witness, signatures } = defect;
  if (!witness) return undefined;
  const { scenario } = witness;
  const ran = await judgeAlone(target, scenario, { signal });
  const isValidated = ran.rejection?.phase === "plan" && targetKindOf(scenario).isValidation(ran.rejection);
  const result = ofStoredScenario(isValidated ? { ...ran, rejection: undefined } : ran, [
    witness.violation,
    ...signatures,
  ]);
  const violation = violationOf(defect, result.violations);
  if (!violation && tries > 1) return runStored(target, defect, tries - 1, signal);
  const holds =
    !violation && !result.rejection && result.violations.every(({ property }) => noticeNames.includes(property));
  return { ...result, violation, holds };
}
