import { statSync } from "node:fs";
import { createInterface } from "node:readline";
import type { Command } from "commander";
import type { Release } from "../model/release.js";
import { printable } from "../reports/text.js";
import { nonEmpty, oneEngine, shared } from "./flags.js";
import { print } from "./output.js";
import { interruption } from "./perform.js";
import { defectNamed, ID_HELP } from "./pick.js";
import { engineReleases } from "./releases.js";

interface ServeFlags {
  readonly state: string;
  readonly engine?: string;
  readonly corpus?: string;
}

/** The first release that speaks plugin protocol 6. Every later one is served alike. */
const ANY_CURRENT: Release = { product: "terraform", version: "1.1.0" };

export function addServeCommand(program: Command): void {
  program
    .command("serve")
    .description("run the synthetic provider alone, for an engine that you run yourself")
    .argument("<file|dir>", `a folder with a schema.json, or ${ID_HELP}`, nonEmpty)
    .addOption(oneEngine("needed only for one before 1.1"))
    .option("--state <file>", "your engine's state, which a step's events may change", nonEmpty, "terraform.tfstate")
    .addOption(shared.corpus())
    .action(serveAction);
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
