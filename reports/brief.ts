import type { Finding, Result } from "../model/findings/result.js";
import { groupBy, uniqueBy } from "../support/records.js";
import { PAGE } from "./layout.js";
import { isLimit, worstFirst } from "./severity.js";
import { fill, runRows } from "./summary.js";
import { commandLine, counted, duration, labelled, percent, type Row } from "./text.js";
import { privacyAdvice } from "./withhold.js";

// What the terminal says of a result as a whole. The counts behind it are in the HTML report and in `--json`.

const OUT = "planfuzz-report";

/** What was tried, what could not be judged, and what was found. */
export function renderBrief(result: Result): string[] {
  const { cases, seconds, engines, seed, coverage, findings } = result;
  const traits = Object.keys(coverage.features).length;
  const judging = Object.keys(coverage.properties).filter((name) => coverage.properties[name]);
  const tried = [
    `${counted(cases.checked, "case")} in ${duration(seconds)} on ${engines.join(", ")}`,
    ...(coverage.expressions ? [`with ${counted(coverage.expressions.judged, "expression")}`] : []),
    ...(seed === null ? [] : [`from seed ${seed}`]),
  ];
  // A few hand-written steps or stored files leave most properties with nothing to check, so those that had are named.
  const against = result.campaign
    ? `${judging.length} ${judging.length === 1 ? "property" : "properties"}, on inputs with ${counted(traits, "different trait")}`
    : fill(judging.sort());
  // Open cases have a section of their own.
  const open = result.openCases ? ["not alone", "cut short"] : [];
  const said = ["date", "flags", "engines", "seed", "checked", ...open, ...(cases.rejected === 0 ? ["rejected"] : [])];
  return labelled([
    ["tried", tried.join(", ")],
    ["checked", judging.length > 0 ? against : undefined],
    ...runRows(result).filter(([label]) => !said.includes(label)),
    ["not judged", notJudged(result)],
    ["known", bySeverity(findings.filter(({ status }) => status === "known"))],
  ]);
}

function notJudged({ coverage: { oracle, exemptions = {} }, campaign }: Result): string {
  const exempt = Object.keys(exemptions).filter((name) => exemptions[name]);
  const parts = [
    oracle.unspecified > 0 &&
      `${percent(oracle.unspecified, oracle.steps)} of ${counted(oracle.steps, "step")}, where the documentation is silent`,
    exempt.length > 0 && `what is exempt by ${campaign ? counted(exempt.length, "rule") : exempt.sort().join(", ")}`,
  ];
  return parts.filter(Boolean).join("; ");
}

/** As `3 defects (blocks 1, misleads 2), 1 limit`. */
function bySeverity(known: readonly Finding[]): string {
  const distinct = uniqueBy(worstFirst(known), ({ id }) => id);
  const defects = distinct.filter((finding) => !isLimit(finding));
  const limits = distinct.length - defects.length;
  const groups = [...groupBy(defects, ({ severity }) => severity ?? "not rated")];
  const isRated = defects.some(({ severity }) => severity);
  const shares = isRated ? ` (${groups.map(([severity, some]) => `${severity}: ${some.length}`).join(", ")})` : "";
  const parts = [
    defects.length > 0 && counted(defects.length, "defect") + shares,
    limits > 0 && counted(limits, "limit"),
  ];
  return parts.filter(Boolean).join(", ");
}

/** The known defect to show where nothing is new: the worst that can be shown, and of those the shortest. */
export function exampleOf({ findings }: Result): Finding | undefined {
  const length = ({ hcl = [] }: Finding): number => hcl.flat().length;
  const fit = findings.filter(
    (one) => length(one) > 0 && one.status === "known" && !isLimit(one) && privacyAdvice(one).length === 0,
  );
  return worstFirst(fit.sort((a, b) => length(a) - length(b)))[0];
}

/** Where the rest is. */
export function pointerToDetail(out: string | undefined): string {
  return out === undefined
    ? "For every finding and count, add --out DIR for an HTML report, or --json."
    : `Reports are in ${out}: open ${PAGE} there.`;
}

/** For someone who has just fuzzed an engine for a short while. */
export function renderNext({ campaign, shard, merged, corpus }: Result): string[] {
  if (!campaign || shard || merged || campaign.module !== null || campaign.modules || campaign.providers.length > 0)
    return [];
  const command = (...args: string[]): string => commandLine(["run", ...args, ...(corpus ? ["--corpus", corpus] : [])]);
  const rows: Row[] = [
    ["an engine", command("--engine", "tofu@latest", "--time", "10m", "--out", OUT)],
    ["a provider", command("--provider", "random@3.9.0", "--time", "1m")],
    ["a module", command("--module", "DIR", "--simulate", "--time", "1m")],
  ];
  return labelled(rows);
}
