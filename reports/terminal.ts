import type { Colors } from "picocolors/types.js";
import { paragraphs } from "../hcl/syntax.js";
import { decide } from "../model/findings/decision.js";
import { type Finding, isFailing, type Result } from "../model/findings/result.js";
import { renderFinding, targetOf, violationRows } from "./finding.js";
import { PAGE } from "./layout.js";
import { renderMatrix } from "./matrix.js";
import { renderSummary } from "./summary.js";
import { counted, indent, labelled, printable, table } from "./text.js";
import { OPEN_CASES, REJECTIONS, renderOpenCases, renderRejections } from "./unchecked.js";
import { ACCEPTING, commandsToAccept, labelOf, verdict } from "./verdict.js";

const MOST_REASONS = 5;
const MOST_OPEN_CASES = 20;

export interface TerminalOptions {
  readonly colors: Colors;
  /** Shows known findings and notices in full too. */
  readonly full?: boolean;
  /** The folder that the reports have been written to. */
  readonly out?: string;
}

export function renderResult(result: Result, { colors, full, out }: TerminalOptions): string[] {
  const failing = result.findings.filter(isFailing);
  const known = result.findings.filter(({ status }) => status === "known");
  const inFull = (finding: Finding, label: string): string[] => renderFinding(finding, label, result.version, colors);
  const section = (title: string, lines: readonly string[]): string[] =>
    lines.length === 0 ? [] : [colors.bold(title), ...indent(lines)];
  // These are what a run with `--against` is for.
  const differences = result.notices.filter(({ property }) => property === "engines-agree");
  const quiet = full
    ? [...known.map((finding) => inFull(finding, "known")), ...result.notices.map((notice) => inFull(notice, "notice"))]
    : [
        section("Known", table(known.map(inBrief))),
        section("Notices", noticesInBrief(result.notices.filter((notice) => !differences.includes(notice)))),
        ...differences.map((notice) => inFull(notice, "notice")),
      ];
  const { outcome, errors, warnings } = decide(result);
  const last = verdict(result);
  const commands = commandsToAccept(failing, result);
  const advice = commands.length > 0 ? [ACCEPTING, ...indent(commands)] : [];
  return paragraphs([
    ...failing.map((finding) => inFull(finding, labelOf(finding))),
    ...quiet,
    section("Replayed", renderMatrix(result.replayed ?? [], result.corpus)),
    section(REJECTIONS, renderRejections(result, MOST_REASONS)),
    section(OPEN_CASES, renderOpenCases(result, MOST_OPEN_CASES)),
    section("Summary", renderSummary(result)),
    section("Warnings", warnings.map(printable)),
    section("Incomplete", errors.map(printable)),
    out === undefined ? [] : [printable(`Reports are in ${out}: open ${PAGE} there.`)],
    [colors.bold(outcome === "passed" ? last : colors.red(last)), ...advice],
  ]);
}

/** A module's notice is advice, which is of no use without its place. */
function noticesInBrief(notices: readonly Finding[]): string[] {
  return table(notices.map(inBrief)).flatMap((line, index) => {
    const { violation, reproduce } = notices[index] as Finding;
    const rows = reproduce.includes("--module") ? violationRows(violation).slice(0, 2) : [];
    return [line, ...(rows.length > 0 ? indent(labelled(rows)) : [])];
  });
}

function inBrief(finding: Finding): string[] {
  const { id, hits, summary } = finding;
  return [id, targetOf(finding), counted(hits, "hit"), summary];
}
