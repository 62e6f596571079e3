import { existsSync } from "node:fs";
import { realpath } from "node:fs/promises";
import { basename, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import which from "which";
import type { Product } from "../../model/release.js";
import { PRODUCTS, parseRelease, type Release, releaseName } from "../../model/release.js";
import { EnvironmentError, InputError } from "../../support/errors.js";
import type { Dictionary } from "../../support/records.js";
import { passedEnvironment } from "../process/environment.js";
import { ensureInstalled, installableVersions } from "./install.js";
import { withoutSetupWrapper } from "./setup-wrapper.js";
import { askAsUser, askVersion, required } from "./version.js";

export interface Engine {
  /** Absolute. */
  readonly path: string;
  readonly release: Release;
  /** What to give `--engine` for this very binary: its release if it was asked for by that, or else its path. */
  readonly spec: string;
}

/** `tofu@default` is the first of these that can be installed. The last is the newest that conda-forge has. */
export const DEFAULTS = ["tofu@1.12.6", "tofu@1.11.5"] as const;
const LATEST = /^(tofu|terraform)@latest$/;
/** A source may list a version that it can't serve. */
const MOST_TRIED = 3;

/** By path. A binary in the cache never changes, so it is asked only once. */
const CACHED_RELEASES: Map<string, Release> = new Map();

/**
 * Each spec is a path, a name on PATH, `tofu@1.11.5` or `tofu@latest`. `onInstall` hears of each download before it
 * starts. `passEnv` names the variables that the engine gets.
 */
export async function locateEngines(
  specs: readonly string[] | undefined,
  onInstall?: (name: string) => void,
  signal?: AbortSignal,
  passEnv?: readonly string[],
): Promise<Engine[]> {
  const engines = new Map<string, Engine>();
  for (const spec of specs?.length ? specs : [await defaultSpec()]) {
    const wanted = await candidatesFor(spec, signal);
    const engine =
      typeof wanted === "string"
        ? await ownBinary(await findExecutable(wanted), passedEnvironment(passEnv), signal)
        : await firstInstalled(wanted, onInstall, signal);
    const identity = await realpath(engine.path);
    if (!engines.has(identity)) engines.set(identity, engine);
  }
  return [...engines.values()];
}

async function defaultSpec(): Promise<string> {
  for (const product of PRODUCTS) {
    if (await which(product, { nothrow: true })) return product;
  }
  return "tofu@default";
}

/** A binary's path or name, or the releases that will do, the best first. */
async function candidatesFor(spec: string, signal?: AbortSignal): Promise<string | Release[]> {
  if (spec === "tofu@default") return DEFAULTS.map((name) => parseRelease(name) as Release);
  if (spec !== "" && (isPath(spec) || !spec.includes("@"))) return spec;
  const product = LATEST.exec(spec)?.[1] as Product | undefined;
  if (product) {
    const { versions, failure } = await installableVersions(product, signal);
    if (versions.length === 0) throw new EnvironmentError(failure ?? `no release of ${product} is on offer`);
    return versions
      .toReversed()
      .slice(0, MOST_TRIED)
      .map((version) => ({ product, version }));
  }
  const release = parseRelease(spec);
  if (release) return [release];
  throw new InputError(
    `"${spec}" names no engine: give a path, a name on PATH, an exact release such as ${DEFAULTS[0]}, or tofu@latest`,
  );
}

async function firstInstalled(
  [release, ...rest]: readonly Release[],
  onInstall?: (name: string) => void,
  signal?: AbortSignal,
): Promise<Engine> {
  try {
    const path = await ensureInstalled(release as Release, onInstall, signal);
    return { path, release: await releaseOfCached(path), spec: releaseName(release as Release) };
  } catch (error) {
    if (rest.length === 0 || signal?.aborted || !(error instanceof EnvironmentError)) throw error;
    return firstInstalled(rest, onInstall, signal);
  }
}

/**
 * A version manager's shim picks its binary by the user's home, folder and environment, none of which the engine's
 * commands have. So where it answers otherwise without them, the binary that it starts takes its place.
 */
async function ownBinary(path: string, passed: Dictionary<string>, signal?: AbortSignal): Promise<Engine> {
  const [bare, asUser] = [await askVersion(path, passed, signal), await askAsUser(path, signal)];
  if (asUser.release && asUser.program && asUser.program !== path && !isDeepStrictEqual(asUser.release, bare.release)) {
    return { path: asUser.program, release: asUser.release, spec: path };
  }
  return { path, release: required(path, bare), spec: path };
}

function isPath(spec: string): boolean {
  return basename(spec) !== spec;
}

async function findExecutable(spec: string): Promise<string> {
  const found = await which(isPath(spec) ? resolve(spec) : spec, { nothrow: true });
  if (found) return withoutSetupWrapper(resolve(found));
  const problem = existsSync(spec) ? "is not an executable file" : "does not exist";
  throw new EnvironmentError(
    `the engine "${spec}" ${isPath(spec) ? problem : "is not on PATH"}. Give the path of a tofu or terraform binary, ` +
      `or a release to install, such as --engine ${DEFAULTS[0]}`,
  );
}

async function releaseOfCached(path: string): Promise<Release> {
  const release = CACHED_RELEASES.get(path) ?? required(path, await askVersion(path));
  CACHED_RELEASES.set(path, release);
  return release;
}
