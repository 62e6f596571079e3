import type { Result } from "../model/findings/result.js";
import type { CommonOptions } from "./options.js";

/** The result after `work`. If that fails, what it had found goes to `onFailure` before the error goes up. */
export async function orPartial(
  { onFailure }: CommonOptions,
  result: () => Result,
  work: () => Promise<void>,
): Promise<Result> {
  try {
    await work();
  } catch (error) {
    if (result().cases.checked > 0) onFailure?.(result());
    throw error;
  }
  return result();
}
