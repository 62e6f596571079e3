import { dirname } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { decide, isUntouched, NOTHING_CHECKED } from "../model/findings/decision.js";
import { type Finding, isFailing, type Result } from "../model/findings/result.js";
import { uniqueBy } from "../support/records.js";
import { isLimit } from "./severity.js";
import { commandLine, counted, headlineOf, table } from "./text.js";

export const ACCEPTING = "A finding fails every run until it is accepted:";

/** Hand-written HCL is held against no corpus, so what it shows is neither new nor known. */
export function labelOf({ status, file, case: first, withheld }: Finding): string {
  return status === "new" && file === null && first === null && !withheld ? "fails" : status;
}

/** The first of `findings` with the same HCL, if that is another. All that `check` finds in a folder have the same. */
export function firstWithHclOf(finding: Finding, findings: readonly Finding[]): Finding | undefined {
  const first = finding.hcl && findings.find(({ hcl }) => isDeepStrictEqual(hcl, finding.hcl));
  return first === finding ? undefined : first;
}

/** A result in one sentence. */
export function verdict(result: Result): string {
  const { findings, notices, untriaged = [], replayed = [] } = result;
  const { outcome, errors, warnings } = decide(result);
  const having = (label: string): number => countOf(findings.filter((finding) => labelOf(finding) === label));
  const limits = countOf(findings.filter((finding) => finding.status === "known" && isLimit(finding)));
  const counts: [number, string][] = [
    [having("fails"), "finding"],
    [having("new"), "new finding"],
    [having("regression"), "regression"],
    [having("inherited"), "inherited finding"],
    [countOf(result.gone ?? []), "gone finding"],
    [having("known") - limits, "known finding"],
    [limits, "known limit"],
    [countOf(notices), "notice"],
    [countOf(replayed.filter(({ outcome }) => outcome === "fails-differently")), "other failure"],
    [countOf(replayed.filter(({ outcome }) => outcome === "no-target")), "skipped file"],
    [untriaged.length, "untriaged case"],
    [warnings.length, "warning"],
  ];
  const found = counts.filter(([count]) => count > 0).map(([count, noun]) => counted(count, noun));
  if (isUntouched(result)) return `No module with an input differs from ${result.campaign?.changed}.`;
  if (errors.includes(NOTHING_CHECKED)) return NOTHING_CHECKED;
  if (outcome === "incomplete") return `Incomplete: ${found.join(", ") || "no findings"}.`;
  if (found.length === 0) return "No findings.";
  return `${outcome === "passed" ? "Nothing new: " : ""}${found.join(", ")}.`;
}

/** A defect counts once, however many engines show it. */
function countOf(findings: readonly { readonly id: string }[]): number {
  return new Set(findings.map(({ id }) => id)).size;
}

/** None where the run treated no defect as known: its new findings may well be accepted ones. */
export function commandsToAccept(findings: readonly Finding[], { merged, replayed, corpus, fresh }: Result): string[] {
  if (fresh) return [];
  const accept = (...args: string[]): string =>
    commandLine(["corpus", "accept", ...args, ...(corpus ? ["--corpus", corpus] : [])]);
  const files = uniqueBy(findings.flatMap((one) => (one.status === "new" && one.file) || []));
  // A merged report has the files of all its findings in one folder. A regression needs its release named.
  if (merged && files.length > 1 && findings.every(({ status }) => status !== "regression"))
    return [accept(dirname(files[0] ?? ""))];
  const commands = findings.filter(isFailing).flatMap(({ id, file, engine, provider, blame }) => {
    if (file === null) return [];
    const release = blame === "provider" && provider ? ["--provider", provider] : ["--engine", engine];
    // What shards found, or a file that was replayed, may be in no corpus here yet, and `accept` takes it in from the file.
    return accept(merged || replayed ? file : id, ...release);
  });
  return uniqueBy(commands);
}

export const INHERITED = "Findings that the baseline has too";
export const GONE = "These were never accepted, and no longer show. Delete the file of each, or record its fix:";

export function renderGone({ gone = [] }: Result): string[] {
  return table(gone.map(({ id, engine, summary, file }) => [id, engine, headlineOf(summary), file ?? ""]));
}
