import { replayCase } from "../index.js";
import { uniqueBy } from "../support/records.js";
import { inTurn, measure, mebibytes, median, rateOf, rounded, sum, withFolder } from "./measure.js";
import type { Sample } from "./sample.js";

const SEEDS = ["bench-1", "bench-2", "bench-3"];
/** Of each seed. The single runs take the first of the same cases. */
const CASES = { core: 1200, all: 600, single: 20 };
const SHRINKS = 7;

/** Throughput with and without batching and shrinking, and the times to find and to shrink. */
export async function speed(engine: string): Promise<void> {
  const ofSeeds = (features: "core" | "all", more: object): Promise<Sample[]> =>
    inTurn(SEEDS, (seed) =>
      measure({ engines: [engine], seed, features: [features], cases: CASES[features], ...more }),
    );
  const compare = async (features: "core" | "all"): Promise<Comparison> => ({
    features,
    batched: await ofSeeds(features, { shrink: false }),
    single: await ofSeeds(features, { shrink: false, batchSize: 1, cases: CASES.single }),
  });
  const [core, all] = [await compare("core"), await compare("all")];
  const shrinking = rateOf(await ofSeeds("all", {}));

  console.log(`\n${engine}`);
  console.table([core, all].map(rowOf));
  console.log(
    `with shrinking: ${rounded(shrinking)} a second, ${Math.round((100 * shrinking) / rateOf(all.batched))}%`,
  );
  console.table(timesToFind(all));
  const times = await timesToShrink(engine, all.batched);
  console.log(`seconds to confirm and shrink: median ${median(times)} of ${times.join(", ")}`);
}

interface Comparison {
  readonly features: string;
  readonly batched: readonly Sample[];
  readonly single: readonly Sample[];
}

function rowOf({ features, batched, single }: Comparison): object {
  const own = sum(batched.map(({ ownCpuSeconds }) => ownCpuSeconds));
  const engine = sum(batched.map(({ engineCpuSeconds }) => engineCpuSeconds));
  const cases = sum(batched.map(({ result }) => result.cases.checked + result.cases.rejected));
  return {
    features,
    "cases a second": rounded(rateOf(batched)),
    singly: rounded(rateOf(single)),
    gain: rounded(rateOf(batched) / rateOf(single)),
    "own CPU, %": Math.round((100 * own) / (own + engine)),
    "engine CPU, ms a case": rounded((1000 * engine) / cases),
    "peak MiB": mebibytes(Math.max(...batched.map(({ peakMemoryBytes }) => peakMemoryBytes))),
  };
}

/** A seed has the same cases however they run, so the single time is the first hit's number over the single rate. */
function timesToFind({ batched, single }: Comparison): object[] {
  const ids = uniqueBy(batched.flatMap(({ result }) => result.findings.map(({ id }) => id))).sort();
  return ids.map((id) => {
    const firsts = batched.map(({ result }) => result.findings.find((one) => one.id === id)?.case ?? Infinity);
    const seconds = batched.map(
      ({ timeline }, at) => timeline.find(([, done]) => done > (firsts[at] ?? 0))?.[0] ?? Infinity,
    );
    return { id, "median seconds to find": median(seconds), singly: rounded((median(firsts) + 1) / rateOf(single)) };
  });
}

/** For the first hits of distinct defects, each treated as new. */
function timesToShrink(engine: string, samples: readonly Sample[]): Promise<number[]> {
  const hits = samples.flatMap(({ result: { seed, findings } }) =>
    findings.map((one) => ({ ...one, seed: seed ?? "" })),
  );
  const earliest = uniqueBy(hits, ({ id }) => id).sort((a, b) => (a.case ?? 0) - (b.case ?? 0));
  return inTurn(earliest.slice(0, SHRINKS), ({ seed, case: first }) =>
    withFolder(
      async (corpus) => (await replayCase({ engines: [engine], seed, case: first ?? 0, fresh: true, corpus })).seconds,
    ),
  );
}
