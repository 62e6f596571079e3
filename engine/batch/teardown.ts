import { mkdtempSync, writeSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Leftover } from "../../model/findings/result.js";
import { isManaged } from "../../model/trace/trace.js";
import { textOf } from "../../model/values/value.js";
import { EnvironmentError, messageOf } from "../../support/errors.js";
import type { Dictionary } from "../../support/records.js";
import { redact } from "../../support/redact.js";
import { passagesOf } from "../parse/output.js";
import type { StateResource } from "../parse/state.js";
import { type State, storedObjects, writeState } from "../parse/state.js";
import { writeFiles } from "../process/scratch.js";
import { type Contents, STATE_FILE } from "../process/working-folder.js";
import type { Workspace } from "../process/workspace.js";
import { commonFlags, contentsOf, variablesOf } from "./commands.js";
import { importedIn } from "./imported.js";
import type { Configuration } from "./prepared-case.js";
import { adoptState, type RunningCase } from "./running-case.js";
import { recoverStranded } from "./stranded.js";

/** A run that can't destroy this many objects ends, so that it makes no more. */
const MOST_KEPT = 20;

/** Does `work`, and however it ends, destroys the real objects that the cases made. */
export async function thenDestroy<T>(
  workspace: Workspace,
  runningCases: readonly RunningCase[],
  work: () => Promise<T>,
): Promise<T> {
  if (!runningCases.some(({ prepared }) => prepared.reach === "world")) {
    // What is left after a failure goes with the scratch folder.
    const result = await work();
    await destroy(workspace, runningCases);
    return result;
  }
  workspace.guard(() => {
    const wasApplying = runningCases.some(({ isApplying }) => isApplying);
    attempt(() =>
      adoptState(
        runningCases.filter(({ isApplying }) => isApplying),
        workspace.readState(),
      ),
    );
    for (const running of runningCases) running.recoverForgotten();
    const lost = wasApplying ? " An object that was being created is in no state, and may remain." : "";
    const objects = [
      ...keep(workspace, runningCases, "planfuzz was stopped"),
      ...runningCases.flatMap(({ stranded }) => stranded.filter(({ isRefused }) => !isRefused)),
    ];
    if (lost || objects.length > 0) writeSync(2, `planfuzz: stopped before the end.${inWords(objects)}${lost}\n`);
  });
  try {
    return await work();
  } finally {
    await destroyOrKeep(workspace, runningCases);
  }
}

async function destroyOrKeep(workspace: Workspace, runningCases: readonly RunningCase[]): Promise<void> {
  const { env, leftovers } = workspace.settings;
  for (const running of runningCases) running.recoverForgotten();
  const lost = await recoverStranded(workspace, runningCases).catch(() =>
    runningCases.flatMap(({ stranded }) => stranded),
  );
  const problem = await destroyAll(workspace, runningCases).catch(messageOf);
  workspace.guard(undefined);
  const cause = (problem ?? "the engine gave no reason")
    .replace(/^Error: /, "")
    .replace(/\s+/g, " ")
    .trim();
  const secrets: Dictionary<string> = Object.assign({}, env, ...runningCases.map(({ prepared }) => prepared.secrets));
  const all = [...keep(workspace, runningCases, `it could not be destroyed: ${cause}`), ...lost].map(
    ({ type, name, id, why, state }: Leftover) => ({
      type,
      name: redact(name, secrets),
      id: id && redact(id, secrets),
      why: redact(why, secrets),
      state,
    }),
  );
  if (!leftovers && all.length > 0) throw new EnvironmentError(`can't destroy what was created.${inWords(all)}`);
  leftovers?.push(...all);
  if (all.length > 0 && (leftovers?.filter(({ state }) => state).length ?? 0) >= MOST_KEPT) {
    throw new EnvironmentError(`${MOST_KEPT} or more real objects can't be destroyed, so no more are made`);
  }
}

/**
 * A refresh could meet the very error or panic that ended a case, so each first try has none. The second does, for an object
 * that is gone already. What is left may go with the object that holds it, which must then not wait for it. Last, each case
 * is taken alone, for one that spoils the others' destroy.
 */
