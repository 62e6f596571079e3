import { cpSync, mkdtempSync, readdirSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import semver from "semver";
import { DEFAULT_TIMEOUT_MS, Lanes } from "../campaign/lanes.js";
import { statusOn } from "../corpus/status.js";
import { type Engine, locateEngines, PINNED } from "../engine/locate.js";
import { BUILT_IN_SINCE } from "../model/built-in.js";
import { EnvironmentError, InputError, messageOf } from "../model/errors.js";
import type { Defect } from "../model/finding.js";
import { isAtLeast, parseRelease, releaseName } from "../model/release.js";
import type { Violation } from "../model/violation.js";
import { Exporter } from "./exporter.js";
import type { Form } from "./script-parts.js";
import type { Witnessed } from "./try-form.js";

export interface ExportOptions {
  /** Default: a release on which the defect is on record. */
  readonly engine?: string;
  readonly timeoutMs?: number;
  readonly onInstall?: (name: string) => void;
  readonly signal?: AbortSignal;
}

export interface Exported {
  readonly form: Form;
  readonly engine: Engine;
  readonly violation: Violation;
}

/** Writes a folder in which both `check` and the script have been seen to show a defect, or else nothing. */
export async function exportDefect(defect: Defect, out: string, options: ExportOptions = {}): Promise<Exported> {
  const witnessed = exportable(defect);
  refuseOccupied(out);
  const { signal, timeoutMs = DEFAULT_TIMEOUT_MS } = options;
  const [engine] = (await locateEngines([options.engine ?? releaseFor(defect)], options.onInstall, signal)) as [Engine];
  const { reproduction } = await Lanes.with(engine, { timeoutMs }, (lanes) =>
    lanes.use(async (workspace) => {
      const scratch = mkdtempSync(join(tmpdir(), "planfuzz-export-"));
      try {
        const best = await new Exporter(witnessed, workspace, scratch, { timeoutMs, signal }).best();
        deliver(best.dir, out);
        return best;
      } finally {
        rmSync(scratch, { recursive: true, force: true });
      }
    }),
  );
  return { form: reproduction.form, engine, violation: reproduction.violation };
}

/** A release that has the built-in type if possible: the origin's, the pinned one, or the newest on record. */
export function releaseFor(defect: Defect): string {
  const ranges = defect.statuses.toSorted((a, b) => semver.rcompare(a.from, b.from));
  const candidates = [defect.origin?.engine ?? "", PINNED, ...ranges.map(({ product, from }) => `${product}@${from}`)]
    .flatMap((name) => parseRelease(name) ?? [])
    .filter((release) => !semver.prerelease(release.version) && (statusOn(defect, release) ?? "fixed") !== "fixed");
  const chosen = candidates.find((release) => isAtLeast(release, BUILT_IN_SINCE)) ?? candidates[0];
  if (!chosen) throw new InputError(`no release is on record on which ${defect.id} shows. Name one with --engine`);
  return releaseName(chosen);
}

export function exportable(defect: Defect): Witnessed {
  const { id, witness } = defect;
  if (!witness)
    throw new InputError(`${id} holds no scenario: the details of what may be a security matter are not shipped`);
  if (witness.scenario.module) {
    throw new InputError(
      `${id} is a finding in a module, which the file does not hold. Give its maintainers the variables that ` +
        `\`planfuzz corpus show ${id}\` prints`,
    );
  }
  return { ...defect, witness };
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
  try {
    cpSync(dir, out, { recursive: true });
  } catch (error) {
    throw new EnvironmentError(`can't write ${out}: ${messageOf(error)}`);
  }
}
