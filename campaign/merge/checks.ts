import { concluded, decide, INTERRUPTED, type Shortfall } from "../../model/findings/decision.js";
import type { Defect } from "../../model/findings/finding.js";
import type { Result, Shard } from "../../model/findings/result.js";
import { someOf } from "../../reports/text.js";
import { InputError } from "../../support/errors.js";
import { groupBy, uniqueBy } from "../../support/records.js";
import { shortfallsOfCases, shortfallsOfFile } from "../shortfalls.js";

/** One result to merge. */
export interface Part {
  /** Names it in messages. */
  readonly dir: string;
  readonly result: Result;
  /** The corpus files of its new findings and regressions. */
  readonly defects: readonly Defect[];
}

const WHOLE: Shard = { index: 1, count: 1 };

/** Refuses results that are not of one run, or that would be counted twice. */
export function requireOneRun(parts: readonly Part[]): void {
  const merged = parts.find(({ result }) => result.merged);
  if (merged) throw new InputError(`${merged.dir} is a merged result: give the folders that it was merged from`);
  const runs = runsAmong(parts);
  const conflicts = [
    ...conflictIn(parts, "versions of planfuzz", ({ version }) => version),
    ...conflictIn(runs, "seeds", ({ seed }) => seed),
    ...conflictIn(runs, "--features", ({ campaign }) => campaign?.features),
    ...conflictIn(runs, "--cases", ({ campaign }) => campaign?.cases),
    ...conflictIn(runs, "--provider", ({ campaign }) => campaign?.providers),
    ...conflictIn(runs, "--resource", ({ campaign }) => campaign?.resources),
    ...conflictIn(runs, "--module", ({ campaign }) => campaign?.module),
    ...conflictIn(runs, "--from", ({ campaign }) => campaign?.from ?? null),
    ...conflictIn(runs, "--source", ({ campaign }) => campaign?.source ?? null),
    ...conflictIn(runs, "--against", ({ campaign }) => campaign?.against ?? null),
    ...conflictIn(runs, "--baseline", ({ campaign }) => campaign?.baseline ?? null),
    ...conflictIn(runs, "--hints", ({ campaign }) => campaign?.hints),
    ...conflictIn(runs, "--var-file", ({ campaign }) => campaign?.varFiles),
    ...conflictIn(runs, "--fail-on", ({ campaign }) => campaign?.failOn),
    ...conflictIn(runs, "--fresh", ({ fresh = false }) => fresh),
    ...byEngine(runs).flatMap(([engine, own]) =>
      conflictIn(own, `numbers of shards on ${engine}`, ({ shard = WHOLE }) => shard.count),
    ),
  ];
  if (conflicts.length > 0) throw new InputError(`can't merge results of ${conflicts.join("; and of ")}`);
  for (const [engine, own] of byEngine(runs)) {
    const seen = new Map<number, string>();
    for (const { dir, result } of own) {
      const { index, count } = result.shard ?? WHOLE;
      if (seen.has(index))
        throw new InputError(`duplicate shard: ${seen.get(index)} and ${dir} are both ${index}/${count} on ${engine}`);
      seen.set(index, dir);
    }
  }
}

/** The shards that are missing, and what each result fell short of. */
export function shortfallsIn(parts: readonly Part[]): Shortfall[] {
  const missing = byEngine(runsAmong(parts)).flatMap(([engine, own]) => {
    const shards = own.map(({ result }) => result.shard ?? WHOLE);
    const { count } = shards[0] ?? WHOLE;
    const all = Array.from({ length: count }, (_, index) => index + 1);
    const absent = all.filter((wanted) => !shards.some(({ index }) => index === wanted));
    const names = absent.map((index) => `${index}/${count}`).join(", ");
    return absent.length === 0
      ? []
      : [`${absent.length > 1 ? `Shards ${names} are` : `Shard ${names} is`} missing on ${engine}.`];
  });
  const own = parts.flatMap(({ dir, result }) =>
    shortfallsOf(result).map(({ level, sentence }) => ({ level, sentence: `${dir}: ${sentence}` })),
  );
  return [...missing.map((sentence): Shortfall => ({ level: "error", sentence })), ...own];
}

export function shortfallsOf(stored: Result): Shortfall[] {
  const result = stored.outcome ? stored : concluded(stored, unstated(stored));
  const { errors, warnings } = decide(result);
  // Whoever stops a run knows that it is short. Whoever reads a night's report does not.
  const levelOf = (sentence: string): Shortfall["level"] =>
    errors.includes(sentence) || sentence === INTERRUPTED
      ? "error"
      : result.gaps?.includes(sentence)
        ? "tolerated"
        : "warning";
  return [...errors, ...warnings].map((sentence) => ({ level: levelOf(sentence), sentence }));
}

/** A result file without an `outcome` has the counts, but drew no conclusion from them. */
function unstated(result: Result): Shortfall[] {
  if (result.campaign) return shortfallsOfCases(result.engines.join(", "), result);
  return (result.replayed ?? []).flatMap((each) => shortfallsOfFile(each, each.recorded === "new"));
}

export function runsAmong(parts: readonly Part[]): Part[] {
  return parts.filter(({ result }) => result.campaign);
}

function byEngine(parts: readonly Part[]): [string, Part[]][] {
  return uniqueBy(parts.flatMap(({ result }) => result.engines)).map((engine) => [
    engine,
    parts.filter(({ result }) => result.engines.includes(engine)),
  ]);
}

/** Names each value that the parts have, with the folders that have it, unless there is only one. */
function conflictIn(parts: readonly Part[], what: string, pick: (result: Result) => unknown): string[] {
  const sides = [...groupBy(parts, ({ result }) => JSON.stringify(pick(result)).replace(/^(null|\[\])$/, "none"))];
  const each = sides.map(
    ([value, same]) => `${someOf(same.map(({ dir }) => dir))} ${same.length > 1 ? "have" : "has"} ${value}`,
  );
  return sides.length > 1 ? [`different ${what}: ${each.join(", ")}`] : [];
}
