import type { Provider } from "../../engine/install/providers.js";
import type { Defect } from "../../model/findings/finding.js";
import { dependenciesBehind } from "../../model/findings/order.js";
import type { Finding } from "../../model/findings/result.js";
import { linesOfViolations } from "../../model/findings/result.js";
import { type Release, releaseName } from "../../model/release.js";
import { severityOf } from "../../properties/all.js";
import { blameOf } from "../../targets/pick.js";

/** A defect that a run can recognise, and the cases that hit it. */
export interface DefectRecord {
  defect: Defect;
  status: Finding["status"];
  file: string | null;
  readonly cases: Set<number>;
  readonly verified: Set<number>;
  /** Whether it showed at all: in a case, or when its file was replayed. */
  seen: boolean;
  readonly unshrunk?: true;
  /** Whether its witness is what this run saw. */
  isWitnessed?: boolean;
  /** Whether this run made its file, and so may still change it. */
  readonly isMadeByThisRun?: boolean;
}

/** What a run is on, and how a command would say so. */
export interface RunContext {
  readonly release: Release;
  readonly provider?: Provider;
  /** Name the engine and the target in a command. */
  readonly flags: readonly string[];
  /** The arguments that run one case again. */
  replayOf(number: number): string[];
}

export function newRecord(defect: Defect, status: Finding["status"], more: Partial<DefectRecord>): DefectRecord {
  return { defect, status, file: null, cases: new Set(), verified: new Set(), seen: false, ...more };
}

export function count(record: DefectRecord, cases: Iterable<number>): void {
  record.seen = true;
  for (const number of cases) record.cases.add(number);
}

export function findingOf(
  { defect, status, file, cases, verified, unshrunk, isWitnessed }: DefectRecord,
  context: RunContext,
): Finding {
  const { id, property, summary, note, upstream, flaky, witness } = defect;
  const first = cases.size > 0 ? [...cases].reduce((a, b) => Math.min(a, b)) : null;
  const byFile = ["replay", file ?? "", ...context.flags];
  return {
    id,
    property,
    status,
    engine: releaseName(context.release),
    ...blameOf(defect, context.provider),
    summary,
    hits: cases.size,
    verified: verified.size || undefined,
    case: first,
    file,
    flaky,
    unshrunk,
    note,
    upstream,
    ...evidenceOf(defect),
    storedFrom: witness && !isWitnessed ? (defect.origin?.engine ?? "an earlier run") : undefined,
    reproduce: first !== null && (status === "known" || !file) ? context.replayOf(first) : byFile,
  };
}

/** What a finding shows of its defect's witness. */
export function evidenceOf({
  severity,
  witness,
}: Pick<Defect, "severity" | "witness">): Pick<
  Finding,
  "severity" | "violation" | "places" | "dependencies" | "hcl" | "output"
> {
  if (!witness) return { severity };
  const { scenario, violation, others = [], hcl, output } = witness;
  return {
    severity: severity ?? severityOf(violation),
    violation,
    places: linesOfViolations([violation, ...others]),
    dependencies: dependenciesBehind(scenario, violation),
    hcl,
    output,
  };
}
