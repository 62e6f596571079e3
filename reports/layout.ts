import { type Finding, isFailing } from "../model/findings/result.js";

// The names of the files in an `--out` folder, by which the reports refer to each other.

export const RESULT = "result.json";
export const JUNIT = "junit.xml";
export const SUMMARY = "summary.md";
export const PAGE = "report.html";
export const COPIES = "corpus";
export const DRAFTS = "drafts";

/** Where the folder has a copy of the finding's corpus file, if it has one. */
export function copyOf(finding: Finding): string | undefined {
  return isFailing(finding) && finding.file !== null ? `${COPIES}/${finding.id}.json` : undefined;
}

/** Where the folder has an issue draft for the finding, if it has one. */
export function draftOf(finding: Finding): string | undefined {
  const name = [finding.id, finding.engine, finding.provider].filter(Boolean).join("-");
  return isFailing(finding) && !finding.withheld ? `${DRAFTS}/${name.replace(/[^\w.]+/g, "-")}.md` : undefined;
}

export const SARIF = "planfuzz.sarif";
