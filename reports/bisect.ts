import type { Colors } from "picocolors/types.js";
import { paragraphs } from "../hcl/syntax.js";
import type { Bisection } from "../model/findings/bisection.js";
import { counted, indent, labelled, printable, table } from "./text.js";

const MAX_REASON_LENGTH = 200;

export function renderBisection(bisection: Bisection, colors: Colors): string[] {
  const { defect, releases, listingFailure, trials, unavailable, interrupted } = bisection;
  const rows = [...trials, ...unavailable.map((each) => ({ ...each, outcome: "not installed" }))]
    .sort((a, b) => releases.indexOf(a.release) - releases.indexOf(b.release))
    .map(({ release, outcome, reason = "" }) => [release, outcome, brief(reason)]);
  return paragraphs([
    labelled([
      ["defect", defect && `${defect.property}: ${defect.summary}`],
      ["releases", `${releases.length}, from ${releases[0]} to ${releases.at(-1)}`],
      ["", listingFailure && `some may be missing, because ${listingFailure}`],
    ]),
    [colors.bold(counted(trials.length, "trial")), ...indent(table(rows))],
    [...(interrupted ? ["Interrupted. Known so far:"] : []), ...conclusion(bisection)].map((line) =>
      colors.bold(printable(line)),
    ),
  ]);
}

function conclusion(bisection: Bisection): string[] {
  const { lastGood, firstBad, lastBad, firstFixed, trials, releases } = bisection;
  if (!firstBad || !lastBad) {
    const good = trials.filter(({ outcome }) => outcome === "good").length;
    if (good === 0) return ["No release could be tested."];
    return [`It never showed, on ${counted(good, "release")} tested.`];
  }
  const untested = (after: string | null, before: string | null, where: string): string[] => {
    const count = (before ? releases.indexOf(before) : releases.length) - (after ? releases.indexOf(after) : -1) - 1;
    return count > 0 ? [`  No verdict on ${counted(count, "release")} ${where}.`] : [];
  };
  return [
    lastGood
      ? `Last good: ${lastGood}. First bad: ${firstBad}.`
      : `Bad as far back as ${firstBad}: no older release was found good.`,
    ...untested(lastGood, firstBad, lastGood ? "between them" : "before it"),
    firstFixed ? `Last bad: ${lastBad}. Fixed in: ${firstFixed}.` : `Still bad on ${lastBad}.`,
    ...untested(lastBad, firstFixed, firstFixed ? "between them" : "after it"),
  ];
}

function brief(reason: string): string {
  const line = reason.replace(/\s+/g, " ");
  return line.length > MAX_REASON_LENGTH ? `${line.slice(0, MAX_REASON_LENGTH)}…` : line;
}
