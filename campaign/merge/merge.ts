import { mergeRanges } from "../../corpus/status.js";
import { concluded } from "../../model/findings/decision.js";
import type { Defect, Signature } from "../../model/findings/finding.js";
import { uniteCoverage } from "../../model/findings/module-coverage.js";
import type { Finding, Result } from "../../model/findings/result.js";
import { isFailing } from "../../model/findings/result.js";
import { unlessEmpty } from "../../model/scenario/removal.js";
import { Counter } from "../../support/counter.js";
import { VERSION } from "../../support/package.js";
import { type Dictionary, uniqueBy } from "../../support/records.js";
import { explains, idOf } from "../../triage/signatures/signature.js";
import { uniteRejections } from "../tally.js";
import { type Part, requireOneRun, runsAmong, shortfallsIn } from "./checks.js";

export interface Merged {
  readonly result: Result;
  /** The corpus files of new findings and regressions, by id. */
  readonly defects: ReadonlyMap<string, Defect>;
}

/** A finding, with its corpus file if it is new or a regression and has one. */
interface Entry {
  readonly finding: Finding;
  readonly defect?: Defect;
}

/** Unites the shards of one run, and any replays beside them, into what one machine would have reported. */
export function merge(parts: readonly Part[]): Merged {
  requireOneRun(parts);
  const results = parts.map(({ result }) => result);
  const { version = VERSION, seed = null, campaign, corpus, fresh } = (runsAmong(parts)[0] ?? parts[0])?.result ?? {};
  const sum = (pick: (result: Result) => number): number => results.reduce((total, each) => total + pick(each), 0);
  const counts = (pick: (result: Result) => Dictionary<number>): Dictionary<number> => addUp(results.map(pick));
  const numbers = (pick: (result: Result) => readonly number[] | undefined): number[] =>
    uniqueBy(results.flatMap((each) => pick(each) ?? [])).sort((a, b) => a - b);

  const found = parts.flatMap(({ result, defects }) =>
    result.findings.map((finding) => ({
      finding,
      defect: isFailing(finding) ? defects.find(({ id }) => id === finding.id) : undefined,
    })),
  );
  const entries = absorbVariants(unite(found), seed);
  const replayed = results.flatMap((each) => each.replayed ?? []);
  const openCases = results.flatMap((each) => each.openCases ?? []);
  const leftovers = results.flatMap((each) => each.leftovers ?? []);
  const rejections = uniteRejections(results.flatMap((each) => each.rejections ?? []));
  const result: Result = {
    version,
    date: results.flatMap(({ date }) => date ?? []).sort()[0],
    seed,
    campaign,
    merged: parts.length,
    corpus,
    fresh,
    engines: uniqueBy(results.flatMap(({ engines }) => engines)),
    // Shards run side by side.
    seconds: Math.max(...results.map(({ seconds }) => seconds)),
    cases: {
      checked: sum(({ cases }) => cases.checked),
      rejected: sum(({ cases }) => cases.rejected),
      reasons: counts(({ cases }) => cases.reasons),
    },
    unconfirmed: numbers(({ unconfirmed }) => unconfirmed),
    untriaged: numbers(({ untriaged }) => untriaged),
    openCases: openCases.length > 0 ? openCases : undefined,
    rejections: rejections.length > 0 ? rejections : undefined,
    leftovers: leftovers.length > 0 ? leftovers : undefined,
    findings: inOrder(entries),
    notices: inOrder(unite(results.flatMap(({ notices }) => notices.map((finding) => ({ finding }))))),
    gone: unlessEmpty(
      uniqueBy(
        results.flatMap(({ gone = [] }) => gone),
        ({ id, engine }) => `${id} ${engine}`,
      ).filter((one) => !entries.some(({ finding }) => finding.id === one.id && finding.engine === one.engine)),
    ),
    coverage: {
      unclassified: counts(({ coverage }) => coverage.unclassified ?? {}),
      module: uniteCoverage(results.flatMap(({ coverage }) => coverage.module ?? [])),
      features: counts(({ coverage }) => coverage.features),
      properties: counts(({ coverage }) => coverage.properties),
      exemptions: counts(({ coverage }) => coverage.exemptions ?? {}),
      pairs: counts(({ coverage }) => coverage.pairs ?? {}),
      expressions: results.some(({ coverage }) => coverage.expressions)
        ? {
            judged: sum(({ coverage }) => coverage.expressions?.judged ?? 0),
            failed: sum(({ coverage }) => coverage.expressions?.failed ?? 0),
            known: counts(({ coverage }) => coverage.expressions?.known ?? {}),
            unknown: counts(({ coverage }) => coverage.expressions?.unknown ?? {}),
            sensitive: counts(({ coverage }) => coverage.expressions?.sensitive ?? {}),
          }
        : undefined,
      oracle: {
        steps: sum(({ coverage }) => coverage.oracle.steps),
        unspecified: sum(({ coverage }) => coverage.oracle.unspecified),
        reasons: counts(({ coverage }) => coverage.oracle.reasons),
      },
    },
    replayed: replayed.length > 0 ? replayed : undefined,
  };
  return { result: concluded(result, shortfallsIn(parts)), defects: defectsOf(entries) };
}

