import { existsSync, mkdirSync } from "node:fs";
import { availableParallelism } from "node:os";
import { dirname, join } from "node:path";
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
import type { Target } from "../../targets/target.js";
import { defaultEngine, type ExportOptions } from "../export.js";
import { writeGoTest } from "./go.js";
import type { Suite } from "./suite.js";
import { writeSuite } from "./suite.js";
import { writeModuleTest } from "./tftest.js";

/** Writes a finding that has just been seen to show as a test, and gives its path. `out` may hold the user's own tests. */
export async function exportTest(defect: Defect, out: string, options: ExportOptions & TargetOptions): Promise<string> {
  const { id, witness } = defect;
  const { signal } = options;

  if (witness?.scenario.kind !== (options.module ? "module" : "provider")) {
    const [kind, flag] = options.module ? ["module", "--module"] : ["provider", "--go-test"];
    throw new InputError(`${id} is no finding in a ${kind}. Leave out ${flag}`);
  }
  const { scenario } = witness;
  const path = join(out, options.module ? `${id}.tftest.hcl` : `planfuzz_${id.replaceAll("-", "_")}_test.go`);
  refuseExisting(path);
  const text = await withTarget(options.engine ?? defaultEngine(defect), options, async (target, pool) => {
    const objection = target.objection(witness.scenario);
    if (objection) throw new InputError(`${id} can't run: ${objection}`);
    // The file may be a stranger's, so only its values go into the test. The rest is what this run shows.
    const ran = await runStored(target, defect, { tries: 1, isKnown: () => false, signal });
    if (!ran?.violation) {
      throw new InputError(
        `${id} does not show in ${options.module ?? target.provider?.spec}, so no test of it would fail`,
      );
    }
    const { violation } = ran;
    if (scenario.kind === "provider") return writeGoTest(id, scenario, violation, target.schemas ?? {}, out);
    const shown = { id, scenario: scenario as ModuleScenario, violation };
    return pool.use((workspace) => writeModuleTest(shown, target.folder as Folder, workspace, signal));
  });
  writeTest(path, text);
  return path;
}

/** Writes a module's suite, and gives its path. */
export async function exportSuite(
  out: string,
  cases: number,
  options: ExportOptions & TargetOptions,
): Promise<Suite & { readonly path: string }> {
  const path = join(out, "planfuzz.tftest.hcl");
  refuseExisting(path);
  const suite = await withTarget(options.engine, options, (target, pool) =>
    writeSuite(target, pool, cases, options.signal),
  );
  writeTest(path, suite.text);
  return { ...suite, path };
}

async function withTarget<T>(
  spec: string | undefined,
  options: ExportOptions & TargetOptions,
  work: (target: Target, pool: WorkspacePool) => Promise<T>,
): Promise<T> {
  const { onInstall, signal, passEnv } = options;
  const [engine] = (await locateEngines(spec === undefined ? undefined : [spec], onInstall, signal, passEnv)) as [
    Engine,
  ];
  const providers = await locateProviders(options.providers, onInstall, signal);
  return WorkspacePool.with(engine, { ...options, jobs: availableParallelism() }, async (pool) =>
    work(await openTarget(pool, providers, options), pool),
  );
}

function refuseExisting(path: string): void {
  if (existsSync(path)) throw new InputError(`${path} exists, and nothing is overwritten`);
}

function writeTest(path: string, text: string): void {
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeWhole(path, text);
  } catch (error) {
    throw new EnvironmentError(`can't write ${path}: ${messageOf(error)}`);
  }
}
