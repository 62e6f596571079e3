import { join } from "node:path";
import { formatDefect } from "../corpus/format.js";
import { runBatch } from "../engine/batch/batch.js";
import type { PreparedStep } from "../engine/batch/prepared-case.js";
import type { Provider } from "../engine/install/providers.js";
import { type State, writeState } from "../engine/parse/state.js";
import { writeFiles } from "../engine/process/scratch.js";
import type { Workspace } from "../engine/process/workspace.js";
import { quote, writeArguments, writeBlock } from "../hcl/syntax.js";
import type { WrittenStep } from "../hcl/write/folder.js";
import { type FolderOptions, prepareFolder } from "../loader/prepare.js";
import { STEP_FILE } from "../loader/step-file.js";
import type { Defect, Witness } from "../model/findings/finding.js";
import type { Violation } from "../model/findings/violation.js";
import { DEVELOPMENT } from "../model/release.js";
import { isBuiltIn } from "../model/scenario/built-in.js";
import { SCHEMA_FILE } from "../model/scenario/example.js";
import type { ResourceScenario } from "../model/scenario/scenario.js";
import { comparesWrapped } from "../model/scenario/scenario.js";
import { wrapped } from "../model/scenario/structure.js";
import type { Trace } from "../model/trace/trace.js";
import { judge as judgeTrace, ofStoredScenario } from "../properties/judge.js";
import { writeSchemas } from "../provider/schema-json.js";
import { type Dictionary, mapValues } from "../support/records.js";
import { checkable, FINDING_FILE, stepFolders } from "../targets/exported/folder.js";
import { prepareScenario } from "../targets/prepare-scenario.js";
import { STATE_FILE } from "./script-parts.js";

export const WRAPPED_FOLDER = "twin";

/** An expression that calls a provider's function requires the synthetic provider too, even if it has no use for it. */
const SYNTHETIC_REQUIREMENT = /^ *planfuzz += \{ source = "hashicorp\/planfuzz" \}\n/m;

export type Witnessed = Omit<Defect, "witness"> & { readonly witness: Witness<ResourceScenario> };

export interface Trial {
  readonly trace: Trace;
  readonly violations: readonly Violation[];
  /** The steps whose events change the state. */
  readonly editedStates: readonly number[];
}

/** Writes all that `check` and `serve` read of an exported folder. The wrapped steps are such a folder too. */
export function writeSteps(dir: string, defect: Witnessed, provider: Provider | undefined): void {
  const { scenario, violation } = defect.witness;
  const steps = exportedSteps(scenario, provider);
  for (const { directory, files } of steps) writeTexts(join(dir, directory), files);
  const witness = { scenario, violation, hcl: steps.map(({ hcl }) => hcl) };
  writeTexts(dir, {
    [FINDING_FILE]: formatDefect({ ...defect, witness }),
    ...(!isBuiltIn(scenario) && !provider && { [SCHEMA_FILE]: writeSchemas(prepareScenario(scenario).schemas) }),
  });
  if (comparesWrapped(scenario))
    writeSteps(
      join(dir, WRAPPED_FOLDER),
      { ...defect, witness: { ...witness, scenario: wrapped(scenario) } },
      provider,
    );
}

/** A scenario's step folders, as an engine can run them with no `init`. */
export function exportedSteps(scenario: ResourceScenario, provider?: Provider): WrittenStep[] {
  return stepFolders(scenario).map((written, index) => {
    const files = mapValues(written.files, (text, name) => {
      // `step.json` has no way to say this mode. Without that file, `check` plans as the scenario says.
      if (name === STEP_FILE) return scenario.steps[index]?.mode === "generating" ? undefined : text;
      return isBuiltIn(scenario) ? text.replace(SYNTHETIC_REQUIREMENT, "") : text;
    });
    return { ...written, files: provider ? { "versions.tf": `${writePin(provider).join("\n")}\n`, ...files } : files };
  });
}

function writePin({ name, product, version }: Provider): string[] {
  const settings: [string, string][] = [["source", quote(product)]];
  if (version !== DEVELOPMENT) settings.push(["version", quote(version)]);
  return writeBlock("terraform", writeBlock("required_providers", writeBlock(`${name} =`, writeArguments(settings))));
}

/** Runs a folder as `check` does, and saves in it each state that events changed. */
export async function tryFolder(dir: string, workspace: Workspace, options: FolderOptions): Promise<Trial> {
  const { prepared, counterpart, judge } = await checkable(
    dir,
    (await prepareFolder(dir, workspace, options)).prepared,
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
