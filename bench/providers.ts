import { inTurn, measure, rateOf, rounded } from "./measure.js";

const PROVIDERS = ["random@3.9.0", "time@0.14.0", "tls@4.3.0", "null@3.3.0", "cloudinit@2.4.0", "local@2.9.0"];
const CASES = { batched: 200, single: 12 };

/** The shipped hints' share of rejected cases, and the gain from batching. */
export async function providers(engine: string): Promise<void> {
  const rows = await inTurn(PROVIDERS, async (provider) => {
    const options = { engines: [engine], providers: [provider], seed: "bench-1", shrink: false };
    const batched = await measure({ ...options, cases: CASES.batched });
    const single = await measure({ ...options, cases: CASES.single, batchSize: 1 });
    return {
      provider,
      "rejected, %": rounded((100 * batched.result.cases.rejected) / CASES.batched),
      "cases a second": rounded(rateOf([batched])),
      singly: rounded(rateOf([single])),
      gain: rounded(rateOf([batched]) / rateOf([single])),
    };
  });
  console.log(`\n${engine}`);
  console.table(rows);
}