async function destroyAll(workspace: Workspace, runningCases: readonly RunningCase[]): Promise<string | undefined> {
  const twice = async (some: readonly RunningCase[]): Promise<string | undefined> =>
    (await destroy(workspace, some)) && destroy(workspace, some, true);
  const problem = await twice(runningCases);
  if (!problem) return undefined;
  for (const running of runningCases) running.state = withoutDependencies(running.state);
  if (!(await twice(runningCases))) return undefined;
  const left = runningCases.filter(owns);
  for (const running of left.length > 1 ? left : []) await twice([running]);
  return problem;
}

function withoutDependencies({ resources, ...state }: State): State {
  const free = (one: StateResource): StateResource => ({
    ...one,
    instances: one.instances.map((each) => ({ ...each, dependencies: [] })),
  });
  return { ...state, resources: resources.map(free) };
}

/** Gives the engine's first error, if it had any. */
async function destroy(
  workspace: Workspace,
  runningCases: readonly RunningCase[],
  refreshes: boolean = false,
): Promise<string | undefined> {
  const owners = runningCases.filter((running) => running.prepared.reach && owns(running));
  if (owners.length === 0) return undefined;
  workspace.provider.serve(owners);
  workspace.folder.load(remains(owners));
  for (const running of owners) running.isApplying = true;
  const args = ["apply", "-destroy", "-auto-approve", `-refresh=${refreshes}`, ...commonFlags(workspace, "parallel")];
  const { exitCode, stderr } = await workspace.run(args, {
    gently: true,
    variables: variablesOf(owners, ({ applied }) => applied),
  });
  adoptState(owners, workspace.readState());
  return exitCode === undefined ? "It timed out" : passagesOf(stderr).find(({ isError }) => isError)?.text;
}

/** The objects are ours, whatever the configuration says about guarding them. */
function remains(owners: readonly RunningCase[]): Contents {
  const configurationOf = ({ prepared, applied }: RunningCase): Configuration => prepared.teardown ?? applied;
  const { files, ...rest } = contentsOf(owners, configurationOf);
  const unguarded = owners.flatMap((running) => Object.entries(configurationOf(running).unguarded ?? {}));
  return { ...rest, files: new Map([...files, ...unguarded]), states: owners.map(created) };
}

/** A case's state without the objects that it imported, which stay. Providers may need its data sources. */
function created(running: RunningCase): State {
  const imported = importedIn(running.trace().steps);
  const resources = running.state.resources.map((resource) => ({
    ...resource,
    instances: resource.instances
      .filter(({ index_key }) => !imported.has(running.naming.instance(resource, index_key).address))
      .map(({ skip_destroy: _, ...instance }) => instance),
  }));
  return { resources: resources.filter(({ instances }) => instances.length > 0), outputs: {} };
}

function owns(running: RunningCase): boolean {
  return created(running).resources.some(({ mode }) => mode === "managed");
}

/** The objects that the cases still have. Their state and its configuration are copied out of the scratch folder. */
function keep(workspace: Workspace, runningCases: readonly RunningCase[], why: string): Leftover[] {
  const owners = runningCases.filter(owns);
  if (owners.length === 0) return [];
  const { files, states = [], directory = "" } = remains(owners);
  const objects = owners.flatMap((running) =>
    storedObjects(created(running), running.naming)
      .filter(isManaged)
      .map(({ type, address, value }) => ({
        type,
        name: textOf(value, "name") ?? address,
        id: textOf(value, "id"),
        why,
      })),
  );
  try {
    const folder = mkdtempSync(join(tmpdir(), "planfuzz-kept-"));
    writeFiles(
      folder,
      new Map([...files, [join(directory, STATE_FILE), writeState(states, workspace.engine.release)]]),
    );
    return objects.map((object) => ({ ...object, state: join(folder, directory) }));
  } catch (error) {
    return objects.map((object) => ({ ...object, why: `${why}, and its state can't be kept: ${messageOf(error)}` }));
  }
}

/** For where there is no report. */
function inWords(objects: readonly Leftover[]): string {
  const state = objects.find((one) => one.state)?.state;
  const names = objects.map(({ type, name, id = name }) => `${type} ${id}`).join(", ");
  return `${names && ` Real objects may remain: ${names}.`}${state ? ` Their state is kept in ${state}, where you can run init and destroy.` : ""}`;
}

function attempt(work: () => void): void {
  try {
    work();
  } catch {
    // The engine was killed while it wrote. The state from before is the best that there is.
  }
}
