import { cpSync, existsSync, mkdtempSync, readdirSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import semver from "semver";
import { statusOn } from "../corpus/status.js";
import { DEFAULT_TIMEOUT_MS, WorkspacePool } from "../engine/batch/workspace-pool.js";
import { DEFAULTS, type Engine, locateEngines } from "../engine/install/locate.js";
import { locateProviders, type Provider } from "../engine/install/providers.js";
import { type Defect, providerOf } from "../model/findings/finding.js";
import { isAtLeast, parseRelease, type Release, releaseName } from "../model/release.js";
import { BUILT_IN_SINCE } from "../model/scenario/built-in.js";
import { EnvironmentError, InputError, messageOf } from "../support/errors.js";
import { FileTargets } from "../targets/file-targets.js";
import { targetKindOf } from "../targets/pick.js";
import { Exporter, isAboutImport } from "./exporter.js";
import type { Binaries } from "./run-script.js";
import type { Form } from "./script-parts.js";
import type { Witnessed } from "./try-form.js";

export interface ExportOptions {
  /** Default: a release on which the defect is on record. */
  readonly engine?: string;
  /** For a real provider's finding. Default: the release that it was found on. */
  readonly provider?: string;
  readonly timeoutMs?: number;
  readonly onInstall?: (name: string) => void;
  readonly signal?: AbortSignal;
}

export interface Exported extends Binaries {
  readonly form: Form;
}

/** Writes a folder in which the script has been seen to show a defect, or else nothing. */
export async function exportDefect(defect: Defect, out: string, options: ExportOptions = {}): Promise<Exported> {
  const witnessed = exportable(defect);
  refuseOccupied(out);
  const { signal, onInstall, timeoutMs = DEFAULT_TIMEOUT_MS } = options;
  const [engine] = (await locateEngines([options.engine ?? defaultEngine(defect)], onInstall, signal)) as [Engine];
  return WorkspacePool.with(engine, { timeoutMs }, async (pool) => {
    const provider = await providerFor(witnessed, pool, options);
    return pool.use(async (workspace) => {
      const scratch = mkdtempSync(join(tmpdir(), "planfuzz-export-"));
      try {
        const exporter = new Exporter(witnessed, workspace, provider, scratch, { timeoutMs, signal });
        const { dir, reproduction } = await exporter.best();
        deliver(dir, out);
        return { form: reproduction.form, engine, provider };
      } finally {
        rmSync(scratch, { recursive: true, force: true });
      }
    });
  });
}

/** The file may be a stranger's, so it gets only what `replay` would give it. */
async function providerFor(
  defect: Witnessed,
  pool: WorkspacePool,
  options: ExportOptions,
): Promise<Provider | undefined> {
  const { scenario } = defect.witness;
  if (!providerOf(defect)) {
    if (options.provider) throw new InputError(`${defect.id} needs no real provider. Leave out --provider`);
    return undefined;
  }
  const { onInstall, signal } = options;
  const locate = (spec: string): Promise<Provider[]> => locateProviders([spec], onInstall, signal);
  const named = options.provider ? await locate(options.provider) : [];
  const target = await new FileTargets(pool, { signal }, named, locate).find(defect, scenario);
  if (typeof target === "string") throw new InputError(`${defect.id} can't run: ${target}`);
  return target.provider;
}

/** A release that has the built-in type if possible: the origin's, the pinned one, or the newest on record. */
export function defaultEngine(defect: Defect): string {
  const showsOn = (release: Release): boolean =>
    providerOf(defect) !== undefined || (statusOn(defect, release) ?? "fixed") !== "fixed";
  const ranges = defect.statuses.toSorted((a, b) => semver.rcompare(a.from, b.from));
  const candidates = [
    defect.origin?.engine ?? "",
    DEFAULTS[1],
    ...ranges.map(({ product, from }) => `${product}@${from}`),
  ]
    .flatMap((name) => parseRelease(name) ?? [])
    .filter((release) => !semver.prerelease(release.version) && showsOn(release));
  const chosen = candidates.find((release) => isAtLeast(release, BUILT_IN_SINCE)) ?? candidates[0];
  if (!chosen) throw new InputError(`no release is on record on which ${defect.id} shows. Name one with --engine`);
  return releaseName(chosen);
}

export function exportable(defect: Defect): Witnessed {
  const { id, witness } = defect;
  if (!witness)
    throw new InputError(`${id} holds no scenario: the details of what may be a security matter are not shipped`);
  const steps = isAboutImport(witness) ? { ...witness.scenario, sequels: undefined } : witness.scenario;
  const obstacle = targetKindOf(steps).exportObstacle?.(steps, id);
  if (obstacle) throw new InputError(obstacle);
  return defect as Witnessed;
}

function refuseOccupied(out: string): void {
  try {
    const stats = statSync(out, { throwIfNoEntry: false });
    if (!stats || (stats.isDirectory() && readdirSync(out).length === 0)) return;
  } catch (error) {
    throw new InputError(`can't write to ${out}: ${messageOf(error)}`);
  }
  throw new InputError(`${out} exists and is not an empty folder, and nothing is overwritten. Give --out a new one`);
}

function deliver(dir: string, out: string): void {
  refuseOccupied(out);
  const isNew = !existsSync(out);
  try {
    cpSync(dir, out, { recursive: true });
  } catch (error) {
    // Half a folder would block the next try. It was empty, so all that is in it is ours.
    const ours = isNew ? [out] : readdirSync(out).map((name) => join(out, name));
    for (const path of ours.filter(existsSync)) rmSync(path, { recursive: true });
    throw new EnvironmentError(`can't write ${out}: ${messageOf(error)}`);
  }
}
