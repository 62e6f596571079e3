import { type Command, Option } from "commander";
import { freshSeed } from "../campaign/scheduling/shard.js";
import type { Shard } from "../model/findings/result.js";
import { printable } from "../reports/text.js";
import { generating, milliseconds, nonEmpty, shardOf, shared, wholeNumberFrom } from "./flags.js";
import { type CampaignFlags, perform } from "./perform.js";

interface RunFlags extends CampaignFlags {
  readonly seed?: string;
  readonly cases?: number;
  readonly time?: number;
  readonly shard?: Shard;
  readonly modules?: string;
  readonly changed?: string;
}

export function addRunCommand(program: Command): void {
  const command = program
    .command("run")
    .description("fuzz an engine, a provider or a module, and keep what is found in the corpus")
    .option("--seed <seed>", "any text: the same seed gives the same cases (default: a random one)", nonEmpty)
    .option("--cases <count>", "how many cases to run on each engine", wholeNumberFrom(1))
    .option("--time <duration>", "the time for the whole run (default: 10m, unless --cases is given)", milliseconds)
    .option("--shard <i/n>", "run the i-th of n shares of the cases, counted from 1. Needs --seed", shardOf)
    .addOption(
      new Option("--modules <dir>", "fuzz every module in this folder, into one report")
        .argParser(nonEmpty)
        .conflicts("module"),
    )
    .option(
      "--changed <ref>",
      "with --modules: only those that differ from this Git ref, or call one that does",
      nonEmpty,
    )
    .action(action);
  for (const option of generating(shared.corpusToStart())) command.addOption(option);
}

async function action(flags: RunFlags): Promise<void> {
  const { run } = await import("../campaign/run.js");
  const { seed = freshSeed(), cases, time: timeMs, shard, modules, changed } = flags;
  const rerun = [...process.argv.slice(2), ...(flags.seed === undefined ? ["--seed", seed] : [])];
  // A shard must not get a seed of its own, and `run` says so.
  const given = { seed: shard ? flags.seed : seed, cases, timeMs, shard, modules, changed };
  // The seed comes first, so that a run that is killed can be repeated.
  const opening = printable(`seed ${seed}${shard ? `, shard ${shard.index}/${shard.count}` : ""}`);
  await perform(flags, { full: false, opening, rerun }, (options) => run({ ...options, ...given }));
}
