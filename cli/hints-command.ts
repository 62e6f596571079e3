import { existsSync } from "node:fs";
import { type Command, Option } from "commander";
import { InputError, messageOf } from "../support/errors.js";
import { writeWhole } from "../support/shared-folder.js";
import type { TargetOptions } from "../targets/options.js";
import { nonEmpty, shared } from "./flags.js";
import { repeatable } from "./target-flags.js";

interface InitFlags extends Pick<TargetOptions, "source" | "hints" | "allowReal" | "passEnv"> {
  readonly provider?: string;
  readonly module?: string;
  readonly resource?: readonly string[];
  readonly engine?: readonly string[];
  readonly out?: string;
}

export function addHintsCommand(program: Command): void {
  program
    .command("hints")
    .description("work with hints files, which give valid values for a provider's attributes or a module's variables")
    .command("init")
    .description("print a starter hints file from a provider's schema or a module's variables")
    .option("--provider <provider>", "a path, NAMESPACE/NAME=PATH or a release such as random@3.9.0", nonEmpty)
    .addOption(repeatable("--resource <type>", "list only this resource type"))
    .addOption(
      new Option("--module <dir>", "a module, in place of a provider")
        .argParser(nonEmpty)
        .conflicts(["provider", "resource", "source", "allowReal", "hints"]),
    )
    .option("--source <dir>", "the provider's repository: learn from its docs, examples and acceptance tests", nonEmpty)
    .option("--allow-real", "also learn by creating and destroying real objects")
    .option("--hints <file>", "with --allow-real: a file with the provider's settings", nonEmpty)
    .addOption(repeatable("--pass-env <name>", "with --allow-real: hand an environment variable to the provider"))
    .addOption(shared.engine())
    .option("--out <file>", "write to this file, which must not exist yet", nonEmpty)
    .action(init);
}

async function init({ resource: resources, engine, out, ...options }: InitFlags): Promise<void> {
  const { starterHintsFor } = await import("../targets/pick.js");
  const text = await starterHintsFor({ ...options, resources }, engine);
  if (out === undefined) return void process.stdout.write(text);
  if (existsSync(out)) throw new InputError(`${out} exists already`);
  try {
    writeWhole(out, text);
  } catch (error) {
    throw new InputError(`can't write ${out}: ${messageOf(error)}`);
  }
}
