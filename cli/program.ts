import { inspect } from "node:util";
import { Command, CommanderError } from "commander";
import { printable } from "../reports/text.js";
import { EnvironmentError, InputError } from "../support/errors.js";
import { keepHeapSmall } from "../support/heap.js";
import { VERSION } from "../support/package.js";
import { addBisectCommand } from "./bisect-command.js";
import { addCheckCommand } from "./check-command.js";
import { addCorpusCommands } from "./corpus-commands.js";
import { EXIT } from "./exit-code.js";
import { addExportCommand } from "./export-command.js";
import { addHintsCommand } from "./hints-command.js";
import { addMergeCommand } from "./merge-command.js";
import { complain } from "./output.js";
import { addReplayCommand } from "./replay-command.js";
import { addRunCommand } from "./run-command.js";
import { addServeCommand } from "./serve-command.js";

/** Says what went wrong, unless commander has, and gives the exit code. */
export function explain(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.clean : EXIT.usage;
  if (error instanceof InputError || error instanceof EnvironmentError) {
    complain(error.message);
    return error instanceof InputError ? EXIT.usage : EXIT.broken;
  }
  complain(`internal error in version ${VERSION}. Please report it, with the command and what follows.`);
  process.stderr.write(`${inspect(error).split("\n").map(printable).join("\n")}\n`);
  return EXIT.broken;
}

keepHeapSmall();

/** Carries out the command line in `process.argv`, and sets `process.exitCode`. */
export async function runProgram(): Promise<void> {
  const program = new Command("planfuzz")
    .description("Property-based fuzzing of the plan/apply contract of real Terraform and OpenTofu binaries")
    .version(VERSION)
    .exitOverride()
    .configureOutput({ outputError: (message) => complain(message.replace(/^error: /, "")) });
  // Commands import the campaign on use: it loads gRPC and an HCL parser, which `--help` and `corpus` need not wait for.
  addRunCommand(program);
  addReplayCommand(program);
  addCheckCommand(program);
  addExportCommand(program);
  addServeCommand(program);
  addBisectCommand(program);
  addMergeCommand(program);
  addCorpusCommands(program);
  addHintsCommand(program);

  await program.parseAsync().catch((error: unknown) => {
    process.exitCode = explain(error);
  });
}
