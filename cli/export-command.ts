import { statSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { type Command, Option } from "commander";
import { Corpus } from "../corpus/store.js";
import type { Form } from "../export/script-parts.js";
import { shellWords } from "../export/shell.js";
import { EnvironmentError } from "../model/errors.js";
import type { Defect } from "../model/finding.js";
import { type Release, releaseName } from "../model/release.js";
import { indent, labelled, printable } from "../reports/text.js";
import { ID_HELP, pick } from "./corpus-commands.js";
import { nonEmpty, shared } from "./flags.js";
import { print } from "./output.js";
import { interruption } from "./perform.js";
import { engineReleases } from "./releases.js";

interface ExportFlags {
  readonly out: string;
  readonly engine?: string;
  readonly provider?: string;
  readonly corpus?: string;
  readonly timeout?: number;
}

interface ServeFlags {
  readonly state: string;
  readonly engine?: string;
  readonly corpus?: string;
}

/** The first release that speaks plugin protocol 6. Every later one is served alike. */
const ANY_CURRENT: Release = { product: "terraform", version: "1.1.0" };

const NEEDS: Readonly<Record<Form, string>> = {
  "built-in": "only the engine",
  served: "the engine, and planfuzz to serve the provider",
  provider: "the engine and the provider",
};

const engineFlag = (purpose: string): Option =>
  new Option("--engine <engine>", `a path, a name on PATH, or a release such as tofu@1.11.5 (${purpose})`).argParser(
    nonEmpty,
  );

export function addExportCommand(program: Command): void {
  program
    .command("export")
    .description("write a folder for a maintainer: the steps, a script that shows the defect, a log and an issue draft")
    .argument("<file>", ID_HELP, nonEmpty)
    .requiredOption("--out <dir>", "a new or empty folder", nonEmpty)
    .addOption(engineFlag("default: one that shows the defect"))
    .option(
      "--provider <provider>",
      "for a real provider's finding (default: the release that it was found on)",
      nonEmpty,
    )
    .addOption(shared.corpus())
    .addOption(shared.timeout())
    .action(exportAction);
  program
    .command("serve")
    .description("run the synthetic provider alone, for an engine that you run yourself")
    .argument("<file|dir>", `a folder with a schema.json, or ${ID_HELP}`, nonEmpty)
    .addOption(engineFlag("needed only for one before 1.1"))
    .option("--state <file>", "your engine's state, which a step's events may change", nonEmpty, "terraform.tfstate")
    .addOption(shared.corpus())
    .action(serveAction);
}

async function defectNamed(name: string, corpus: string | undefined): Promise<Defect> {
  return (await pick(await Corpus.open(corpus), name)).defect;
}

async function exportAction(name: string, { out, corpus, timeout, ...binaries }: ExportFlags): Promise<void> {
  const defect = await defectNamed(name, corpus);
  const { exportDefect } = await import("../export/export.js");
  const { DRAFT_FILE } = await import("../export/exporter.js");
  const { PLANFUZZ_MAIN, scriptArguments } = await import("../export/run-script.js");
  const signal = interruption();
  const onInstall = (release: string): void => void process.stderr.write(`installing ${release}\n`);
  const exporting = exportDefect(defect, out, { ...binaries, timeoutMs: timeout, onInstall, signal });
  const { form, engine, provider } = await exporting.catch((error: unknown) => {
    throw signal.aborted ? new EnvironmentError("interrupted, and nothing was written") : error;
  });
  const setting = form === "served" ? `PLANFUZZ=${shellWords([PLANFUZZ_MAIN])} ` : "";
  const filing =
    defect.property === "sensitive-hidden"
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

async function serveAction(name: string, { state, engine, corpus }: ServeFlags): Promise<void> {
  const { offerIn, offerOf, Serving } = await import("../export/serve.js");
  const { exportable } = await import("../export/export.js");
  const isFolder = statSync(name, { throwIfNoEntry: false })?.isDirectory();
  const offer = isFolder ? await offerIn(name) : offerOf(exportable(await defectNamed(name, corpus)).witness.scenario);
  const [release = ANY_CURRENT] = await engineReleases(engine ? [engine] : []);
  const signal = interruption();
  const serving = await Serving.start(offer, release, state);
  const input = createInterface({ input: process.stdin });
  try {
    print([serving.setting, ...serving.advance().map(printable)]);
    // The end of the input does not end it: in the background, there may be none.
    await new Promise<void>((resolve, reject) => {
      signal.addEventListener("abort", () => resolve());
      input.on("line", (line) => {
        if (line.trim() === "quit") return resolve();
        Promise.resolve()
          .then(() => print(serving.advance().map(printable)))
          .catch(reject);
      });
    });
  } finally {
    input.close();
    process.stdin.destroy();
    serving.close();
  }
}
