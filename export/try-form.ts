import { join } from "node:path";
import { formatDefect } from "../corpus/format.js";
import { runBatch } from "../engine/batch/batch.js";
import type { PreparedStep } from "../engine/batch/prepared-case.js";
import type { Provider } from "../engine/install/providers.js";
import { type State, writeState } from "../engine/parse/state.js";
import { writeFiles } from "../engine/process/scratch.js";
import type { Workspace } from "../engine/process/workspace.js";
import { type FolderOptions, prepareFolder } from "../loader/prepare.js";
import type { Defect, Witness } from "../model/findings/finding.js";
import type { Violation } from "../model/findings/violation.js";
import { SCHEMA_FILE } from "../model/scenario/example.js";
import type { ResourceScenario } from "../model/scenario/scenario.js";
import type { Trace } from "../model/trace/trace.js";
import { equivalentsAgree } from "../properties/equivalents-agree.js";
import { judge as judgeTrace, ofStoredScenario } from "../properties/judge.js";
import { writeSchemas } from "../provider/schema-json.js";
import type { Dictionary } from "../support/records.js";
import type { Exportable } from "../targets/exported/folder.js";
import { checkable, FINDING_FILE, TWIN_FOLDER } from "../targets/exported/folder.js";
import { prepareScenario } from "../targets/prepare-scenario.js";
import { STATE_FILE } from "./script-parts.js";
import { exportedSteps, servedSchemas, twinOf } from "./steps.js";

export type Witnessed = Omit<Defect, "witness"> & { readonly witness: Witness<Exportable> };

export interface Trial {
  readonly trace: Trace;
  readonly violations: readonly Violation[];
  /** The steps whose events change the state. */
  readonly editedStates: readonly number[];
}

/** Writes all that `check` and `serve` read of an exported folder. The steps that it is compared with are such a folder too. */
export function writeSteps(
  dir: string,
  defect: Witnessed,
  provider: Provider | undefined,
  isTwin: boolean = false,
): void {
  const { scenario, violation } = defect.witness;
  const steps = exportedSteps(scenario, provider);
  for (const { directory, files } of steps) writeTexts(join(dir, directory), files);
  const witness = { scenario, violation, hcl: steps.map(({ hcl }) => hcl) };
  const schemas = provider ? undefined : servedSchemas(scenario);
  writeTexts(dir, {
    [FINDING_FILE]: formatDefect({ ...defect, witness }),
    ...(schemas && { [SCHEMA_FILE]: writeSchemas(schemas) }),
  });
  const twin =
    isTwin || (scenario.kind === "example" && violation.property !== equivalentsAgree.name)
      ? undefined
      : twinOf(scenario);
  if (twin) writeSteps(join(dir, TWIN_FOLDER), { ...defect, witness: { ...witness, scenario: twin } }, provider, true);
}

/** Runs a folder as `check` does, and saves in it each state that events changed. */
export async function tryFolder(dir: string, workspace: Workspace, options: FolderOptions): Promise<Trial> {
  const { prepared, counterpart, judge } = await checkable(
    dir,
    async (folder) => (await prepareFolder(folder, workspace, options)).prepared,
  );
  const edited = new Map<number, State>();
  const steps = prepared.steps.map(
    (step, index): PreparedStep => ({
      ...step,
      prepare: (world) => {
        const state = step.prepare?.(world) ?? world.state;
        if (JSON.stringify(state) !== JSON.stringify(world.state)) edited.set(index, state);
        return state;
      },
    }),
  );
  const [trace] = (await runBatch(workspace, [{ ...prepared, steps }], { signal: options.signal })) as [Trace];
  for (const [index, state] of edited) {
    writeTexts(join(dir, `step${index + 1}`), { [STATE_FILE]: `${writeState([state], workspace.engine.release)}\n` });
  }
  const [other] = counterpart ? await runBatch(workspace, [counterpart], { signal: options.signal }) : [];
  return { trace, violations: judge(trace, other).violations, editedStates: [...edited.keys()] };
}

/** Runs a scenario of the synthetic provider as `replay` does. */
export async function tryScenario(
  witness: Witness<ResourceScenario>,
  workspace: Workspace,
  signal?: AbortSignal,
): Promise<Trial> {
  const { scenario, violation } = witness;
  const [trace] = (await runBatch(workspace, [prepareScenario(scenario)], { signal })) as [Trace];
  const { violations } = ofStoredScenario(judgeTrace(trace, scenario), [violation]);
  return { trace, violations, editedStates: [] };
}

export function writeTexts(dir: string, files: Dictionary<string>): void {
  writeFiles(dir, new Map(Object.entries(files)));
}
