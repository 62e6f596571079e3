import { writeFile } from "node:fs/promises";
import { type Command, Option } from "commander";
import { InputError, messageOf } from "../support/errors.js";
import { nonEmpty, shared } from "./flags.js";

interface InitFlags {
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
    .addOption(
      new Option("--resource <type>", "list only this resource type (repeatable)").argParser(
        (text: string, earlier: readonly string[] = []) => [...earlier, text],
      ),
    )
    .addOption(
      new Option("--module <dir>", "a module, in place of a provider")
        .argParser(nonEmpty)
        .conflicts(["provider", "resource"]),
    )
    .addOption(shared.engine())
    .option("--out <file>", "write to this file, which must not exist yet", nonEmpty)
    .action(init);
}

async function forModule(dir: string, engines?: readonly string[]): Promise<string> {
  const { moduleVariables } = await import("../targets/module/variables.js");
  const { locateEngines } = await import("../engine/install/locate.js");
  const { starterModuleHints } = await import("../hints/starter.js");
  const [engine] = await locateEngines(engines);
  if (!engine) throw new Error("no engine was located");
  const { type, constraints } = await moduleVariables(dir, engine.release);
  return starterModuleHints(type, constraints);
}

async function forProvider({ provider, resource, engine }: InitFlags): Promise<string> {
  if (provider === undefined) throw new InputError("hints init needs --provider or --module");
  const { readProvider } = await import("../targets/provider/schemas.js");
  const { loadHints } = await import("../hints/load.js");
  const { starterHints } = await import("../hints/starter.js");
  const { source, schemas } = await readProvider(provider, engine);
  return starterHints(await loadHints(undefined, { provider: source, schemas }), resource);
}

async function init(flags: InitFlags): Promise<void> {
  const { module, engine, out } = flags;
  const text = await (module === undefined ? forProvider(flags) : forModule(module, engine));
  if (out === undefined) return void process.stdout.write(text);
  await writeFile(out, text, { flag: "wx" }).catch((error: NodeJS.ErrnoException) => {
    throw new InputError(error.code === "EEXIST" ? `${out} exists already` : `can't write ${out}: ${messageOf(error)}`);
  });
}
