import { readFileSync } from "node:fs";
import { join } from "node:path";
import { WorkspacePool } from "../engine/batch/workspace-pool.js";
import { type Engine, locateEngines } from "../engine/install/locate.js";
import { locateProviders } from "../engine/install/providers.js";
import { EXAMPLE_OPTIONS, type ExampleName, exampleFolder, PLANTED, plant } from "../examples/modules/planted.js";
import { selectFeatures } from "../features/features.js";
import { paragraphs, writeBlock } from "../hcl/syntax.js";
import { run } from "../index.js";
import { PACKAGE_ROOT } from "../support/package.js";
import { describeScenario, openTarget } from "../targets/pick.js";
import { inTurn, measure, rateOf, rounded, withFolder } from "./measure.js";

const SEED = "bench-1";
const CASES = { batched: 200, single: 15, network: 60, tested: 5 };
const MINUTE = 60_000;

const MOCKS = `mock_provider "aws" {
  mock_data "aws_availability_zones" {
    defaults = { names = ["us-east-1a", "us-east-1b", "us-east-1c"] }
  }
  mock_data "aws_iam_policy_document" {
    defaults = { json = "{}" }
  }
  mock_resource "aws_iam_role" {
    defaults = { arn = "arn:aws:iam::123456789012:role/flow" }
  }
  mock_resource "aws_cloudwatch_log_group" {
    defaults = { arn = "arn:aws:logs:us-east-1:123456789012:log-group:flow" }
  }
}`;

/** The gain from batching on small modules, and the network's rate beside that of the engine's own `test`. One job each. */
export async function modules(engine: string): Promise<void> {
  const common = { engines: [engine], seed: SEED, shrink: false, jobs: 1 };
  const small = {
    subnets: { module: exampleFolder("subnets") },
    label: { module: exampleFolder("label") },
    "examples/module": { module: join(PACKAGE_ROOT, "examples", "module"), providers: ["local@2.9.0"] },
  };
  const rows = await inTurn(Object.entries(small), async ([module, options]) => {
    const batched = rateOf([await measure({ ...common, ...options, cases: CASES.batched })]);
    const single = rateOf([await measure({ ...common, ...options, cases: CASES.single, batchSize: 1 })]);
    return { module, "cases a second": rounded(batched), singly: rounded(single), gain: rounded(batched / single) };
  });
  console.log(`\n${engine}`);
  console.table(rows);

  const theirs = await rateOfEngineTest(engine);
  const ours = rateOf([
    await measure({ ...common, ...EXAMPLE_OPTIONS.network, module: exampleFolder("network"), cases: CASES.network }),
  ]);
  console.table([
    { "network, cases a second": rounded(ours), "with test": theirs.toFixed(2), gain: rounded(ours / theirs) },
  ]);
}

/** The run's first cases as test files, with the real provider's schemas behind `mock_provider`. It is never configured. */
async function rateOfEngineTest(spec: string): Promise<number> {
  const [engine] = (await locateEngines([spec])) as [Engine];
  const providers = await locateProviders(EXAMPLE_OPTIONS.network.providers);
  const module = exampleFolder("network");
  return WorkspacePool.with(engine, { timeoutMs: 10 * MINUTE }, async (pool) => {
    const target = await openTarget(pool, providers, { module, simulate: true });
    const features = selectFeatures(["all"], engine.release);
    const cases = await inTurn([...Array(CASES.tested).keys()], async (number) =>
      target.generate(SEED, number, features),
    );
    const scenarios = cases.flat();
    const tests = scenarios.map((scenario, number): [string, string] => {
      const runs = describeScenario(scenario).map((lines, index, { length }) =>
        // As in a simulation, the last step is only planned.
        writeBlock(`run "step_${index}"`, [
          `command = ${index < length - 1 ? "apply" : "plan"}`,
          ...writeBlock("variables", lines),
        ]),
      );
      return [`case_${number}.tftest.hcl`, `${paragraphs([[MOCKS], ...runs]).join("\n")}\n`];
    });
    const sources = ["main.tf", "variables.tf"].map(
      (name) => [name, readFileSync(join(module, name), "utf8")] as const,
    );
    return pool.use(async (workspace) => {
      workspace.provider.serve([]);
      workspace.folder.load({ files: new Map([...sources, ...tests]), providers });
      const started = performance.now();
      const { stdout, stderr } = await workspace.run(["test", "-no-color"]);
      // A run that fails ends its file early, which can only make `test` look faster.
      const [outcome] = /\d+ passed, \d+ failed.*/.exec(stdout) ?? [];
      if (!outcome) throw new Error(`test did not run: ${stderr}`);
      console.log(`test: ${outcome}`);
      return CASES.tested / ((performance.now() - started) / 1000);
    });
  });
}

/** How long each planted bug takes to be found and shrunk, and what the repaired modules raise in ten minutes. */
export async function plantedBugs(engine: string): Promise<void> {
  const common = { engines: [engine], seed: SEED, jobs: 1 };
  const found = await inTurn(PLANTED, (bug) =>
    withFolder(async (folder) => {
      const stop = new AbortController();
      const { findings, seconds } = await run({
        ...common,
        ...EXAMPLE_OPTIONS[bug.module],
        module: plant(bug, join(folder, "module")),
        corpus: join(folder, "corpus"),
        timeMs: MINUTE,
        signal: stop.signal,
        onProgress: ({ failing }) => failing > 0 && stop.abort(),
      });
      const hit = findings.find(
        ({ property, violation }) => property === bug.property && violation?.resource === bug.place,
      );
      const row = { bug: bug.name, found: hit !== undefined, case: hit?.case, shrunk: hit && !hit.unshrunk, seconds };
      console.log(JSON.stringify(row));
      return row;
    }),
  );
  console.table(found);
  const repaired = await inTurn(Object.keys(EXAMPLE_OPTIONS) as ExampleName[], async (name) => {
    const { result } = await measure({
      ...common,
      ...EXAMPLE_OPTIONS[name],
      module: exampleFolder(name),
      timeMs: 10 * MINUTE,
    });
    const { checked, rejected } = result.cases;
    return {
      module: name,
      checked,
      "rejected, %": rounded((100 * rejected) / (checked + rejected)),
      findings: result.findings.length,
    };
  });
  console.table(repaired);
}
