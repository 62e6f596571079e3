import type { WorkspacePool } from "../../engine/batch/workspace-pool.js";
import { paragraphs, writeBlock } from "../../hcl/syntax.js";
import { writeVariables } from "../../hcl/write/config.js";
import { textOfLines } from "../../hcl/write/step.js";
import type { Folder } from "../../loader/prepare.js";
import type { Inputs, ModuleScenario } from "../../model/scenario/scenario.js";
import { asMapping, knownInputs } from "../../model/scenario/variables.js";
import { isNotice } from "../../properties/all.js";
import { InputError } from "../../support/errors.js";
import type { Target } from "../../targets/target.js";
import { requireTestable, runTestFiles } from "./engine-test.js";
import { mocks } from "./mocks.js";

export interface Suite {
  readonly text: string;
  readonly runs: number;
  /** The blocks that it gives an instance, and those that it does not. */
  readonly reached: readonly string[];
  readonly missed: readonly string[];
}

/** An input that the module plans without any error, and the blocks that it gives an instance. */
interface Passing {
  readonly inputs: Inputs;
  readonly blocks: readonly string[];
}

const SEED = "suite";

/** The fewest runs that plan each block which `cases` generated inputs reach. The file has been seen to pass. */
export async function writeSuite(
  target: Target,
  pool: WorkspacePool,
  cases: number,
  signal?: AbortSignal,
): Promise<Suite> {
  const folder = target.folder as Folder;
  requireTestable(folder, pool.engine.release);
  const all = (target.coverage?.blocks ?? []).map(({ address }) => address);
  const { simulated } = folder.prepared;
  const textOf = (runs: readonly Passing[]): string =>
    textOfLines(
      paragraphs([
        ["# Written by `planfuzz export --suite`. Together, these runs plan each block that it could reach."],
        ...(simulated ? mocks(folder, simulated) : []),
        ...runs.map(({ inputs }, at) => planBlock(inputs, at)),
      ]),
    );
  let candidates = await passingInputs(target, all, cases, signal);
  for (;;) {
    const chosen = cover(candidates);
    if (chosen.length === 0) throw new InputError("no input that was tried passes as a test. `planfuzz run` says why");
    // The engine's mocks are not our simulation. A run that fails ends its file, so each is tried in one of its own.
    const files = Object.fromEntries(chosen.map((one, at) => [`run${at}.tftest.hcl`, textOf([one])]));
    const printed = await pool.use((workspace) => runTestFiles(files, folder, workspace, signal));
    const failed = chosen.filter((_, at) => !printed.includes(`run${at}.tftest.hcl... pass`));
    const reached = all.filter((address) => chosen.some(({ blocks }) => blocks.includes(address)));
    if (failed.length === 0)
      return {
        text: textOf(chosen),
        runs: chosen.length,
        reached,
        missed: all.filter((one) => !reached.includes(one)),
      };
    candidates = candidates.filter((one) => !failed.includes(one));
  }
}

/** The first input of each of a module's first cases, to be planned and no more. */
export async function plannedScenarios(target: Target, seed: string, cases: number): Promise<ModuleScenario[]> {
  const drawn = await Promise.all(Array.from({ length: cases }, (_, number) => target.generate(seed, number, [])));
  return (drawn.flat() as ModuleScenario[]).map((scenario) => ({
    ...scenario,
    steps: scenario.steps.slice(0, 1).map(knownInputs),
    isOnlyPlanned: true,
  }));
}

async function passingInputs(
  target: Target,
  blocks: readonly string[],
  cases: number,
  signal?: AbortSignal,
): Promise<Passing[]> {
  const scenarios = await plannedScenarios(target, SEED, cases);
  return (await target.judge(scenarios, { signal })).flatMap(
    ({ scenario, rejection, violations, exempted, reached = [] }) => {
      // What a run excuses, such as a value that the provider refuses, still fails a test.
      const fails = rejection || violations.some((one) => !isNotice(one)) || exempted.length > 0;
      return fails
        ? []
        : [
            {
              inputs: (scenario as ModuleScenario).steps[0] ?? {},
              blocks: reached.filter((one) => blocks.includes(one)),
            },
          ];
    },
  );
}

/** Takes the input that adds the most blocks, and of those the shortest, until none adds any. */
function cover(candidates: readonly Passing[], done: readonly string[] = []): Passing[] {
  const added = ({ blocks }: Passing): number => blocks.filter((one) => !done.includes(one)).length;
  const [best] = candidates.toSorted(
    (a, b) => added(b) - added(a) || JSON.stringify(a.inputs).length - JSON.stringify(b.inputs).length,
  );
  if (!best) return [];
  const rest = candidates.filter((one) =>
    one.blocks.some((block) => !done.includes(block) && !best.blocks.includes(block)),
  );
  return [best, ...cover(rest, [...done, ...best.blocks])];
}

export function planBlock(inputs: Inputs, at: number): string[] {
  return writeBlock(
    `run "reach_${at + 1}"`,
    paragraphs([["command = plan"], writeBlock("variables", writeVariables(asMapping(inputs)))]),
  );
}
