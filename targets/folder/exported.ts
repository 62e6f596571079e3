import { existsSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { readDefects } from "../../corpus/store.js";
import type { PreparedCase } from "../../engine/batch/prepared-case.js";
import { writeFolder } from "../../hcl/write/folder.js";
import type { Witness } from "../../model/findings/finding.js";
import { isBuiltIn } from "../../model/scenario/built-in.js";
import type { Scenario } from "../../model/scenario/scenario.js";
import type { Trace } from "../../model/trace/trace.js";
import { judge, ofStoredScenario, type Verdict } from "../../properties/judge.js";
import { readSchemas, writeSchemas } from "../../provider/schema-json.js";
import { InputError } from "../../support/errors.js";
import { readText } from "../../support/text-file.js";
import { targetKindOf } from "../pick.js";
import { prepareScenario } from "../prepare-scenario.js";
import { configNames, FOLDER_FILE } from "./copy.js";
import { judgeBuiltIn } from "./judge-built-in.js";
import { prepareExported } from "./prepare-exported.js";

/** The corpus file that lies beside the steps of an exported folder. */
export const FINDING_FILE = "planfuzz-finding.json";
export const SCHEMA_FILE = "schema.json";

/** How to run a folder, and how to judge what is seen. */
export interface Checkable {
  readonly prepared: PreparedCase;
  judge(trace: Trace): Verdict;
}

/** What a folder was exported from, if it was. */
export async function readWitness(dir: string): Promise<Witness | undefined> {
  const path = join(dir, FINDING_FILE);
  if (!existsSync(path)) return undefined;
  const witness = (await readDefects(path))[0]?.defect.witness;
  if (!witness) throw new InputError(`${path} holds no scenario`);
  return witness;
}

/** `folder` is what the step folders say. The oracle speaks only while they are still what the scenario writes. */
export async function checkable(dir: string, folder: PreparedCase): Promise<Checkable> {
  const witness = await readWitness(dir);
  if (!witness) return { prepared: folder, judge };
  const { scenario, violation } = witness;
  const prepared = prepareExported(folder, scenario);
  if (!targetKindOf(scenario).servedSchemas(scenario)) return { prepared, judge };
  if (isAsExported(dir, folder, scenario)) {
    const judgeExported = isBuiltIn(scenario) ? judgeBuiltIn : judge;
    return { prepared, judge: (trace) => ofStoredScenario(judgeExported(trace, scenario), [violation]) };
  }
  const judgeEdited = (trace: Trace): Verdict => {
    const verdict = judge(trace);
    if (violation.property !== "matches-oracle" || verdict.violations.length > 0 || verdict.rejection) return verdict;
    throw new InputError(
      `${dir} has been edited, so matches-oracle can't tell whether its finding still shows. ` +
        "Every other property holds. Run its script, or undo the edit",
    );
  };
  return { prepared, judge: judgeEdited };
}

/** Comments, indentation and line ends make no difference. */
function isAsExported(dir: string, folder: PreparedCase, scenario: Scenario): boolean {
  const meaning = (text: string): string[] =>
    text.split("\n").flatMap((line) => (/^\s*(#|$)/.test(line) ? [] : line.trim()));
  const has = (path: string, text: string): boolean =>
    existsSync(path) && isDeepStrictEqual(meaning(readText(path, FOLDER_FILE)), meaning(text));
  const steps = writeFolder(scenario);
  const hasSteps = steps.every(
    ({ directory, files }) =>
      Object.entries(files).every(([name, text]) => has(join(dir, directory, name), text)) &&
      configNames(join(dir, directory)).length === 1,
  );
  if (!hasSteps || steps.length !== folder.steps.length) return false;
  if (isBuiltIn(scenario)) return true;
  const exported = readSchemas(SCHEMA_FILE, writeSchemas(prepareScenario(scenario).schemas));
  return Object.entries(exported).every(([type, schema]) => isDeepStrictEqual(schema, folder.schemas[type]));
}
