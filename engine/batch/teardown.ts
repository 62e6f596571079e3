import { mkdtempSync, writeSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { EnvironmentError, messageOf } from "../../support/errors.js";
import { redact } from "../../support/redact.js";
import { passagesOf } from "../parse/output.js";
import { type State, type StateResource, writeState } from "../parse/state.js";
import { writeFiles } from "../process/scratch.js";
import { type Contents, STATE_FILE } from "../process/working-folder.js";
import type { Workspace } from "../process/workspace.js";
import { commonFlags, contentsOf } from "./commands.js";
import { importedIn } from "./imported.js";
import { adoptState, type RunningCase } from "./running-case.js";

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
    const kept = runningCases.some(owns) ? ` ${keep(workspace, runningCases)}.` : "";
    if (lost || kept) writeSync(2, `planfuzz: stopped before the end.${kept}${lost}\n`);
  });
  try {
    return await work();
  } finally {
    await destroyOrKeep(workspace, runningCases);
  }
}

async function destroyOrKeep(workspace: Workspace, runningCases: readonly RunningCase[]): Promise<void> {
  for (const running of runningCases) running.recoverForgotten();
  const problem = await destroy(workspace, runningCases).catch(messageOf);
  workspace.guard(undefined);
  if (!runningCases.some(owns)) return;
  const cause = redact(problem ?? "the engine gave no reason", workspace.settings.env);
  throw new EnvironmentError(`can't destroy what was created. ${keep(workspace, runningCases)}. ${cause}`);
}

/** Gives the engine's first error, if it had any. */
async function destroy(workspace: Workspace, runningCases: readonly RunningCase[]): Promise<string | undefined> {
  const owners = runningCases.filter((running) => running.prepared.reach && owns(running));
  if (owners.length === 0) return undefined;
  workspace.provider.serve(owners);
  workspace.folder.load(remains(owners));
  for (const running of owners) running.isApplying = true;
  // A refresh could meet the very error or panic that ended a case.
  const args = ["apply", "-destroy", "-auto-approve", "-refresh=false", ...commonFlags(workspace, "parallel")];
  const { exitCode, stderr } = await workspace.run(args, { gently: true });
  adoptState(owners, workspace.readState());
  return exitCode === undefined ? "It timed out" : passagesOf(stderr).find(({ isError }) => isError)?.text;
}

/** The objects are ours, whatever the configuration says about guarding them. */
function remains(owners: readonly RunningCase[]): Contents {
  const { files, ...rest } = contentsOf(owners, ({ prepared, applied }) => prepared.teardown ?? applied);
  const unguard = (config: string): string =>
    config
      .replace(/(\bprevent_destroy"?\s*[=:]\s*)true\b/g, "$1false")
      .replace(/(\bdestroy"?\s*[=:]\s*)false\b/g, "$1true");
  const unguarded = [...files].map(
    ([name, content]) => [name, typeof content === "string" ? unguard(content) : content] as const,
  );
  return { ...rest, files: new Map(unguarded), states: owners.map(created) };
}

/** A case's state without the objects that it imported, which stay. Providers may need its data sources. */
function created(running: RunningCase): State {
  const imported = importedIn(running.trace().steps);
  const resources = running.state.resources.map((resource) => ({
    ...resource,
    instances: resource.instances.filter(
      ({ index_key }) => !imported.has(running.naming.instance(resource, index_key).address),
    ),
  }));
  return { resources: resources.filter(({ instances }) => instances.length > 0), outputs: {} };
}

function owns(running: RunningCase): boolean {
  return created(running).resources.some(({ mode }) => mode === "managed");
}

/** Copies the state and its configuration out of the scratch folder, and says where. */
function keep(workspace: Workspace, runningCases: readonly RunningCase[]): string {
  const { files, states = [], directory = "" } = remains(runningCases.filter(owns));
  const state = writeState(states, workspace.engine.release);
  try {
    const folder = mkdtempSync(join(tmpdir(), "planfuzz-kept-"));
    writeFiles(folder, new Map([...files, [join(directory, STATE_FILE), state]]));
    return `Real objects may remain: their state is kept in ${join(folder, directory)}, where you can run init and destroy`;
  } catch (error) {
    const objects = states.flatMap(({ resources }) => resources.flatMap(identities)).join(", ");
    return `Real objects may remain, and their state can't be kept (${messageOf(error)}): ${objects}`;
  }
}

function identities({ type, instances }: StateResource): string[] {
  return instances.map(({ attributes }) => `${type} ${(attributes as { id?: string }).id ?? "without an id"}`);
}

function attempt(work: () => void): void {
  try {
    work();
  } catch {
    // The engine was killed while it wrote. The state from before is the best that there is.
  }
}
