import { decide } from "../model/findings/decision.js";
import type { Outcome, Result } from "../model/findings/result.js";

export const EXIT = { clean: 0, found: 1, usage: 2, broken: 3, untestable: 125 } as const;

const CODES: Readonly<Record<Outcome, number>> = { passed: EXIT.clean, failed: EXIT.found, incomplete: EXIT.broken };

export function exitCodeOf(result: Result): number {
  return CODES[decide(result).outcome];
}

/** `git bisect run` takes every code from 1 to 127 for a bad commit, but for the one that makes it skip. */
export function forGitBisect(code: number): number {
  return code === EXIT.usage || code === EXIT.broken ? EXIT.untestable : code;
}

/** Whether a replayed file's defect may be there unseen. */
export function isInconclusive({ replayed = [] }: Result): boolean {
  return replayed.some(({ outcome }) => outcome === "rejected" || outcome === "fails-differently");
}
