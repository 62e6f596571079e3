import { join } from "node:path";
import { EXAMPLE_OPTIONS, type ExampleName, exampleFolder, PLANTED, plant } from "../examples/modules/planted.js";
import { run } from "../index.js";
import { PACKAGE_ROOT } from "../support/package.js";
import { inTurn, measure, rateOf, rounded, withFolder } from "./measure.js";

const SEED = "bench-1";
const CASES = { batched: 200, single: 15 };
const MINUTE = 60_000;

/** The gain from batching on small modules, with one job. */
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
