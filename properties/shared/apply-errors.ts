import type { Failure, StepTrace } from "../../model/trace/trace.js";

/** Where a diagnostic has the object or the line that it is about. */
const PLACE = /^ {2}(with \S.*,|on \S.* line \d+.*:)$/m;
/** These have a place, and no value that was unknown can bring them about. */
const ABOUT_THE_PLAN = /^Reference to undeclared|saved plan|plan variable/;
const OF_THE_MACHINE = /instantiate\s+provider|load\s+plugin\s+schemas|Failed to (save|persist) state/;

/**
 * Whether the engine itself fails to apply a plan that it has saved. An error with a place is a provider's, a
 * provisioner's or a condition's, or that of an expression whose unknowns are now known. One with none may still be a
 * provider's, if an operation was begun and not completed.
 */
export function isEngineError({ kind, phase, summary, detail }: Failure, { apply, module }: StepTrace): boolean {
  // A module's errors are traced to their source, and left to the properties of modules.
  if (kind !== "refusal" || phase !== "apply" || module || OF_THE_MACHINE.test(detail)) return false;
  if (PLACE.test(detail)) return ABOUT_THE_PLAN.test(summary);
  const progress = apply?.progress ?? [];
  return progress.filter(({ is }) => is === "begun").length <= progress.filter(({ is }) => is === "complete").length;
}
