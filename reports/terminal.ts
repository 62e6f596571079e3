import type { Colors } from "picocolors/types.js";
import { paragraphs } from "../hcl/syntax.js";
import { decide } from "../model/findings/decision.js";
import { type Finding, isFailing, type Result } from "../model/findings/result.js";
import { enginesAgree } from "../properties/engines-agree.js";
import { exampleOf, pointerToDetail, renderBrief, renderNext } from "./brief.js";
import { renderFinding, targetOf, violationRows } from "./finding.js";
import { renderMatrix } from "./matrix.js";
import { describeSeverity, worstFirst } from "./severity.js";
import { counted, indent, labelled, printable, table } from "./text.js";
import { LEFTOVERS, OPEN_CASES, REJECTIONS, renderLeftovers, renderOpenCases, renderRejections } from "./unchecked.js";
import {
  ACCEPTING,
  commandsToAccept,
  firstWithHclOf,
  GONE,
  INHERITED,
  labelOf,
  renderGone,
  verdict,
} from "./verdict.js";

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
  const { outcome, errors, warnings } = decide(result);
  const findings = worstFirst(result.findings);
  const failing = findings.filter(isFailing);
  const example = full || failing.length > 0 ? undefined : exampleOf(result);
  const known = findings.filter((finding) => !isFailing(finding) && (full || finding === example));
  // Differences are what a run with `--against` is for.
  const notices = result.notices.filter(({ property }) => full || property === enginesAgree.name);
  const shown = [...failing, ...known, ...notices];
  const inFull = (finding: Finding): string[] => {
    const label = notices.includes(finding) ? "notice" : labelOf(finding);
    const earlier = firstWithHclOf(finding, shown);
    const lines = renderFinding(earlier ? { ...finding, hcl: undefined } : finding, label, result.version, colors);
    return earlier ? [...lines, ...indent([printable(`Its HCL is above, under ${earlier.id}.`)])] : lines;
  };
  const section = (title: string, lines: readonly string[]): string[] =>
    lines.length === 0 ? [] : [colors.bold(title), ...indent(lines)];
  const last = verdict(result);
  const commands = commandsToAccept(failing, result);
  const advice = commands.length > 0 ? [ACCEPTING, ...indent(commands)] : [];
  return paragraphs([
    example ? [introduce(example)] : [],
    ...shown.map(inFull),
    section(INHERITED, full ? [] : table(findings.filter(({ status }) => status === "inherited").map(asRow))),
    section(GONE, renderGone(result)),
    section("Notices", noticesInBrief(result.notices.filter((notice) => !notices.includes(notice)))),
    section("Replayed", renderMatrix(result.replayed ?? [], result.corpus)),
    section(REJECTIONS, renderRejections(result, MOST_REASONS)),
    section(OPEN_CASES, renderOpenCases(result, MOST_OPEN_CASES)),
    section(LEFTOVERS, renderLeftovers(result)),
    section("Summary", [...renderBrief(result), ...(full && !out ? [] : [printable(pointerToDetail(out))])]),
    section("Fuzz next", outcome === "passed" ? renderNext(result) : []),
    section("Warnings", warnings.map(printable)),
    section("Incomplete", errors.map(printable)),
    [colors.bold(outcome === "passed" ? last : colors.red(last)), ...advice],
  ]);
}

function introduce({ severity }: Finding): string {
  return `One of the known defects that this run met${severity ? `. It ${describeSeverity(severity)}` : ""}:`;
}

/** A module's notice is advice, which is of no use without its place. */
function noticesInBrief(notices: readonly Finding[]): string[] {
  return table(notices.map(asRow)).flatMap((line, index) => {
    const { violation, reproduce } = notices[index] as Finding;
    const rows = reproduce.includes("--module") ? violationRows(violation).slice(0, 2) : [];
    return [line, ...(rows.length > 0 ? indent(labelled(rows)) : [])];
  });
}

function asRow(finding: Finding): string[] {
  const { id, hits, summary } = finding;
  return [id, targetOf(finding), counted(hits, "hit"), summary];
}
