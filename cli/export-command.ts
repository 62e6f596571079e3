import { join } from "node:path";
import type { Command } from "commander";
import type { ExportOptions } from "../export/export.js";
import type { Form } from "../export/script-parts.js";
import { shellWords } from "../export/shell.js";
import { releaseName } from "../model/release.js";
import { isPrivate } from "../properties/all.js";
import { counted, indent, labelled, printable, someOf } from "../reports/text.js";
import { EnvironmentError, InputError } from "../support/errors.js";
import { checkTarget } from "../targets/flags.js";
import type { TargetOptions } from "../targets/options.js";
import { nonEmpty, oneEngine, shared, wholeNumberFrom } from "./flags.js";
import { print } from "./output.js";
import { interruption } from "./perform.js";
import { defectNamed, ID_HELP } from "./pick.js";
import { type TargetFlags, targetFlags, targetOptions } from "./target-flags.js";

interface ExportFlags extends TargetFlags {
  readonly out?: string;
  readonly suite?: boolean;
  readonly cases?: number;
  readonly engine?: string;
  readonly corpus?: string;
  readonly timeout?: number;
  readonly goTest?: boolean;
}

const EXPORT_FLAGS = ["provider", "module", "simulate", "var-file", "hints", "pass-env", "allow-real"];

const SUITE_CASES = 100;

const NEEDS: Readonly<Record<Form, string>> = {
  "built-in": "only the engine",
  served: "the engine, and planfuzz to serve the provider. The folder has it as a package for npm",
  provider: "the engine and the provider",
};

export function addExportCommand(program: Command): void {
  const command = program
    .command("export")
    .description(
      "write a folder for a maintainer: the steps, a script that shows the defect, a log and an issue draft. For a module or your own provider, a test",
    )
    .argument("[file]", ID_HELP, nonEmpty)
    .option(
      "--out <dir>",
      "a new or empty folder. For a test, the folder to add it to (default for --suite: the module's tests)",
      nonEmpty,
    )
    .option(
      "--suite",
      "in place of a finding's test, write the smallest passing test that plans what fuzzing reaches in --module",
    )
    .option("--cases <count>", `how many inputs --suite chooses from (default: ${SUITE_CASES})`, wholeNumberFrom(1))
    .addOption(oneEngine("default: one that shows the defect"))
    .option("--go-test", "write a terraform-plugin-testing test. The default with --provider and --allow-real")
    .addOption(shared.corpus())
    .addOption(shared.timeout())
    .action((name: string | undefined, flags: ExportFlags) =>
      flags.suite ? suiteAction(name, flags) : exportAction(name, flags),
    );
  for (const option of targetFlags()) if (EXPORT_FLAGS.includes(option.name())) command.addOption(option);
}

function optionsOf(flags: ExportFlags): ExportOptions & TargetOptions & { readonly signal: AbortSignal } {
  const onInstall = (release: string): void => void process.stderr.write(`installing ${release}\n`);
  const options = {
    ...targetOptions(flags),
    engine: flags.engine,
    timeoutMs: flags.timeout,
    onInstall,
    signal: interruption(),
  };
  checkTarget(options);
  return options;
}

async function suiteAction(name: string | undefined, flags: ExportFlags): Promise<void> {
  if (name !== undefined || !flags.module || flags.goTest)
    throw new InputError("--suite needs --module, and takes no finding and no --go-test");
  const { exportSuite } = await import("../export/test-files/export-test.js");
  const { out = join(flags.module, "tests"), cases = SUITE_CASES } = flags;
  const { path, runs, reached, missed } = await exportSuite(out, cases, optionsOf(flags));
  const reach = `${reached.length} of ${counted(reached.length + missed.length, "block")}`;
  print([
    printable(
      `Wrote ${path}. It passes, and plans ${reach} in ${counted(runs, "run")}${missed.length > 0 ? `, but not ${someOf(missed)}` : ""}.`,
    ),
  ]);
}

async function exportAction(name: string | undefined, flags: ExportFlags): Promise<void> {
  const { out, corpus } = flags;
  if (name === undefined) throw new InputError("export needs a finding's id or file, or --suite");
  if (out === undefined) throw new InputError("export needs --out");
  if (flags.cases !== undefined) throw new InputError("--cases goes only with --suite");
  const defect = await defectNamed(name, corpus);
  const { exportDefect } = await import("../export/export.js");
  const { DRAFT_FILE } = await import("../export/exporter.js");
  const { PLANFUZZ_MAIN, scriptArguments } = await import("../export/run-script.js");
  const options = optionsOf(flags);
  if (flags.goTest && (options.module || !flags.provider)) {
    throw new InputError("--go-test needs --provider, and does not go with --module");
  }
  if (options.module || flags.goTest || (flags.provider && options.allowReal)) {
    const path = await (await import("../export/test-files/export-test.js")).exportTest(defect, out, options);
    const subject = options.module ? "module" : "provider";
    return print([printable(`Exported ${defect.id} to ${path}. That test fails until the ${subject} is fixed.`)]);
  }
  if (options.hints ?? options.passEnv)
    throw new InputError("export takes --hints and --pass-env only with --module or --go-test");
  const exporting = exportDefect(defect, out, { ...options, provider: flags.provider?.[0] });
  const { form, engine, provider } = await exporting.catch((error: unknown) => {
    throw options.signal.aborted ? new EnvironmentError("interrupted, and nothing was written") : error;
  });
  const setting = form === "served" ? `PLANFUZZ=${shellWords([PLANFUZZ_MAIN])} ` : "";
  const filing = isPrivate(defect)
    ? "Report it privately, as the draft says: it may be a security matter."
    : "Nothing has been filed.";
  print([
    printable(`Exported ${defect.id} to ${out}. Its script shows it on ${releaseName(engine.release)}.`),
    ...indent(
      labelled([
        ["needs", NEEDS[form]],
        ["run", `${setting}${shellWords(["sh", ...scriptArguments(out, { engine, provider })])}`],
        ["draft", join(out, DRAFT_FILE)],
      ]),
    ),
    filing,
  ]);
}
