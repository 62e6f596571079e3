import { paragraphs } from "../hcl/syntax.js";
import type { Replayed } from "../model/findings/result.js";
import { DEVELOPMENT } from "../model/release.js";
import { uniqueBy } from "../support/records.js";
import { commandLine, indent, printable, table } from "./text.js";

const OUTCOMES: Readonly<Record<Replayed["outcome"], string>> = {
  violated: "fails",
  held: "does not fail",
  "fails-differently": "fails in another way",
  rejected: "refused by the engine",
  "no-scenario": "holds no scenario",
  "no-target": "can't run",
};

/** Whether a defect that the corpus expects on a release no longer shows there. */
export function isFixed({ outcome, recorded }: Replayed): boolean {
  return outcome === "held" && (recorded === "known" || recorded === "new");
}

/** How a replayed file fared, in a few words. */
export function describeOutcome(replayed: Replayed): string {
  return isFixed(replayed) ? "FIXED" : OUTCOMES[replayed.outcome];
}

export function explainOutcome(replayed: Replayed): string {
  return [describeOutcome(replayed), replayed.reason].filter(Boolean).join(": ");
}

export const UNDECIDED = "These showed neither their defect nor a fix:";

/** A line for each such file and engine. */
export function undecided(replayed: readonly Replayed[]): string[] {
  const open = replayed.filter(({ outcome }) => !["violated", "held", "no-scenario"].includes(outcome));
  return open.map((each) => `${each.id} on ${each.engine}: ${explainOutcome(each)}`);
}

/** The command that records a fix. `corpus` is as given to `--corpus`. */
export function commandToRecordFix({ id, engine, provider }: Replayed, corpus?: string): string {
  const release = provider
    ? ["--provider", provider.replace(`@${DEVELOPMENT}`, "@NEXT_VERSION")]
    : ["--engine", engine];
  return commandLine(["corpus", "fixed", id, ...release, ...(corpus ? ["--corpus", corpus] : [])]);
}

/** A row for each defect and a column for each engine, then how to record the fixes among them. */
export function renderMatrix(replayed: readonly Replayed[], corpus?: string): string[] {
  if (replayed.length === 0) return [];
  const engines = uniqueBy(replayed.map(({ engine }) => engine));
  const rows = uniqueBy(replayed.map(({ id }) => id)).map((id) => [
    id,
    // Two builds can print one version, and then share a column.
    ...engines.map((engine) => {
      const cell = replayed.filter((each) => each.id === id && each.engine === engine);
      return uniqueBy(cell.map(describeOutcome)).join(" / ") || "not run";
    }),
  ]);
  const commands = uniqueBy(replayed.filter(isFixed).map((each) => commandToRecordFix(each, corpus)));
  const open = undecided(replayed).map(printable);
  return paragraphs([
    table([["defect", ...engines], ...rows]),
    open.length > 0 ? [UNDECIDED, ...indent(open)] : [],
    commands.length > 0 ? ["Record each fix, so that a return counts as a regression:", ...indent(commands)] : [],
  ]);
}
