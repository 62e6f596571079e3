import { existsSync } from "node:fs";
import { realpath } from "node:fs/promises";
import { basename, resolve } from "node:path";
import semver from "semver";
import which from "which";
import { PRODUCTS, parseRelease, type Release, releaseName } from "../../model/release.js";
import { EnvironmentError, InputError } from "../../support/errors.js";
import { runProcess } from "../process/process.js";
import { Scratch } from "../process/scratch.js";
import { ensureInstalled } from "./install.js";
import { withoutSetupWrapper } from "./setup-wrapper.js";

export interface Engine {
  /** Absolute. */
  readonly path: string;
  readonly release: Release;
  /** What to give `--engine` for this very binary: its release if it was asked for by that, or else its path. */
  readonly spec: string;
}

export const PINNED = "tofu@1.11.5";
const VERSION_TIMEOUT_MS = 30_000;

/** By path. A binary in the cache never changes, so it is asked only once. */
const CACHED_RELEASES: Map<string, Release> = new Map();

/** Each spec is a path, a name on PATH or `tofu@1.11.5`. `onInstall` hears of each download before it starts. */
export async function locateEngines(
  specs: readonly string[] | undefined,
  onInstall?: (name: string) => void,
  signal?: AbortSignal,
): Promise<Engine[]> {
  const wanted = (specs?.length ? specs : [await defaultSpec()]).map(parseSpec);
  const engines = new Map<string, Engine>();
  for (const spec of wanted) {
    const path = typeof spec === "string" ? await findExecutable(spec) : await ensureInstalled(spec, onInstall, signal);
    const identity = await realpath(path);
    if (!engines.has(identity))
      engines.set(identity, {
        path,
        release: typeof spec === "string" ? await askRelease(path, signal) : await releaseOfCached(path),
        spec: typeof spec === "string" ? path : releaseName(spec),
      });
  }
  return [...engines.values()];
}

async function defaultSpec(): Promise<string> {
  for (const product of PRODUCTS) {
    if (await which(product, { nothrow: true })) return product;
  }
  return PINNED;
}

function isPath(spec: string): boolean {
  return basename(spec) !== spec;
}

function parseSpec(spec: string): Release | string {
  if (spec !== "" && (isPath(spec) || !spec.includes("@"))) return spec;
  const release = parseRelease(spec);
  if (release) return release;
  throw new InputError(
    `"${spec}" names no engine: give a path, a name on PATH, or an exact release such as ${PINNED} or terraform@1.15.5`,
  );
}

async function findExecutable(spec: string): Promise<string> {
  const found = await which(isPath(spec) ? resolve(spec) : spec, { nothrow: true });
  if (found) return withoutSetupWrapper(resolve(found));
  const problem = existsSync(spec) ? "is not an executable file" : "does not exist";
  throw new EnvironmentError(
    `the engine "${spec}" ${isPath(spec) ? problem : "is not on PATH"}. Give the path of a tofu or terraform binary, ` +
      `or a release to install, such as --engine ${PINNED}`,
  );
}

async function releaseOfCached(path: string): Promise<Release> {
  const release = CACHED_RELEASES.get(path) ?? (await askRelease(path));
  CACHED_RELEASES.set(path, release);
  return release;
}

async function askRelease(path: string, signal?: AbortSignal): Promise<Release> {
  // In a module's folder, `version` also loads that module's providers.
  const empty = new Scratch();
  const { stdout, stderr, how } = await runProcess(path, ["version"], {
    cwd: empty.path,
    // PATH is for wrapper scripts, which need it to find their interpreter.
    env: { CHECKPOINT_DISABLE: "1", HOME: empty.path, PATH: process.env.PATH ?? "" },
    timeoutMs: VERSION_TIMEOUT_MS,
    signal,
    watch: (group) => empty.watch(group),
  }).finally(() => empty.remove());
  if (how === "stopped" && signal?.aborted) throw new EnvironmentError(`interrupted while asking ${path} its version`);

  const [, name, printed] = /^(OpenTofu|Terraform) v(\S+)/m.exec(stdout) ?? [];
  const version = semver.valid(printed);
  if (version) return { product: name === "OpenTofu" ? "tofu" : "terraform", version };
  const [line] = (stdout || stderr).trim().split("\n", 1);
  const answer = line ? `printed ${JSON.stringify(line.slice(0, 200))}` : "printed nothing";
  throw new EnvironmentError(
    `${path} is neither OpenTofu nor Terraform: its \`version\` command ${how === "stopped" ? "timed out" : how === "overflowed" ? "prints without end" : answer}`,
  );
}
