import { existsSync, statSync } from "node:fs";
import semver from "semver";
import { installableVersions } from "../../engine/install/install.js";
import { locateEngines } from "../../engine/install/locate.js";
import type { Bisection, Trial } from "../../model/findings/bisection.js";
import { type Product, releaseName } from "../../model/release.js";
import { EnvironmentError, InputError } from "../../support/errors.js";
import { VERSION } from "../../support/package.js";
import { uniqueBy } from "../../support/records.js";
import type { CorpusOptions } from "../options.js";
import { fileProbe, folderProbe, type Probe } from "./probe.js";
import { boundsOf, nextVersion, type Outcome } from "./search.js";

export interface BisectOptions extends Omit<CorpusOptions, "engines" | "fresh" | "onProgress"> {
  readonly product: Product;
  /** A version on which the defect is thought to show. */
  readonly start?: string;
  /** How many runs in a row must pass for a release to be good. Default: 1. */
  readonly repeat?: number;
  /** Hears of each release before it is installed and tried. */
  readonly onTrial?: (release: string) => void;
}

/** Earlier releases can't attach to a provider that is already running. */
const OLDEST = "0.12.26";

/** Finds the releases in which a corpus file's defect, or one that a folder of HCL shows, came and went. */
export async function bisect(path: string, options: BisectOptions): Promise<Bisection> {
  const { product, start, repeat = 1, onTrial, ...shared } = options;
  const { signal } = shared;
  const probe =
    existsSync(path) && statSync(path).isDirectory() ? folderProbe(path, shared) : await fileProbe(path, shared);
  const listing = await installableVersions(product, signal);
  const usable = listing.versions.filter((version) => semver.gte(version, OLDEST));
  const versions = semver.sort(uniqueBy([...usable, ...(start ? [start] : [])]));
  if (versions.length === 0) throw new EnvironmentError(listing.failure ?? `no release of ${product} is on offer`);

  const nameOf = (version: string): string => releaseName({ product, version });
  const outcomes = new Map<string, Outcome>();
  const search = { versions, outcomes, start, record: probe.statuses.filter((range) => range.product === product) };
  const trials: Trial[] = [];
  const unavailable: Bisection["unavailable"][number][] = [];
  for (let version = nextVersion(search); version && !signal?.aborted; version = nextVersion(search)) {
    const release = nameOf(version);
    onTrial?.(release);
    const reason = await whyUnavailable(release, signal);
    const trial = reason ? undefined : await tryRelease(probe, release, repeat, signal);
    // A run that was cut short has found nothing, and would pass for good.
    if (signal?.aborted) break;
    if (reason) unavailable.push({ release, reason });
    if (trial) trials.push(trial);
    outcomes.set(version, trial?.outcome ?? "unavailable");
  }

  const { lastGood, firstBad, lastBad, firstFixed } = boundsOf(search);
  return {
    version: VERSION,
    defect: probe.defect(),
    lastGood: lastGood && nameOf(lastGood),
    firstBad: firstBad && nameOf(firstBad),
    lastBad: lastBad && nameOf(lastBad),
    firstFixed: firstFixed && nameOf(firstFixed),
    releases: versions.map(nameOf),
    listingFailure: listing.failure,
    trials,
    unavailable,
    interrupted: signal?.aborted ?? false,
  };
}

async function whyUnavailable(release: string, signal: AbortSignal | undefined): Promise<string | undefined> {
  try {
    await locateEngines([release], undefined, signal);
    return undefined;
  } catch (error) {
    if (error instanceof EnvironmentError) return error.message;
    throw error;
  }
}

async function tryRelease(probe: Probe, release: string, runs: number, signal?: AbortSignal): Promise<Trial> {
  try {
    let verdict = await probe.run(release);
    for (let run = 1; run < runs && verdict.outcome === "good" && !signal?.aborted; run++) {
      verdict = await probe.run(release);
    }
    return { release, ...verdict };
  } catch (error) {
    // An error about a release opens with its name. Any other is about the input or the machine, and would only recur.
    const isExpected = error instanceof InputError || error instanceof EnvironmentError;
    if (!isExpected || !error.message.startsWith(release)) throw error;
    return { release, outcome: "skipped", reason: error.message };
  }
}
