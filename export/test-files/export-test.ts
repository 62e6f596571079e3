import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { runStored } from "../../campaign/run-stored.js";
import { WorkspacePool } from "../../engine/batch/workspace-pool.js";
import { type Engine, locateEngines } from "../../engine/install/locate.js";
import { locateProviders } from "../../engine/install/providers.js";
import type { Folder } from "../../loader/prepare.js";
import type { Defect } from "../../model/findings/finding.js";
import type { ModuleScenario } from "../../model/scenario/scenario.js";
import { EnvironmentError, InputError, messageOf } from "../../support/errors.js";
import { writeWhole } from "../../support/shared-folder.js";
import type { TargetOptions } from "../../targets/options.js";
import { openTarget } from "../../targets/pick.js";
import { defaultEngine, type ExportOptions } from "../export.js";
import { writeGoTest } from "./go.js";
import { writeModuleTest } from "./tftest.js";

/** Writes a finding that has just been seen to show as a test, and gives its path. `out` may hold the user's own tests. */
export async function exportTest(defect: Defect, out: string, options: ExportOptions & TargetOptions): Promise<string> {
  const { id, witness } = defect;
  const { onInstall, signal } = options;

  if (witness?.scenario.kind !== (options.module ? "module" : "provider")) {
    const [kind, flag] = options.module ? ["module", "--module"] : ["provider", "--go-test"];
    throw new InputError(`${id} is no finding in a ${kind}. Leave out ${flag}`);
  }
  const { scenario } = witness;
  const path = join(out, options.module ? `${id}.tftest.hcl` : `planfuzz_${id.replaceAll("-", "_")}_test.go`);
  if (existsSync(path)) throw new InputError(`${path} exists, and nothing is overwritten`);
  const [engine] = (await locateEngines(
    [options.engine ?? defaultEngine(defect)],
    onInstall,
    signal,
    options.passEnv,
  )) as [Engine];
  const providers = await locateProviders(options.providers, onInstall, signal);
  const text = await WorkspacePool.with(engine, options, async (pool) => {
    const target = await openTarget(pool, providers, options);
    const objection = target.objection(witness.scenario);
    if (objection) throw new InputError(`${id} can't run: ${objection}`);
    // The file may be a stranger's, so only its values go into the test. The rest is what this run shows.
    const ran = await runStored(target, defect, { tries: 1, isKnown: () => false, signal });
    if (!ran?.violation) {
      throw new InputError(
        `${id} does not show in ${options.module ?? providers[0]?.spec}, so no test of it would fail`,
      );
    }
    const { violation } = ran;
    if (scenario.kind === "provider") return writeGoTest(id, scenario, violation, target.schemas ?? {}, out);
    const shown = { id, scenario: scenario as ModuleScenario, violation };
    return pool.use((workspace) => writeModuleTest(shown, target.folder as Folder, workspace, signal));
  });
  try {
    mkdirSync(out, { recursive: true });
    writeWhole(path, text);
  } catch (error) {
    throw new EnvironmentError(`can't write ${path}: ${messageOf(error)}`);
  }
  return path;
}