/** One entry for each id, engine and provider, in the order of their first cases. */
function unite(entries: readonly Entry[]): Entry[] {
  const united = new Map<string, Entry>();
  for (const entry of entries.toSorted((a, b) => firstCase(a) - firstCase(b))) {
    const key = JSON.stringify([entry.finding.id, entry.finding.engine, entry.finding.provider]);
    const earlier = united.get(key);
    if (!earlier) united.set(key, entry);
    else united.set(key, weight(entry) > weight(earlier) ? takeIn(entry, earlier) : takeIn(earlier, entry));
  }
  return [...united.values()];
}

/** Which of two entries with one id speaks for both: one that fails the run, and then one that was shrunk. */
function weight({ finding, defect }: Entry): number {
  return (isFailing(finding) ? 2 : 0) + (defect ? 1 : 0);
}

/**
 * Does what a single run does as it meets cases in order: an earlier defect takes the hits that it explains, and a
 * more general one takes over what this run found before it.
 */
function absorbVariants(entries: readonly Entry[], seed: string | null): Entry[] {
  const isOwn = ({ defect }: Entry): boolean =>
    defect?.origin?.seed === seed &&
    defect.statuses.every(({ status }) => status === "new") &&
    defect.signatures.slice(0, 1).some((first) => idOf(first) === defect.id);
  const covers = (general: Entry, signatures: readonly Signature[], narrow: Entry): boolean =>
    general.finding.engine === narrow.finding.engine &&
    general.finding.provider === narrow.finding.provider &&
    isOwn(narrow) &&
    signaturesOf(narrow, 1).some((first) => signatures.some((signature) => explains(signature, first)));

  let kept: Entry[] = [];
  for (const entry of entries) {
    const earlier = kept.find((other) => other.finding.status === "new" && covers(other, signaturesOf(other), entry));
    const absorbed = earlier ? [entry] : kept.filter((other) => covers(entry, signaturesOf(entry, 1), other));
    const host = earlier ?? entry;
    kept = [...kept.filter((other) => other !== host && !absorbed.includes(other)), absorbed.reduce(takeIn, host)];
  }
  return kept;
}

function signaturesOf({ defect }: Entry, most?: number): readonly Signature[] {
  return defect?.signatures.slice(0, most) ?? [];
}

function takeIn(host: Entry, guest: Entry): Entry {
  const first = firstCase(guest) < firstCase(host) ? guest : host;
  return {
    finding: {
      ...host.finding,
      hits: host.finding.hits + guest.finding.hits,
      verified: (host.finding.verified ?? 0) + (guest.finding.verified ?? 0) || undefined,
      case: first.finding.case,
    },
    defect: host.defect && { ...host.defect, signatures: uniqueBy([...signaturesOf(host), ...signaturesOf(guest)]) },
  };
}

function firstCase({ finding }: Entry): number {
  return finding.case ?? Number.MAX_SAFE_INTEGER;
}

function inOrder(entries: readonly Entry[]): Finding[] {
  return entries
    .map(({ finding }) => finding)
    .sort((a, b) => a.id.localeCompare(b.id) || a.engine.localeCompare(b.engine));
}

/** A defect that showed on several engines has one file, with a status for each. */
function defectsOf(entries: readonly Entry[]): Map<string, Defect> {
  const defects = new Map<string, Defect>();
  for (const defect of entries.flatMap((entry) => entry.defect ?? [])) {
    const first = defects.get(defect.id) ?? defect;
    defects.set(defect.id, {
      ...first,
      signatures: uniqueBy([...first.signatures, ...defect.signatures]),
      statuses: mergeRanges([...first.statuses, ...defect.statuses]),
    });
  }
  return defects;
}

function addUp(tables: readonly Dictionary<number>[]): Dictionary<number> {
  const counter = new Counter();
  for (const [name, count] of tables.flatMap(Object.entries<number>)) counter.add([name], count);
  return counter.commonestFirst();
}
