import type { Defect } from "../../model/findings/finding.js";
import type { Result, Shard } from "../../model/findings/result.js";
import { InputError } from "../../support/errors.js";
import { uniqueBy } from "../../support/records.js";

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
  requireSame(parts, "versions of planfuzz", ({ version }) => version);
  const runs = runsAmong(parts);
  requireSame(runs, "seeds", ({ seed }) => seed);
  requireSame(runs, "--features", ({ campaign }) => campaign?.features);
  requireSame(runs, "--cases", ({ campaign }) => campaign?.cases);
  requireSame(runs, "--provider", ({ campaign }) => campaign?.providers);
  requireSame(runs, "--resource", ({ campaign }) => campaign?.resources);
  requireSame(runs, "--module", ({ campaign }) => campaign?.module);
  requireSame(runs, "--hints", ({ campaign }) => campaign?.hints);
  requireSame(runs, "--var-file", ({ campaign }) => campaign?.varFiles);
  requireSame(runs, "--fail-on", ({ campaign }) => campaign?.failOn);
  requireSame(runs, "--fresh", ({ fresh = false }) => fresh);
  for (const [engine, own] of byEngine(runs)) {
    requireSame(own, `numbers of shards on ${engine}`, ({ shard = WHOLE }) => shard.count);
    const seen = new Map<number, string>();
    for (const { dir, result } of own) {
      const { index, count } = result.shard ?? WHOLE;
      if (seen.has(index))
        throw new InputError(`duplicate shard: ${seen.get(index)} and ${dir} are both ${index}/${count} on ${engine}`);
      seen.set(index, dir);
    }
  }
}

/** The shards that are missing and the results that are incomplete, a sentence each. */
export function gapsIn(parts: readonly Part[]): string[] {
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
  const incomplete = parts.flatMap(({ dir, result: { gaps = [], cases, findings, campaign } }) => {
    const isIdle = campaign && cases.checked === 0 && findings.length === 0;
    return [...gaps, ...(isIdle ? ["Nothing was checked."] : [])].map((gap) => `${dir}: ${gap}`);
  });
  return [...missing, ...incomplete];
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

function requireSame(parts: readonly Part[], what: string, pick: (result: Result) => unknown): void {
  const kinds = uniqueBy(parts, ({ result }) => JSON.stringify(pick(result)));
  if (kinds.length < 2) return;
  const each = kinds.map(({ dir, result }) => `${dir} has ${JSON.stringify(pick(result))}`);
  throw new InputError(`can't merge results of different ${what}: ${each.join(", ")}`);
}
