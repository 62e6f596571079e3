import { availableParallelism } from "node:os";
import { Corpus } from "../corpus/store.js";
import type { Result } from "../model/findings/result.js";
import { checkTarget } from "../targets/flags.js";
import { enginesFor } from "./engines.js";
import { fuzzEach } from "./fuzz.js";
import type { RunOptions } from "./options.js";
import { orPartial } from "./or-partial.js";
import { campaignOf, freshSeed, rangeOf } from "./scheduling/shard.js";
import { Tally } from "./tally.js";

const DEFAULT_TIME_MS = 600_000;

/** Fuzzes each engine in turn. New findings are shrunk and written to the corpus. */
export async function run(options: RunOptions = {}): Promise<Result> {
  const { seed = freshSeed(), cases, jobs = availableParallelism() } = options;
  const timeMs = options.timeMs ?? (cases === undefined ? DEFAULT_TIME_MS : undefined);
  const tally = new Tally(options.failOn);
  const range = rangeOf(options);
  const result = (): Result => ({ ...tally.result(seed), shard: options.shard, campaign: campaignOf(options) });
  checkTarget(options);
  const corpus = await Corpus.open(options.corpus);
  const engines = await enginesFor(options, tally);
  const assignment = { seed, ...range, timeMs: timeMs && timeMs / engines.length, jobs, corpus, replaysPending: true };
  return orPartial(options, result, () => fuzzEach(engines, assignment, options, tally));
}
