import { availableParallelism } from "node:os";
import { Corpus, isMissingCorpus, requireWritableCorpus, startCorpus } from "../corpus/store.js";
import type { Result } from "../model/findings/result.js";
import { InputError } from "../support/errors.js";
import { checkTarget } from "../targets/flags.js";
import { tallyFor } from "./check-options.js";
import { enginesFor } from "./engines.js";
import { fuzzEach } from "./fuzz.js";
import type { RunOptions } from "./options.js";
import { orPartial } from "./or-partial.js";
import { campaignOf, freshSeed, rangeOf } from "./scheduling/shard.js";

const DEFAULT_TIME_MS = 600_000;

/** Fuzzes each engine in turn. New findings are shrunk and written to the corpus. */
export async function run(options: RunOptions = {}): Promise<Result> {
  const tally = tallyFor(options);
  const { seed = freshSeed(), cases, jobs = availableParallelism() } = options;
  const timeMs = options.timeMs ?? (cases === undefined ? DEFAULT_TIME_MS : undefined);
  if (options.modules !== undefined && options.module === undefined) {
    checkRepository(options);
    return (await import("./every-module.js")).runEveryModule(options.modules, { ...options, seed, timeMs }, run);
  }
  const range = rangeOf(options);
  const result = (): Result => ({ ...tally.result(seed), shard: options.shard, campaign: campaignOf(options) });
  if (options.changed !== undefined) throw new InputError("--changed chooses among the modules of --modules");
  checkTarget(options);
  const corpus = await Corpus.open(options.corpus);
  const engines = await enginesFor(options, tally);
  const newFolder = isMissingCorpus(options.corpus) ? options.corpus : undefined;
  if (newFolder) {
    const sentence = `The corpus ${newFolder} did not exist, so this run starts a new folder.`;
    tally.shortfalls.push({ level: "warning", sentence });
  }
  if (options.shrink !== false || newFolder) requireWritableCorpus(options.corpus);
  const reach = { isRun: true, asked: cases && range.to - range.from } as const;
  const assignment = {
    seed,
    ...range,
    ...reach,
    timeMs: timeMs && timeMs / engines.length,
    jobs,
    corpus,
    replaysPending: true,
  };
  return orPartial(options, result, async () => {
    await fuzzEach(engines, assignment, options, tally);
    if (newFolder) startCorpus(newFolder);
  });
}

function checkRepository({ shard, hints, varFiles, ...options }: RunOptions): void {
  if (shard || hints !== undefined || varFiles)
    throw new InputError("--shard, --hints and --var-file are for one module, and don't go with --modules");
  checkTarget({ ...options, module: options.modules });
}
