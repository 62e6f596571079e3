import { join, relative } from "node:path";
import type { Finding, Result } from "../../model/findings/result.js";
import { isFailing } from "../../model/findings/result.js";
import { violationRows } from "../finding.js";
import { worstFirst } from "../severity.js";
import { labelled } from "../text.js";

/** A finding at a line of a module. */
export interface Located {
  readonly finding: Finding;
  /** Only what fails the run is an error. */
  readonly level: "error" | "warning" | "notice";
  /** From the working directory, with `/` between folders. */
  readonly path: string;
  readonly line: number;
  readonly message: string;
}

/** Each place of each finding and notice that has any, the worst first. */
export function locatedIn({ findings, notices, campaign }: Result): Located[] {
  return [...worstFirst(findings), ...notices].flatMap((finding) => {
    const level = notices.includes(finding) ? "notice" : isFailing(finding) ? "error" : "warning";
    const { violation, hcl = [], summary } = finding;
    const message = [
      summary,
      ...labelled([["input", hcl[violation?.step ?? 0]?.join("\n")], ...violationRows(violation).slice(1)]),
    ].join("\n");
    return (finding.places ?? []).map(({ file, line }) => ({
      finding,
      level,
      line,
      message,
      path: relative(".", join(finding.module ?? campaign?.module ?? ".", file)),
    }));
  });
}
