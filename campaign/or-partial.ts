import { concluded, INTERRUPTED, type Shortfall } from "../model/findings/decision.js";
import type { Result } from "../model/findings/result.js";
import type { CommonOptions } from "./options.js";

const FAILED: Shortfall = { level: "error", sentence: "The run failed before its end. Its log says why." };

/** The result after `work`. If that fails, what it had found goes to `onFailure` before the error goes up. */
export async function orPartial(
  { onFailure, signal }: CommonOptions,
  result: () => Result,
  work: () => Promise<void>,
): Promise<Result> {
  try {
    await work();
  } catch (error) {
    if (result().cases.checked > 0 || result().leftovers) onFailure?.(concluded(result(), [FAILED]));
    throw error;
  }
  const found = result();
  // Fuzzing may stop anywhere, but a replay or a check that stops has left out what it was given.
  const level = found.campaign ? "tolerated" : "error";
  return concluded(found, signal?.aborted ? [{ level, sentence: INTERRUPTED }] : []);
}
