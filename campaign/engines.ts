import { WorkspacePool } from "../engine/batch/workspace-pool.js";
import { type Engine, locateEngines } from "../engine/install/locate.js";
import { locateProviders, type Provider } from "../engine/install/providers.js";
import { releaseName } from "../model/release.js";
import { unlessAborted } from "../support/unless-aborted.js";
import type { RealOptions } from "../targets/options.js";
import type { CommonOptions, CorpusOptions } from "./options.js";
import type { Tally } from "./tally.js";

/** Finds or installs the engines that a command asks for, and notes them in its tally. */
export async function enginesFor(options: CommonOptions & RealOptions, tally: Tally): Promise<Engine[]> {
  const located = await locateEngines(options.engines, announcer(options, tally), options.signal, options.passEnv);
  tally.engines.push(...located.map(({ release }) => releaseName(release)));
  return located;
}

export function providersFor(
  specs: readonly string[] | undefined,
  options: CommonOptions,
  tally: Tally,
): Promise<Provider[]> {
  return locateProviders(specs, announcer(options, tally), options.signal);
}

function announcer({ onProgress }: CommonOptions, tally: Tally): (name: string) => void {
  const nothingYet = { checked: 0, rejected: 0, findings: 0, failing: 0 };
  return (engine) => onProgress?.({ ...nothingYet, engine, seconds: tally.seconds, activity: "installing" });
}

/** Does `work` on an engine's workspaces. Where the engine itself is fuzzed, the baseline is another engine. */
export function withPool<T>(
  engine: Engine,
  options: CorpusOptions,
  { leftovers }: Tally,
  work: (pool: WorkspacePool) => Promise<T>,
): Promise<T | undefined> {
  const baselineEngine = options.module || (options.providers?.length && !options.from) ? undefined : options.baseline;
  return unlessAborted(WorkspacePool.with(engine, { ...options, baselineEngine, leftovers }, work), options.signal);
}
