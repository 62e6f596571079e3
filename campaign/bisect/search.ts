import semver from "semver";
import type { Bounds, Trial } from "../../model/findings/bisection.js";
import type { StatusRange } from "../../model/findings/finding.js";
import { uniqueBy } from "../../support/records.js";

export type Outcome = Trial["outcome"] | "unavailable";

/** Where a search among one product's versions stands. */
export interface Search {
  /** Oldest first. */
  readonly versions: readonly string[];
  readonly outcomes: ReadonlyMap<string, Outcome>;
  /** What the corpus says, oldest first. It only suggests where to look. */
  readonly record?: readonly Pick<StatusRange, "from" | "status">[];
  /** A version to try before any other. */
  readonly start?: string;
}

/** The version to try next, or nothing when the bounds are as close as they get. */
export function nextVersion(search: Search): string | undefined {
  const { versions, outcomes, start } = search;
  if (start && !outcomes.has(start)) return start;
  const { lastGood, firstBad, lastBad, firstFixed } = boundsOf(search);
  if (!firstBad || !lastBad) return seekDefect(search);
  const end = between(versions, lastBad, firstFixed);
  const beginning = between(versions, lastGood, firstBad);
  return (
    (firstFixed ? halve(search, end) : sample(search, seriesOf(end))) ??
    (lastGood ? halve(search, beginning) : seekGood(search, beginning))
  );
}

/** As bare versions. */
export function boundsOf({ versions, outcomes }: Search): Bounds {
  const is = (outcome: Outcome) => (version: string) => outcomes.get(version) === outcome;
  const lastBad = versions.findLast(is("bad"));
  if (!lastBad) return { lastGood: null, firstBad: null, lastBad: null, firstFixed: null };
  const lastGood = between(versions, null, lastBad).findLast(is("good")) ?? null;
  const firstBad = between(versions, lastGood, null).find(is("bad")) ?? lastBad;
  return { lastGood, firstBad, lastBad, firstFixed: between(versions, lastBad, null).find(is("good")) ?? null };
}

/** The newest release that can tell, then where the corpus has the defect, then each minor series. */
function seekDefect(search: Search): string | undefined {
  const hasGood = [...search.outcomes.values()].includes("good");
  const ranges = hasGood ? recordedRanges(search, search.versions, false) : [];
  return sample(search, [...ranges, ...seriesOf(search.versions)]);
}

/** Looks among the versions older than the first bad one, none of which is known to be good. */
function seekGood(search: Search, older: readonly string[]): string | undefined {
  // What one release refuses is mostly too new for those before it too, so they are only sampled.
  const lastSkipped = older.findLast((version) => search.outcomes.get(version) === "skipped") ?? null;
  return (
    // Halving could step over a recorded fix, and find the defect's first coming in place of its return.
    sample(search, recordedRanges(search, older, true)) ??
    halve(search, between(older, lastSkipped, null)) ??
    sample(search, seriesOf(older))
  );
}

/**
 * Narrows a gap that ends at a tried version. Behaviour mostly changes with a new minor series, so this finds the series
 * first, then tries its first release, and only then halves its patches.
 */
function halve({ versions, outcomes }: Search, gap: readonly string[]): string | undefined {
  const untried = gap.filter((version) => !outcomes.has(version));
  const [oldest] = untried;
  if (!oldest) return undefined;
  const end = versions[versions.indexOf(gap.at(-1) ?? oldest) + 1] ?? oldest;
  const seriesEnds = untried.filter((version, at) => minorOf(version) !== minorOf(untried[at + 1] ?? end));
  if (seriesEnds.length > 0) return middleOf(seriesEnds);
  const opening = versions.find((each) => minorOf(each) === minorOf(end) && outcomes.get(each) !== "unavailable");
  return oldest === opening ? oldest : middleOf(untried);
}

function middleOf(versions: readonly string[]): string | undefined {
  return versions[Math.floor(versions.length / 2)];
}

function minorOf(version: string): string {
  return version.split(".", 2).join(".");
}

/** Each group gets one trial, on the first of its versions that can be installed. */
function sample({ outcomes }: Search, groups: readonly (readonly string[])[]): string | undefined {
  return groups
    .map((group) => group.find((version) => outcomes.get(version) !== "unavailable"))
    .find((version) => version !== undefined && !outcomes.has(version));
}

/** Versions by minor series, the newest first in both. */
function seriesOf(versions: readonly string[]): string[][] {
  const newestFirst = versions.toReversed();
  return uniqueBy(newestFirst.map(minorOf)).map((minor) => newestFirst.filter((each) => minorOf(each) === minor));
}

/** The versions in each range that is `fixed`, or in each that is not. The latest range comes first. */
function recordedRanges({ record = [] }: Search, versions: readonly string[], fixed: boolean): string[][] {
  return record
    .filter(({ status }) => (status === "fixed") === fixed)
    .map((range) => versions.filter((version) => record.findLast(({ from }) => semver.gte(version, from)) === range))
    .reverse();
}

/** Without the two ends. A null end is open. */
function between(versions: readonly string[], after: string | null, before: string | null): string[] {
  return versions.slice(after ? versions.indexOf(after) + 1 : 0, before ? versions.indexOf(before) : undefined);
}
