import { paragraphs } from "../hcl/syntax.js";
import { decide } from "../model/findings/decision.js";
import { type Finding, isFailing, type Result } from "../model/findings/result.js";
import { uniqueBy } from "../support/records.js";
import { describeChange } from "./change.js";
import { commandToReproduce, describePlaces, factsOf, targetOf, violationRows } from "./finding.js";
import { draftOf, PAGE } from "./layout.js";
import { code, fenced, plain } from "./markdown-text.js";
import { commandToRecordFix, isFixed, UNDECIDED, undecided } from "./matrix.js";
import { describeSeverity, isLimit, issueUrl, worstFirst } from "./severity.js";
import { renderSummary } from "./summary.js";
import { counted, labelled } from "./text.js";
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
import { privacyAdvice } from "./withhold.js";

/** GitHub drops a job summary of more than 1 MiB. This leaves room for the line that says what is left out. */
const MAX_BYTES = 1_000_000;
const MOST_LISTED = 50;

/** For a job summary: what is new in full, and the rest folded away. */
export function renderMarkdown(result: Result): string {
  const { findings, notices, replayed = [], corpus } = result;
  const { errors, warnings } = decide(result);
  const failing = worstFirst(findings.filter(isFailing));
  const known = worstFirst(findings.filter(({ status }) => status === "known"));
  const fixes = uniqueBy(replayed.filter(isFixed).map((each) => commandToRecordFix(each, corpus)));
  const sections = [
    [`## planfuzz: ${verdict(result)}`],
    describeChange(result).map((sentence) => `- ${plain(sentence)}`),
    [...errors, ...warnings].map((sentence) => `> - ${plain(sentence)}`),
    result.leftovers ? paragraphs([[`### ${LEFTOVERS}`], asText(renderLeftovers(result))]) : [],
    tableOf(failing),
    ...failing.map((finding) => inFull(finding, result, firstWithHclOf(finding, failing))),
    commands(ACCEPTING, commandsToAccept(failing, result)),
    commands("These no longer show. Record each fix, so that a return counts as a regression:", fixes),
    listed(GONE, renderGone(result)),
    listed(UNDECIDED, undecided(replayed)),
    folded(OPEN_CASES, asText(renderOpenCases(result, MOST_LISTED))),
    folded(REJECTIONS, asText(renderRejections(result, MOST_LISTED))),
    folded(INHERITED, tableOf(worstFirst(findings.filter(({ status }) => status === "inherited")))),
    folded("Known findings", tableOf(known.filter((finding) => !isLimit(finding)))),
    folded("Known limits, which are no defects", tableOf(known.filter(isLimit))),
    folded("Notices", tableOf(notices, "notice")),
    folded(`${counted(result.cases.checked, "case")} checked`, fenced("text", renderSummary(result).join("\n"))),
  ];
  return fitted(sections.filter((lines) => lines.length > 0).map((lines) => `${lines.join("\n")}\n\n`));
}

/** Leaves out whole sections, so that no fence or fold stays open. */
function fitted(sections: readonly string[]): string {
  let room = MAX_BYTES;
  const kept = sections.filter((section) => {
    const fits = Buffer.byteLength(section) <= room;
    if (fits) room -= Buffer.byteLength(section);
    return fits;
  });
  const left = sections.length - kept.length;
  return `${kept.join("")}${left > 0 ? `${counted(left, "section")} did not fit here. ` : ""}${code(PAGE)} has the full report.\n`;
}

function tableOf(findings: readonly Finding[], label?: string): string[] {
  const rows = findings.map((finding) => [
    ...[label ?? labelOf(finding), finding.severity ?? "", finding.id, targetOf(finding), `${finding.hits}`].map(plain),
    [plain(finding.summary), ...linksOf(finding)].join(" "),
  ]);
  const head = [
    ["status", "severity", "finding", "on", "hits", "what goes wrong"],
    ["---", "---", "---", "---", "--:", "---"],
  ];
  return rows.length === 0 ? [] : [...head, ...rows].map((cells) => `| ${cells.join(" | ")} |`);
}

function linksOf({ upstream = [] }: Finding): string[] {
  return upstream.map((issue) => `[${plain(issue)}](${issueUrl(issue)})`);
}

/** `earlier` is a finding above with the same HCL. */
function inFull(finding: Finding, { version }: Result, earlier: Finding | undefined): string[] {
  const { summary, severity, hcl = [] } = finding;
  const links = linksOf(finding);
  const steps = hcl.map((lines, index) => fenced("hcl", [`# step ${index + 1}`, ...lines].join("\n")));
  const details = labelled([
    ...violationRows(finding.violation),
    ["also at", describePlaces(finding.places?.slice(1))],
    ["note", finding.note],
    ["file", finding.file],
    ["draft", draftOf(finding)],
  ]);
  const reproduce = commandToReproduce(finding, version);
  return paragraphs([
    [`### ${labelOf(finding).toUpperCase()} ${code(finding.id)}`],
    [plain(summary)],
    severity ? [`It ${describeSeverity(severity)}.`] : [],
    links.length > 0 ? [`Upstream: ${links.join(", ")}`] : [],
    [factsOf(finding).map(code).join(" ")],
    privacyAdvice(finding).map((sentence) => `> ${sentence}`),
    ...(earlier ? [[`Its HCL is that of ${code(earlier.id)}.`]] : steps),
    details.length > 0 ? fenced("text", details.join("\n")) : [],
    reproduce ? fenced("shell", reproduce) : [],
  ]);
}

function commands(lead: string, lines: readonly string[]): string[] {
  return lines.length === 0 ? [] : paragraphs([[lead], fenced("shell", lines.join("\n"))]);
}

function asText(lines: readonly string[]): string[] {
  return lines.length === 0 ? [] : fenced("text", lines.join("\n"));
}

function listed(lead: string, items: readonly string[]): string[] {
  return items.length === 0 ? [] : paragraphs([[lead], items.map((item) => `- ${plain(item)}`)]);
}

function folded(title: string, lines: readonly string[]): string[] {
  return lines.length === 0 ? [] : paragraphs([[`<details><summary>${title}</summary>`], lines, ["</details>"]]);
}
