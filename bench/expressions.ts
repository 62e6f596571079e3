import type { Result } from "../model/findings/result.js";
import { inTurn, measure, rounded, sum } from "./measure.js";

const SEEDS = ["bench-1", "bench-2", "bench-3"];
const CASES = 400;

/** How many expressions are judged a second, each with its twins. */
export async function expressions(engine: string): Promise<void> {
  const samples = await inTurn(SEEDS, (seed) =>
    measure({ engines: [engine], seed, features: ["expressions"], cases: CASES, shrink: false }),
  );
  const total = (pick: (result: Result) => number | undefined): number =>
    sum(samples.map(({ result }) => pick(result) ?? 0));
  const judged = total(({ coverage }) => coverage.expressions?.judged);
  const failed = total(({ coverage }) => coverage.expressions?.failed);
  console.log(`\n${engine}`);
  console.table([
    {
      judged,
      "a second": rounded(judged / total(({ seconds }) => seconds)),
      "% in error": rounded((100 * failed) / judged),
    },
  ]);
}
