import { mergeRanges } from "../../corpus/status.js";
import { concluded } from "../../model/findings/decision.js";
import type { Defect, Signature } from "../../model/findings/finding.js";
import type { Finding, Result } from "../../model/findings/result.js";
import { isFailing } from "../../model/findings/result.js";
import { unlessEmpty } from "../../model/scenario/removal.js";
import { VERSION } from "../../support/package.js";
import { uniqueBy } from "../../support/records.js";
import { explains, idOf } from "../../triage/signatures/signature.js";
import { type Part, requireOneRun, runsAmong, shortfallsIn } from "./checks.js";
import { summed } from "./sums.js";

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
  const found = parts.flatMap(({ result, defects }) =>
    result.findings.map((finding) => ({
      finding,
      defect: isFailing(finding) ? defects.find(({ id }) => id === finding.id) : undefined,
    })),
  );
  const entries = absorbVariants(unite(found), seed);
  const replayed = results.flatMap((each) => each.replayed ?? []);
  const result: Result = {
    ...summed(results),
    version,
    seed,
    campaign,
    merged: parts.length,
    corpus,
    fresh,
    findings: inOrder(entries),
    notices: inOrder(unite(results.flatMap(({ notices }) => notices.map((finding) => ({ finding }))))),
    gone: unlessEmpty(
      uniqueBy(
        results.flatMap(({ gone = [] }) => gone),
        ({ id, engine }) => `${id} ${engine}`,
      ).filter((one) => !entries.some(({ finding }) => finding.id === one.id && finding.engine === one.engine)),
    ),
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
