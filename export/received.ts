import type { Violation } from "../model/findings/violation.js";
import type { StepTrace } from "../model/trace/trace.js";
import { kindOfSymptom } from "../properties/all.js";
import { uniqueBy } from "../support/records.js";

/** Begins each line in which `serve` tells of a call that is wrong. */
export const RECEIVED = "The provider received";

/** For a violation that only the provider can see, a sentence on each of a step's calls that has it. */
export function wrongCalls(violation: Violation, step: Pick<StepTrace, "calls" | "lostPrivateData">): string[] {
  return uniqueBy(kindOfSymptom(violation).wrongCalls?.(violation, step) ?? []).map((call) => `${RECEIVED} ${call}`);
}
