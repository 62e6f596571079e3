import { isFailing, type Result } from "../model/findings/result.js";

export const EXIT = { clean: 0, found: 1, usage: 2, broken: 3, untestable: 125 } as const;

/** What makes a command fail: something new, any finding at all, or the violation of the file that was replayed. */
export type FailsOn = "new" | "any" | "violated";

export function exitCodeOf(result: Result, failsOn: FailsOn): number {
  if (hasFailed(result, failsOn)) return EXIT.found;
  if (result.merged && result.gaps?.length) return EXIT.broken;
  return result.cases.checked === 0 && result.findings.length === 0 ? EXIT.broken : EXIT.clean;
}

/** `git bisect run` takes every code from 1 to 127 for a bad commit, but for the one that makes it skip. */
export function forGitBisect(code: number): number {
  return code === EXIT.usage || code === EXIT.broken ? EXIT.untestable : code;
}

/** Whether a replayed file's defect may be there unseen. */
export function isInconclusive({ replayed = [] }: Result): boolean {
  return replayed.some(({ outcome }) => outcome === "rejected" || outcome === "fails-differently");
}

function hasFailed({ findings, replayed = [] }: Result, failsOn: FailsOn): boolean {
  switch (failsOn) {
    case "new":
      return findings.some(isFailing);
    case "any":
      return findings.length > 0;
    case "violated":
      return replayed.some(({ outcome }) => outcome === "violated");
  }
}
