import type { Command } from "commander";
import { InputError } from "../support/errors.js";
import { EXIT, isInconclusive } from "./exit-code.js";
import { generating, nonEmpty, shared, wholeNumberFrom } from "./flags.js";
import { type CampaignFlags, perform } from "./perform.js";
import { pathOrId } from "./pick.js";

interface ReplayFlags extends CampaignFlags {
  readonly seed?: string;
  readonly case?: number;
  readonly gitBisect?: boolean;
}

export function addReplayCommand(program: Command): void {
  const command = program
    .command("replay")
    .description("run a corpus file, a folder of them, the whole corpus or one generated case again")
    .argument("[file-or-dir]", "a corpus file, its id, or a folder of files (default: the whole corpus)", nonEmpty)
    .option("--seed <seed>", "the seed of the run that had the case", nonEmpty)
    .option("--case <number>", "the number of the case, counted from 0", wholeNumberFrom(0))
    .option("--git-bisect", "exit as `git bisect run` expects: 0 good, 1 bad, 125 can't tell")
    .action(action);
  for (const option of generating(shared.corpus())) command.addOption(option);
}

async function action(name: string | undefined, flags: ReplayFlags): Promise<void> {
  const path = name && (await pathOrId(name, flags.corpus));
  const rerun = process.argv.slice(2);
  const { seed, case: index } = flags;
  if ((seed === undefined) !== (index === undefined)) throw new InputError("--seed and --case go together: give both");
  if (path !== undefined && seed !== undefined) throw new InputError("give a path, or --seed and --case, but not both");
  const { replayCase, replayFiles } = await import("../campaign/replay.js");
  if (seed !== undefined && index !== undefined) {
    await perform(flags, { full: true, rerun }, (options) => replayCase({ ...options, seed, case: index }));
  } else {
    let cantTell = false;
    await perform(flags, { full: true, reads: path, rerun }, async (options) => {
      const result = await replayFiles(path, options);
      cantTell = isInconclusive(result);
      return result;
    });
    if (flags.gitBisect && cantTell && process.exitCode === EXIT.clean) process.exitCode = EXIT.untestable;
  }
}
