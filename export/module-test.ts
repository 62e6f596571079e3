import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { runStored } from "../campaign/run-stored.js";
import { WorkspacePool } from "../engine/batch/workspace-pool.js";
import { type Engine, locateEngines } from "../engine/install/locate.js";
import { locateProviders } from "../engine/install/providers.js";
import type { Defect } from "../model/findings/finding.js";
import { EnvironmentError, InputError, messageOf } from "../support/errors.js";
import type { TargetOptions } from "../targets/options.js";
import { openTarget, targetKindOf } from "../targets/pick.js";
import { defaultEngine, type ExportOptions } from "./export.js";

/** Writes a module's finding as a test that has been seen to fail, and gives its path. `out` may be the module's own tests. */
export async function exportTest(defect: Defect, out: string, options: ExportOptions & TargetOptions): Promise<string> {
  const { id, witness } = defect;
  const { onInstall, signal } = options;
  if (!witness || !targetKindOf(witness.scenario).isExportedAsTest) {
    throw new InputError(`${id} is no finding in a module. Leave out --module`);
  }
  const path = join(out, `${id}.tftest.hcl`);
  if (existsSync(path)) throw new InputError(`${path} exists, and nothing is overwritten`);
  const [engine] = (await locateEngines([options.engine ?? defaultEngine(defect)], onInstall, signal)) as [Engine];
  const providers = await locateProviders(options.providers, onInstall, signal);
  const text = await WorkspacePool.with(engine, options, async (pool) => {
    const target = await openTarget(pool, providers, options);
    const objection = target.objection(witness.scenario);
    if (objection) throw new InputError(`${id} can't run: ${objection}`);
    // The file may be a stranger's, so only its values go into the test. The rest is what this run shows.
    const ran = await runStored(target, defect, { tries: 1, isKnown: () => false, signal });
    if (!ran?.violation) throw new InputError(`${id} does not show in ${options.module}, so no test of it would fail`);
    return target.regressionTest?.(id, witness.scenario, ran.violation);
  });
  try {
    mkdirSync(out, { recursive: true });
    writeFileSync(path, text ?? "");
  } catch (error) {
    throw new EnvironmentError(`can't write ${path}: ${messageOf(error)}`);
  }
  return path;
}
