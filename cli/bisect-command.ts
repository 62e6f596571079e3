import { type Command, InvalidArgumentError } from "commander";
import type { BisectOptions } from "../campaign/bisect/bisect.js";
import { PRODUCTS, parseRelease } from "../model/release.js";
import { renderBisection } from "../reports/bisect.js";
import { renderJson } from "../reports/text.js";
import { withholdBisection } from "../reports/withhold.js";
import { EXIT } from "./exit-code.js";
import { nonEmpty, shared, wholeNumberFrom } from "./flags.js";
import { colors, print } from "./output.js";
import { type CampaignFlags, interruption } from "./perform.js";
import { pathOrId } from "./pick.js";
import { realFlags, targetOptions } from "./target-flags.js";

type Among = Pick<BisectOptions, "product" | "start">;

interface BisectFlags extends Omit<CampaignFlags, "engine"> {
  readonly engine: Among;
  readonly repeat?: number;
}

export function addBisectCommand(program: Command): void {
  const command = program
    .command("bisect")
    .description("find the releases that brought a defect in and that fixed it")
    .argument("<file-or-dir>", "a corpus file, its id, or a folder that `check` reads", nonEmpty)
    .requiredOption("--engine <product>", "terraform or tofu, or a release of one on which the defect shows", among)
    .option("--repeat <count>", "how many runs must pass for a release to be good (default: 1)", wholeNumberFrom(1))
    .action(action);
  for (const option of [...realFlags(), shared.failOn(), shared.timeout(), shared.corpus(), shared.json()]) {
    command.addOption(option);
  }
}

function among(text: string, earlier?: Among): Among {
  if (earlier) throw new InvalidArgumentError("Give it once: one product is bisected at a time.");
  const release = parseRelease(text);
  const product = release?.product ?? PRODUCTS.find((name) => name === text);
  if (!product) throw new InvalidArgumentError("Give terraform, tofu or a release such as terraform@1.9.1.");
  return { product, start: release?.version };
}

async function action(path: string, flags: BisectFlags): Promise<void> {
  const { bisect } = await import("../campaign/bisect/bisect.js");
  const { engine, repeat, failOn, timeout: timeoutMs, corpus, json } = flags;
  const bisection = await bisect(await pathOrId(path, corpus), {
    ...targetOptions(flags),
    ...engine,
    repeat,
    failOn,
    timeoutMs,
    corpus,
    signal: interruption(),
    onTrial: (release) => process.stderr.write(`trying ${release}\n`),
  });
  const shown = process.env.CI ? withholdBisection(bisection) : bisection;
  print(json ? renderJson(shown) : renderBisection(shown, colors));
  const isAnswer = !bisection.interrupted && bisection.trials.some(({ outcome }) => outcome !== "skipped");
  process.exitCode = isAnswer ? EXIT.clean : EXIT.broken;
}
