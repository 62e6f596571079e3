import { join } from "node:path";
import type { Command } from "commander";
import type { Form } from "../export/script-parts.js";
import { shellWords } from "../export/shell.js";
import { releaseName } from "../model/release.js";
import { isPrivate } from "../properties/all.js";
import { indent, labelled, printable } from "../reports/text.js";
import { EnvironmentError, InputError } from "../support/errors.js";
import { checkTarget } from "../targets/flags.js";
import { nonEmpty, oneEngine, shared } from "./flags.js";
import { print } from "./output.js";
import { interruption } from "./perform.js";
import { defectNamed, ID_HELP } from "./pick.js";
import { type TargetFlags, targetFlags, targetOptions } from "./target-flags.js";

interface ExportFlags extends TargetFlags {
  readonly out: string;
  readonly engine?: string;
  readonly corpus?: string;
  readonly timeout?: number;
  readonly goTest?: boolean;
}

const EXPORT_FLAGS = ["provider", "module", "simulate", "var-file", "hints", "pass-env", "allow-real"];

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
    .argument("<file>", ID_HELP, nonEmpty)
    .requiredOption("--out <dir>", "a new or empty folder. For a test, the folder to add it to", nonEmpty)
    .addOption(oneEngine("default: one that shows the defect"))
    .option("--go-test", "write a terraform-plugin-testing test. The default with --provider and --allow-real")
    .addOption(shared.corpus())
    .addOption(shared.timeout())
    .action(exportAction);
  for (const option of targetFlags()) if (EXPORT_FLAGS.includes(option.name())) command.addOption(option);
}

async function exportAction(name: string, flags: ExportFlags): Promise<void> {
  const { out, corpus, timeout: timeoutMs } = flags;
  const defect = await defectNamed(name, corpus);
  const { exportDefect } = await import("../export/export.js");
  const { DRAFT_FILE } = await import("../export/exporter.js");
  const { PLANFUZZ_MAIN, scriptArguments } = await import("../export/run-script.js");
  const signal = interruption();
  const onInstall = (release: string): void => void process.stderr.write(`installing ${release}\n`);
  const options = { ...targetOptions(flags), engine: flags.engine, timeoutMs, onInstall, signal };
  checkTarget(options);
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
    throw signal.aborted ? new EnvironmentError("interrupted, and nothing was written") : error;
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
