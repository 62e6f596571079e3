import { existsSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { readDefects } from "../../corpus/store.js";
import type { PreparedCase } from "../../engine/batch/prepared-case.js";
import { type WrittenStep, writeFolder } from "../../hcl/write/folder.js";
import { configNames, FOLDER_FILE } from "../../loader/copy.js";
import { STEP_FILE } from "../../loader/step-file.js";
import type { Witness } from "../../model/findings/finding.js";
import { isBuiltIn } from "../../model/scenario/built-in.js";
import type { ExampleScenario, StepSettings } from "../../model/scenario/example.js";
import { SCHEMA_FILE } from "../../model/scenario/example.js";
import type { ResourceScenario } from "../../model/scenario/scenario.js";
import { comparesWrapped } from "../../model/scenario/scenario.js";
import { declaredIn, wrapped } from "../../model/scenario/structure.js";
import type { Trace } from "../../model/trace/trace.js";
import { propertyNamed } from "../../properties/all.js";
import { judge, ofStoredScenario, type Verdict } from "../../properties/judge.js";
import { readSchemas, writeSchemas } from "../../provider/schema-json.js";
import { InputError } from "../../support/errors.js";
import { readText } from "../../support/text-file.js";
import { withExpectations } from "../example/expectations.js";
import { exampleFiles } from "../example/read.js";
import { isServed, prepareScenario } from "../prepare-scenario.js";
import { judgeBuiltIn } from "./judge-built-in.js";
import { prepareExported } from "./prepare.js";

/** The corpus file that lies beside the steps of an exported folder. */
export const FINDING_FILE = "planfuzz-finding.json";

/** The folder beside them with the steps that they are compared with. */
export const TWIN_FOLDER = "twin";

/** A scenario that can be written as a folder. */
export type Exportable = ResourceScenario | ExampleScenario;

/** A scenario's step folders, with a `step.json` in each that has something to say. */
export function stepFolders(scenario: ResourceScenario): WrittenStep[] {
  return writeFolder(scenario).map((written, index) => {
    const plan = written.flags.length > 0 ? [...written.flags] : undefined;
    const settings: StepSettings = { plan, expect: declaredIn(scenario, index).expect };
    if (!plan && !settings.expect) return written;
    return { ...written, files: { ...written.files, [STEP_FILE]: `${JSON.stringify(settings, null, 2)}\n` } };
  });
}

/** How to run a folder, and how to judge what is seen. */
export interface Checkable {
  readonly prepared: PreparedCase;
  /** The same configuration in another form, where the folder has one to compare it with. */
  readonly counterpart?: PreparedCase;
  judge(trace: Trace, counterpart?: Trace): Verdict;
}

/** What a folder was exported from, if it was. */
export async function readWitness(dir: string): Promise<Witness<Exportable> | undefined> {
  const path = join(dir, FINDING_FILE);
  if (!existsSync(path)) return undefined;
  const witness = (await readDefects(path))[0]?.defect.witness;
  if (!witness || witness.scenario.kind === "module") throw new InputError(`${path} holds no scenario`);
  return { ...witness, scenario: witness.scenario };
}

/** `load` reads step folders. The oracle speaks only while they are still what the scenario writes. */
export async function checkable(dir: string, load: (dir: string) => Promise<PreparedCase>): Promise<Checkable> {
  const folder = await load(dir);
  const witness = await readWitness(dir);
  if (!witness) return { prepared: folder, judge: judgeAlone };
  const { scenario, violation } = witness;
  if (scenario.kind === "example") {
    const files = Object.entries(exampleFiles(scenario)).filter(([name]) => name !== SCHEMA_FILE);
    if (!files.every(([name, text]) => holds(join(dir, name), text))) return { prepared: folder, judge: judgeAlone };
    const twin = join(dir, TWIN_FOLDER);
    return {
      prepared: withExpectations(folder, scenario),
      counterpart: existsSync(twin) ? await load(twin) : undefined,
      judge: (trace, original) => judge(trace, undefined, original),
    };
  }
  const isEdited = !isServed(scenario) || !isAsExported(dir, folder, scenario);
  const prepared = prepareExported(folder, scenario, isEdited);
  if (!isServed(scenario)) return { prepared, judge: judgeAlone };
  if (!isEdited) {
    const judgeExported: typeof judge = isBuiltIn(scenario) ? (trace) => judgeBuiltIn(trace, scenario) : judge;
    return {
      prepared,
      counterpart: comparesWrapped(scenario) ? prepareScenario(wrapped(scenario)) : undefined,
      judge: (trace, counterpart) => ofStoredScenario(judgeExported(trace, scenario, counterpart), [violation]),
    };
  }
  const judgeEdited = (trace: Trace): Verdict => {
    const verdict = judge(trace);
    if (!propertyNamed(violation.property)?.needsScenario || verdict.violations.length > 0 || verdict.rejection)
      return verdict;
    throw new InputError(
      `${dir} has been edited, so ${violation.property} can't tell whether its finding still shows. ` +
        "Every other property holds. Run its script, or undo the edit",
    );
  };
  return { prepared, judge: judgeEdited };
}

function judgeAlone(trace: Trace): Verdict {
  return judge(trace);
}

/** Comments, indentation and line ends make no difference. */
function holds(path: string, text: string): boolean {
  const meaning = (whole: string): string[] =>
    whole.split("\n").flatMap((line) => (/^\s*(#|$)/.test(line) ? [] : line.trim()));
  return existsSync(path) && isDeepStrictEqual(meaning(readText(path, FOLDER_FILE)), meaning(text));
}

function isAsExported(dir: string, folder: PreparedCase, scenario: ResourceScenario): boolean {
  // Without a `step.json`, a step is planned as the scenario says.
  const steps = writeFolder(scenario).map((written, index) =>
    folder.steps[index]?.flags ? (stepFolders(scenario)[index] as WrittenStep) : written,
  );
  const hasSteps = steps.every(
    ({ directory, files }, index) =>
      STEP_FILE in files === (folder.steps[index]?.flags !== undefined) &&
      Object.entries(files).every(([name, text]) => holds(join(dir, directory, name), text)) &&
      configNames(join(dir, directory)).length === Object.keys(files).filter((name) => /^[^/]+\.tf$/.test(name)).length,
  );
  if (!hasSteps || steps.length !== folder.steps.length) return false;
  if (isBuiltIn(scenario)) return true;
  const exported = readSchemas(SCHEMA_FILE, writeSchemas(prepareScenario(scenario).schemas));
  return Object.entries(exported).every(([type, schema]) => isDeepStrictEqual(schema, folder.schemas[type]));
}
