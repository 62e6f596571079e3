import type { Shortfall } from "../model/findings/decision.js";
import type { Leftover, Replayed, Result } from "../model/findings/result.js";
import { explainOutcome } from "../reports/matrix.js";
import { caseList, counted } from "../reports/text.js";

// The limits past which a command has not checked enough to pass. docs/cli.md states them.

/** A run may leave one hit open for this many checked cases, or a part of that. */
const CASES_PER_OPEN_HIT = 50;
/** Only the last moments of a run leave hits untriaged, so a long one has no need of more. */
const MOST_UNTRIAGED = 20;
const REJECTED_SHARE = { warning: 0.2, error: 0.5 };

type Counts = Pick<Result, "untriaged" | "unconfirmed"> & { readonly cases: Omit<Result["cases"], "reasons"> };

/** What the counts of generated cases say of a run on `engine`. */
export function shortfallsOfCases(engine: string, { cases, untriaged = [], unconfirmed = [] }: Counts): Shortfall[] {
  const { checked, rejected } = cases;
  const allowed = Math.ceil((checked - 1) / CASES_PER_OPEN_HIT);
  const shortfalls: Shortfall[] = [];
  if (untriaged.length > 0) {
    shortfalls.push({
      level: untriaged.length > Math.min(allowed, MOST_UNTRIAGED) ? "error" : "tolerated",
      sentence:
        `${untriaged.length} of ${counted(checked, "checked case")} on ${engine} broke a property, and the run ` +
        `ended too soon to tell whether that is new: case ${caseList(untriaged)}.`,
    });
  }
  if (unconfirmed.length > 0) {
    shortfalls.push({
      level: unconfirmed.length > allowed ? "error" : "warning",
      sentence:
        `${unconfirmed.length} of ${counted(checked, "checked case")} on ${engine} broke a property once, ` +
        `and not when run again: case ${caseList(unconfirmed)}.`,
    });
  }
  const share = rejected / (checked + rejected);
  if (share > REJECTED_SHARE.warning) {
    shortfalls.push({
      level: share > REJECTED_SHARE.error ? "error" : "warning",
      sentence: `${rejected} of ${counted(checked + rejected, "case")} on ${engine} ${rejected === 1 ? "was" : "were"} rejected as invalid input, and so not checked.`,
    });
  }
  return shortfalls;
}

/**
 * A replayed file that showed neither its defect nor a fix. `needsAnswer` holds for one that was named by itself,
 * for a finding that nobody has accepted, and for a fixed one that fails in a new way. The reports list the others,
 * which may be for another machine or release.
 */
export function shortfallsOfFile(replayed: Replayed, needsAnswer: boolean): Shortfall[] {
  const { id, engine, outcome } = replayed;
  if (!needsAnswer || outcome === "violated" || outcome === "held") return [];
  return [{ level: "error", sentence: `${id} is not shown to be fixed on ${engine} (${explainOutcome(replayed)}).` }];
}

/** An upgrade is judged only for an input that both versions accept. The others count as rejected ones do. */
export function shortfallsOfUpgrades(
  engine: string,
  { tried, judged }: { readonly tried: number; readonly judged: number },
): Shortfall[] {
  if (judged === 0) return [{ level: "error", sentence: `No case on ${engine} got as far as upgrade-is-quiet.` }];
  const share = 1 - judged / tried;
  if (share <= REJECTED_SHARE.warning) return [];
  return [
    {
      level: share > REJECTED_SHARE.error ? "error" : "warning",
      sentence: `Only ${judged} of ${counted(tried, "upgrade")} on ${engine} could be judged: one of the versions failed on the other inputs.`,
    },
  ];
}

/** An object whose state is kept is known to be there. Any other may never have been made. */
export function shortfallsOfLeftovers(leftovers: readonly Leftover[]): Shortfall[] {
  const kept = leftovers.filter(({ state }) => state).length;
  const others = leftovers.length - kept;
  return [
    ...(kept > 0
      ? [{ level: "error", sentence: `${counted(kept, "real object")} could not be destroyed.` } as const]
      : []),
    ...(others > 0 ? [{ level: "warning", sentence: `${counted(others, "real object")} may remain.` } as const] : []),
  ];
}
