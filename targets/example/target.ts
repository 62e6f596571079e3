import type { WorkspacePool } from "../../engine/batch/workspace-pool.js";
import type { Provider } from "../../engine/install/providers.js";
import { isOffline } from "../../engine/install/providers.js";
import type { Workspace } from "../../engine/process/workspace.js";
import type { Example } from "../../generators/example/pairs.js";
import { ExampleCases } from "../../generators/example/scenario.js";
import type { Folder, FolderOptions } from "../../loader/prepare.js";
import { prepareFolder } from "../../loader/prepare.js";
import { isAtLeast, releaseName } from "../../model/release.js";
import { BUILT_IN_SINCE } from "../../model/scenario/built-in.js";
import { InputError } from "../../support/errors.js";
import { uniqueBy } from "../../support/records.js";
import { targetFlags } from "../flags.js";
import type { OpenOptions } from "../options.js";
import { syntheticTarget } from "../synthetic/target.js";
import type { Target } from "../target.js";
import { ExampleRunner } from "./cases.js";
import { exampleFolders, readExample } from "./read.js";

/** The engine, fuzzed around somebody's own examples. */
export async function exampleTarget(
  pool: WorkspacePool,
  providers: readonly Provider[],
  options: OpenOptions,
): Promise<Target> {
  const { release } = pool.engine;
  if (!isAtLeast(release, BUILT_IN_SINCE))
    throw new InputError(`${releaseName(release)} is too old for --from, which needs ${BUILT_IN_SINCE} or later`);
  const folders = (options.from ?? []).flatMap(exampleFolders);
  const loaded = await Promise.all(
    folders.map((dir) => pool.use((workspace) => load(dir, workspace, { ...options, providers }))),
  );
  const examples = loaded.filter((one) => typeof one !== "string");
  const refusals = loaded.filter((one) => typeof one === "string");
  if (examples.length === 0) throw new InputError(refusals.join(".\n"));
  const settings = {
    ...options,
    examples,
    providers: uniqueBy(
      examples.flatMap((one) => one.providers),
      ({ product }) => product,
    ),
  };
  const cases = new ExampleCases(examples, release);
  const engine = syntheticTarget(pool, settings);
  return {
    ...engine,
    flags: targetFlags(options, providers),
    features: [],
    functions: undefined,
    remarks: refusals.map((why) => `Left out: ${why}.`),
    batchSize: () => (examples.some((one) => one.providers.length > 0 || one.actsOnWorld) ? 1 : BATCH_SIZE),
    generate: (seed, number) => cases.generate(seed, number),
  };
}

/** A case has several scenarios. */
const BATCH_SIZE = 20;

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
  const example = readExample(dir);
  const runner = new ExampleRunner({ ...options, providers, examples: [example] });
  const [result] = await runner.judge(workspace, [{ kind: "example", ...example, edits: [] }], options);
  if (result?.rejection)
    return `${releaseName(workspace.engine.release)} refuses the configuration files of ${dir}, which are all that --from takes (${result.rejection.summary})`;
  return { ...example, providers, actsOnWorld: prepared.reach === "world" };
}
