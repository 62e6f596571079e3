import type { Colors } from "picocolors/types.js";
import { paragraphs } from "../hcl/syntax.js";
import { uniqueBy } from "../model/records.js";
import type { Finding, Result } from "../model/result.js";
import { renderFinding } from "./finding.js";
import { renderMatrix } from "./matrix.js";
import { renderSummary } from "./summary.js";
import { commandLine, counted, indent, table } from "./text.js";

export interface TerminalOptions {
  readonly colors: Colors;
  /** Shows known findings and notices in full too. */
  readonly full?: boolean;
  /** As given to `--corpus`, for the commands that the report suggests. */
  readonly corpus?: string;
  /** Whether the run treated no defect as known, in which case a new finding may well be an accepted one. */
  readonly fresh?: boolean;
}

export function renderResult(result: Result, { colors, full, corpus, fresh }: TerminalOptions): string[] {
  const failing = result.findings.filter(({ status }) => status !== "known");
  const known = result.findings.filter(({ status }) => status === "known");
  const inFull = (finding: Finding, label: string): string[] => renderFinding(finding, label, result.version, colors);
  const section = (title: string, lines: readonly string[]): string[] =>
    lines.length === 0 ? [] : [colors.bold(title), ...indent(lines)];
  const quiet = full
    ? [...known.map((finding) => inFull(finding, "known")), ...result.notices.map((notice) => inFull(notice, "notice"))]
    : [section("Known", table(known.map(inBrief))), section("Notices", table(result.notices.map(inBrief)))];
  const last = verdict(result, full);
  return paragraphs([
    ...failing.map((finding) =>
      inFull(finding, finding.file === null && finding.case === null ? "fails" : finding.status),
    ),
    ...quiet,
    section("Replayed", renderMatrix(result.replayed ?? [], corpus)),
    section("Summary", renderSummary(result)),
    [colors.bold(failing.length > 0 ? colors.red(last) : last), ...(fresh ? [] : advice(failing, corpus))],
  ]);
}

function inBrief({ id, engine, hits, summary }: Finding): string[] {
  return [id, engine, counted(hits, "hit"), summary];
}

function verdict({ findings, notices, cases }: Result, full?: boolean): string {
  const having = (wanted: Finding["status"]): number => findings.filter(({ status }) => status === wanted).length;
  const counts: [number, string][] = [
    [having("new"), "new finding"],
    [having("regression"), "regression"],
    [having("known"), "known finding"],
    [notices.length, "notice"],
  ];
  const found = counts.filter(([count]) => count > 0).map(([count, noun]) => counted(count, noun));
  if (findings.length === 0 && cases.checked === 0) return "Nothing was checked.";
  if (found.length === 0) return "No findings.";
  return `${!full && having("known") === findings.length ? "Nothing new: " : ""}${found.join(", ")}.`;
}

function advice(failing: readonly Finding[], corpus: string | undefined): string[] {
  const commands = failing
    .filter(({ file }) => file !== null)
    .map(({ id, engine }) =>
      commandLine([
        "corpus",
        "accept",
        id,
        "--engine",
        engine,
        ...(corpus ? ["--corpus", corpus] : []),
        "--note",
        "why",
      ]),
    );
  return commands.length === 0
    ? []
    : ["A finding fails every run until it is accepted:", ...indent(uniqueBy(commands))];
}
