import { runBatch } from "../../engine/batch/batch.js";
import type { PreparedCase } from "../../engine/batch/prepared-case.js";
import type { WorkspacePool } from "../../engine/batch/workspace-pool.js";
import type { Provider } from "../../engine/install/providers.js";
import { isOffline } from "../../engine/install/providers.js";
import { Scratch } from "../../engine/process/scratch.js";
import type { Workspace } from "../../engine/process/workspace.js";
import { caseOf } from "../../generators/arbitrary.js";
import type { Example } from "../../generators/example/scenario.js";
import { exampleScenarios } from "../../generators/example/scenario.js";
import type { Folder, FolderOptions } from "../../loader/prepare.js";
import { prepareFolder } from "../../loader/prepare.js";
import { isAtLeast, releaseName } from "../../model/release.js";
import type { ExampleScenario } from "../../model/scenario/example.js";
import { keepsValues } from "../../model/scenario/example.js";
import type { Failure, Trace } from "../../model/trace/trace.js";
import { ownRefusal } from "../../model/trace/trace.js";
import { judge } from "../../properties/judge.js";
import { InputError } from "../../support/errors.js";
import { uniqueBy } from "../../support/records.js";
import { withBaseline } from "../baseline.js";
import { targetFlags } from "../flags.js";
import type { OpenOptions } from "../options.js";
import { reportable } from "../reportable.js";
import type { CaseResult, JudgeOptions } from "../run-cases.js";
import { syntheticTarget } from "../synthetic/target.js";
import type { Target } from "../target.js";
import { exampleFolders, readExample, writeExample } from "./read.js";

/** Hand-written examples, with edits. Each case runs alone, and is held against the properties that need no oracle. */
export async function exampleTarget(
  pool: WorkspacePool,
  providers: readonly Provider[],
  options: OpenOptions,
): Promise<Target> {
  const { release } = pool.engine;
  if (!isAtLeast(release, "1.4.0"))
    throw new InputError(`${releaseName(release)} is too old for --from, which needs 1.4 or later`);
  const folders = (options.from ?? []).flatMap(exampleFolders);
  const loaded = await Promise.all(
    folders.map((dir) => pool.use((workspace) => load(dir, workspace, { ...options, providers }))),
  );
  const examples = loaded.filter((one) => typeof one !== "string");
  const refusals = loaded.filter((one) => typeof one === "string");
  if (examples.length === 0) throw new InputError(refusals.join("\n"));
  const settings = {
    ...options,
    providers: uniqueBy(
      examples.flatMap((one) => one.providers),
      ({ product }) => product,
    ),
  };
  const canExclude = release.product === "tofu" && isAtLeast(release, "1.9.0");
  const engine = syntheticTarget(pool);
  const judgeOn =
    (own: WorkspacePool): Target["judge"] =>
    (scenarios, judging) =>
      scenarios.every((one) => one.kind === "example")
        ? Promise.all(
            scenarios.map((scenario) =>
              own.use((workspace) => runExample(scenario, workspace, settings, judging), judging),
            ),
          )
        : syntheticTarget(own).judge(scenarios, judging);
  const target: Target = {
    flags: targetFlags(options, providers),
    features: [],
    remarks: refusals.map((why) => `Left out: ${why}.`),
    batchSize: () => 1,
    generate(seed, number) {
      const example = examples[number % examples.length] as Example;
      const { name, steps } = example;
      return [
        number < examples.length
          ? { kind: "example", name, steps, edits: [] }
          : caseOf(exampleScenarios(example, canExclude), seed, number),
      ];
    },
    objection: (scenario) => (scenario.kind === "example" ? undefined : engine.objection(scenario)),
    judge: judgeOn(pool),
  };
  return withBaseline(target, pool.baseline && judgeOn(pool.baseline));
}

/** An example, or why the engine refuses it as it is written. It may be for another release. */
async function load(
  dir: string,
  workspace: Workspace,
  options: FolderOptions,
): Promise<(Example & Pick<Folder, "providers">) | string> {
  const { prepared, providers } = await prepareFolder(dir, workspace, options);
  const remote = providers.find(({ product }) => !isOffline(product));
  if (remote)
    throw new InputError(
      `${dir} needs ${remote.product}, which an edit could point at any account. --from takes only offline providers`,
    );
  const scenario = readExample(dir);
  const { rejection, violations } = await runExample(scenario, workspace, { ...options, providers }, options);
  if (rejection && violations.length === 0)
    return `${releaseName(workspace.engine.release)} refuses ${dir} (${rejection.summary})`;
  return { ...scenario, providers, actsOnWorld: prepared.reach === "world" };
}

async function runExample(
  scenario: ExampleScenario,
  workspace: Workspace,
  options: FolderOptions,
  judging?: JudgeOptions,
): Promise<CaseResult> {
  const prepared = await prepare(scenario, workspace, options);
  if ("summary" in prepared)
    return {
      scenario,
      violations: [],
      rejection: prepared,
      ranToEnd: false,
      applied: [],
      exempted: [],
      unspecified: [],
      outputs: [],
    };
  const [trace] = (await runBatch(workspace, [prepared], judging)) as [Trace];
  const verdict = judge(trace);
  // An edit may well make it invalid. That the engine then says so in an ordinary way is what is checked.
  const rejection = scenario.edits.length === 0 ? verdict.rejection : undefined;
  return {
    scenario,
    ...reportable({ ...verdict, rejection }, trace, workspace.settings.env ?? {}, prepared.reach === "world"),
  };
}

/** An edited example passes the guards of `check` anew. No consent covers a value that an edit has made up. */
async function prepare(
  scenario: ExampleScenario,
  workspace: Workspace,
  options: FolderOptions,
): Promise<PreparedCase | Failure> {
  const scratch = new Scratch();
  try {
    writeExample(scenario, scratch.path);
    return (
      await prepareFolder(scratch.path, workspace, {
        ...options,
        allowReal: options.allowReal && keepsValues(scenario),
      })
    ).prepared;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return ownRefusal("planfuzz can't load it", error.message.replaceAll(`${scratch.path}/`, ""));
  } finally {
    scratch.remove();
  }
}
