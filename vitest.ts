import { existsSync } from "node:fs";
import picocolors from "picocolors";
import { describe, type TestContext, test } from "vitest";
import { checkOptions } from "./campaign/check-options.js";
import type { CorpusOptions, RunOptions } from "./campaign/options.js";
import { replayFiles } from "./campaign/replay.js";
import { run } from "./campaign/run.js";
import { DEFAULT_DIR, readDefects, type Stored } from "./corpus/store.js";
import { type Engine, locateEngines } from "./engine/install/locate.js";
import { locateProviders, providerFor } from "./engine/install/providers.js";
import { decide } from "./model/findings/decision.js";
import { providerOf } from "./model/findings/finding.js";
import type { Replayed, Result } from "./model/findings/result.js";
import { releaseName } from "./model/release.js";
import { commandToRecordFix, explainOutcome, isFixed } from "./reports/matrix.js";
import { renderResult } from "./reports/terminal.js";
import { printable } from "./reports/text.js";
import { withhold } from "./reports/withhold.js";

export interface CorpusTestOptions extends Omit<CorpusOptions, "signal"> {
  /** What a known defect that no longer shows does to its test. Default: `warn`, which passes it. */
  readonly whenFixed?: "warn" | "fail";
}

export type CampaignTestOptions = Omit<RunOptions, "signal">;

const DEFAULT_SEED = "vitest";
const DEFAULT_CASES = 50;

/** Each engine command has a limit of its own. */
const NO_TIMEOUT = { timeout: 0 };

/** Adds a test for each file in the corpus folder on each engine. Await it: it reads the folder and finds the engines. */
export async function testCorpus(options: CorpusTestOptions = {}): Promise<void> {
  const { whenFixed: _, ...shared } = options;
  for (const { sentence } of checkOptions(shared)) console.warn(printable(sentence));
  const folder = options.corpus ?? DEFAULT_DIR;
  // The default folder is only made by the first finding, but a name that leads nowhere is a mistake.
  const files = options.corpus !== undefined || existsSync(folder) ? await readDefects(folder) : [];
  const engines = files.length > 0 ? await locateEngines(options.engines) : [];
  describe(`planfuzz: ${folder}`, () => {
    if (files.length === 0) test.skip("holds no files yet");
    for (const stored of files) {
      const { id, witness } = stored.defect;
      if (!witness) test.skip(`${id} holds no scenario to replay`);
      for (const engine of witness ? engines : []) {
        const name = `${id} on ${releaseName(engine.release)}`;
        test.concurrent(name, NO_TIMEOUT, (context) => replayAsTest(stored, engine, options, context));
      }
    }
  });
}

/** Adds a test that runs a short campaign, the same one each time. New findings are written to the corpus. */
export function testCampaign(options: CampaignTestOptions = {}): void {
  const { seed = DEFAULT_SEED, cases = options.timeMs === undefined ? DEFAULT_CASES : undefined } = options;
  test(`planfuzz: seed ${seed} finds nothing new`, NO_TIMEOUT, async ({ signal }) => {
    const result = await run({ ...options, seed, cases, signal });
    const { outcome, warnings } = decide(result);
    if (outcome !== "passed") throw new Error(report(result, options));
    for (const warning of warnings) console.warn(printable(warning));
  });
}

async function replayAsTest(
  { defect, file }: Stored,
  engine: Engine,
  { whenFixed, ...options }: CorpusTestOptions,
  context: TestContext,
): Promise<void> {
  // The providers are named for the whole folder, and a file may be for none of them.
  const source = providerOf(defect);
  const providers = source && !providerFor(source, await locateProviders(options.providers)) ? [] : options.providers;
  const alone = await replayFiles(file, { ...options, providers, engines: [engine.spec], signal: context.signal });
  // Here, as in the replay of a folder, a known defect is expected to show.
  const result = { ...alone, failsOn: undefined };
  const { outcome } = decide(result);
  const [replayed] = result.replayed ?? [];
  // Without a status, the release is not known to have what the scenario needs.
  if (outcome === "incomplete" && replayed && !replayed.recorded && !context.signal.aborted) {
    return context.skip(`${defect.id} on ${replayed.engine}: ${explainOutcome(replayed)}`);
  }
  if (outcome !== "passed" || !replayed) throw new Error(report(result, options));
  if (!isFixed(replayed)) return;
  if (defect.flaky) return context.skip("flaky, and did not show this time");
  if (whenFixed === "fail") throw new Error(noticeOfFix(replayed, options));
  console.warn(noticeOfFix(replayed, options));
}

function noticeOfFix(replayed: Replayed, { corpus }: CorpusOptions): string {
  return `${replayed.id} no longer shows on ${replayed.engine}. Record the fix: ${commandToRecordFix(replayed, corpus)}`;
}

function report(result: Result, { corpus, fresh }: CorpusOptions): string {
  const shown = process.env.CI ? withhold(result) : result;
  const lines = renderResult({ ...shown, corpus, fresh }, { colors: picocolors.createColors(false) });
  return [...lines, ...(shown === result ? [] : ["These tests withhold details only where CI is set."])].join("\n");
}
