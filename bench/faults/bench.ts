import { writeFileSync } from "node:fs";
import { join } from "node:path";
import PQueue from "p-queue";
import { type Engine, locateEngines } from "../../engine/install/locate.js";
import { shellWords } from "../../export/shell.js";
import { type Finding, run } from "../../index.js";
import { memoized } from "../../support/records.js";
import { withFolder } from "../measure.js";
import { FAULTS } from "./catalogue.js";

const SEED = "faults";
/** Cases run in shards of this many, until one shows the fault. */
const SHARD = 100;
const MOST_CASES = 3000;
const JOBS = 2;

/** For each planted fault whose name has `named` in it, how many cases `run` needs to report something that it does not on the real engine. */
export async function faults(spec: string, named: string = ""): Promise<void> {
  const [engine] = (await locateEngines([spec])) as [Engine];
  const healthy = memoized((index) => findingsOn(spec, Number(index)));
  const rowFor = async (fault: string, wrapper: string): Promise<object> => {
    const command = shellWords([process.execPath, join(import.meta.dirname, "engine.js"), fault, engine.path]);
    writeFileSync(wrapper, `#!/bin/sh\nexec ${command} "$@"\n`, { mode: 0o755 });
    for (let index = 1; index <= MOST_CASES / SHARD; index++) {
      const found = await findingsOn(wrapper, index);
      const usual = found.length > 0 ? await healthy(String(index)) : [];
      const [first] = found
        .filter(({ id }) => !usual.some((one) => one.id === id))
        .sort((a, b) => (a.case ?? 0) - (b.case ?? 0));
      if (first)
        return { fault, cases: (first.case ?? 0) + 1, property: first.property, symptom: first.violation?.symptom };
    }
    return { fault, cases: `not in ${MOST_CASES}` };
  };
  const rows = await withFolder((folder) =>
    new PQueue({ concurrency: JOBS }).addAll(
      Object.keys(FAULTS)
        .filter((fault) => fault.includes(named))
        .map((fault, at) => async () => {
          const row = await rowFor(fault, join(folder, `engine${at}`));
          console.error(JSON.stringify(row));
          return row;
        }),
    ),
  );
  console.log(`\n${spec}`);
  console.table(rows);
}

function findingsOn(engine: string, index: number): Promise<Finding[]> {
  const cases = { seed: SEED, cases: MOST_CASES, shard: { index, count: MOST_CASES / SHARD } };
  return withFolder(async (corpus) => {
    const { findings } = await run({ engines: [engine], ...cases, corpus, shrink: false, jobs: 1 });
    return findings.filter(({ status }) => status !== "known");
  });
}
