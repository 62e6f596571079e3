import { type Finding, isFailing, type Outcome, type Result } from "./result.js";

export const INTERRUPTED = "The run was interrupted.";
export const NOTHING_CHECKED = "Nothing was checked.";

/** Whether a result passes, and why not. The exit code, every report and the vitest tests all go by it. */
export interface Decision {
  readonly outcome: Outcome;
  /** The findings that fail it. */
  readonly failing: readonly Finding[];
  /** The gaps that keep it from passing, a sentence each. */
  readonly errors: readonly string[];
  /** What must be said, and does not keep it from passing. */
  readonly warnings: readonly string[];
}

/** Whether a change leaves every module as it was, so that there is nothing to check. */
export function isUntouched({ campaign, gaps = [] }: Pick<Result, "campaign" | "gaps">): boolean {
  return campaign?.changed !== undefined && campaign.checkedModules?.length === 0 && gaps.length === 0;
}

export function decide({ findings, notices, failsOn, cases, campaign, gaps = [], warnings = [] }: Result): Decision {
  // A file that is replayed by itself reports only its own violation, which may be a notice.
  const failing = {
    new: findings.filter(isFailing),
    any: findings.filter(({ status }) => status !== "inherited"),
    violated: [...findings, ...notices],
  }[failsOn ?? "new"];
  const isIdle = cases.checked === 0 && findings.length === 0 && !isUntouched({ campaign, gaps });
  const errors = [...gaps.filter((gap) => !warnings.includes(gap)), ...(isIdle ? [NOTHING_CHECKED] : [])];
  const outcome = failing.length > 0 ? "failed" : errors.length > 0 ? "incomplete" : "passed";
  return { outcome, failing, errors, warnings };
}

/**
 * A way in which a command did less than it was asked. An `error` is a gap that keeps the result from passing, a
 * `tolerated` gap does not, and a `warning` is no gap at all.
 */
export interface Shortfall {
  readonly level: "error" | "tolerated" | "warning";
  readonly sentence: string;
}

/** The result with these added to its `gaps` and `warnings`, and the `outcome` that it then has. */
export function concluded(result: Result, shortfalls: readonly Shortfall[]): Result {
  const allBut = (unwanted: Shortfall["level"], earlier: readonly string[] = []): string[] | undefined => {
    const added = shortfalls.filter(({ level }) => level !== unwanted).map(({ sentence }) => sentence);
    return earlier.length + added.length > 0 ? [...new Set([...earlier, ...added])] : undefined;
  };
  const whole = { ...result, gaps: allBut("warning", result.gaps), warnings: allBut("error", result.warnings) };
  return { ...whole, outcome: decide(whole).outcome };
}
