import type { Colors } from "picocolors/types.js";
import { paragraphs } from "../hcl/syntax.js";
import { type Finding, isFailing, type Result } from "../model/findings/result.js";
import { renderFinding, targetOf } from "./finding.js";
import { PAGE } from "./layout.js";
import { renderMatrix } from "./matrix.js";
import { renderSummary } from "./summary.js";
import { counted, indent, printable, table } from "./text.js";
import { ACCEPTING, commandsToAccept, labelOf, verdict } from "./verdict.js";

export interface TerminalOptions {
  readonly colors: Colors;
  /** Shows known findings and notices in full too. */
  readonly full?: boolean;
  /** As given to `--out`. */
  readonly out?: string;
}

export function renderResult(result: Result, { colors, full, out }: TerminalOptions): string[] {
  const failing = result.findings.filter(isFailing);
  const known = result.findings.filter(({ status }) => status === "known");
  const inFull = (finding: Finding, label: string): string[] => renderFinding(finding, label, result.version, colors);
  const section = (title: string, lines: readonly string[]): string[] =>
    lines.length === 0 ? [] : [colors.bold(title), ...indent(lines)];
  const quiet = full
    ? [...known.map((finding) => inFull(finding, "known")), ...result.notices.map((notice) => inFull(notice, "notice"))]
    : [section("Known", table(known.map(inBrief))), section("Notices", table(result.notices.map(inBrief)))];
  const last = verdict(result, full);
  const commands = commandsToAccept(failing, result);
  const advice = commands.length > 0 ? [ACCEPTING, ...indent(commands)] : [];
  return paragraphs([
    ...failing.map((finding) => inFull(finding, labelOf(finding))),
    ...quiet,
    section("Replayed", renderMatrix(result.replayed ?? [], result.corpus)),
    section("Summary", renderSummary(result)),
    section("Incomplete", (result.gaps ?? []).map(printable)),
    out === undefined ? [] : [printable(`Reports are in ${out}: open ${PAGE} there.`)],
    [colors.bold(failing.length > 0 ? colors.red(last) : last), ...advice],
  ]);
}

function inBrief(finding: Finding): string[] {
  const { id, hits, summary } = finding;
  return [id, targetOf(finding), counted(hits, "hit"), summary];
}
