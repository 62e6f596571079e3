import { WorkspacePool } from "../engine/batch/workspace-pool.js";
import type { Engine } from "../engine/install/locate.js";
import { locateEngines } from "../engine/install/locate.js";
import { locateProviders } from "../engine/install/providers.js";
import { requireTestable, runTestFiles } from "../export/test-files/engine-test.js";
import { mocks } from "../export/test-files/mocks.js";
import { planBlock, plannedScenarios } from "../export/test-files/suite.js";
import { paragraphs } from "../hcl/syntax.js";
import { textOfLines } from "../hcl/write/step.js";
import type { Folder } from "../loader/prepare.js";
import { openTarget } from "../targets/pick.js";
import { rounded } from "./measure.js";

const SEED = "bench-1";
const INPUTS = 10;
const TIMEOUT_MS = 1_800_000;

/** The rate at which a module's inputs are planned, beside that of the engine's `test` with mocks. One job each. */
export async function moduleFolder(spec: string, module: string, providerSpecs: readonly string[]): Promise<void> {
  const [engine] = (await locateEngines([spec])) as [Engine];
  const providers = await locateProviders(providerSpecs);
  await WorkspacePool.with(engine, { timeoutMs: TIMEOUT_MS }, async (pool) => {
    const target = await openTarget(pool, providers, { module, simulate: true });
    const folder = target.folder as Folder;
    const scenarios = await plannedScenarios(target, SEED, INPUTS);
    const rateOf = async (work: () => Promise<unknown>): Promise<number> => {
      const started = performance.now();
      await work();
      return INPUTS / ((performance.now() - started) / 1000);
    };
    const ours = await rateOf(() => target.judge(scenarios));

    // A run that fails ends its file, so each has its own. The real providers give the mocks their schemas, and are never configured.
    const { simulated } = folder.prepared;
    const tests = scenarios.map(({ steps: [inputs = {}] }, at) => [
      `run${at}.tftest.hcl`,
      textOfLines(paragraphs([...(simulated ? mocks(folder, simulated) : []), planBlock(inputs, at)])),
    ]);
    const real = { ...folder, prepared: { ...folder.prepared, simulated: undefined, providers: folder.providers } };
    requireTestable(folder, engine.release);
    const theirs = await rateOf(async () => {
      const printed = await pool.use((workspace) => runTestFiles(Object.fromEntries(tests), real, workspace));
      console.log(`test: ${/\d+ passed, \d+ failed.*/.exec(printed)?.[0] ?? printed}`);
    });
    console.table([
      { module, "inputs a second": ours.toFixed(2), "with test": theirs.toFixed(2), gain: rounded(ours / theirs) },
    ]);
  });
}
