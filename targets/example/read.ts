import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import type { Example, Since } from "../../generators/example/pairs.js";
import { isSince } from "../../generators/example/pairs.js";
import { editedSteps } from "../../hcl/edit/steps.js";
import { FILE_FUNCTIONS } from "../../hcl/read/steering.js";
import type { Block } from "../../hcl/tree/block.js";
import { blocksIn, callsTo, sets, settingOf } from "../../hcl/tree/block.js";
import { stringIn } from "../../hcl/tree/expr.js";
import { parseFile } from "../../hcl/tree/parse.js";
import { configNames, FOLDER_FILE } from "../../loader/copy.js";
import { readStepFile, STEP_FILE } from "../../loader/step-file.js";
import { stepDirectories } from "../../loader/step-folders.js";
import { filesIn } from "../../loader/test-files.js";
import type { Release } from "../../model/release.js";
import type { ExampleScenario, ExampleStep } from "../../model/scenario/example.js";
import { SCHEMA_FILE } from "../../model/scenario/example.js";
import { unlessEmpty } from "../../model/scenario/removal.js";
import { InputError } from "../../support/errors.js";
import { PACKAGE_ROOT } from "../../support/package.js";
import type { Dictionary } from "../../support/records.js";
import { without } from "../../support/records.js";
import { readText } from "../../support/text-file.js";

const EXAMPLE_FILE = /\.(tf|tofu)(\.json)?$/;
const MOST_DEPTH = 4;
const SHIPPED = join(PACKAGE_ROOT, "examples", "language");

/** The folders of the examples in `dir`: itself, if it is a module or has steps, and else those in it. */
export function exampleFolders(dir: string): string[] {
  const isExample = (folder: string): boolean => stepDirectories(folder).some((step) => configNames(step).length > 0);
  if (isExample(dir)) return [dir];
  const inner = readdirSync(dir, { withFileTypes: true }).filter(
    (entry) => entry.isDirectory() && !entry.name.startsWith("."),
  );
  const found = inner
    .map(({ name }) => join(dir, name))
    .filter(isExample)
    .sort();
  if (found.length === 0)
    throw new InputError(`${dir} holds no example: no configuration, no step1/, and no folder with either`);
  return found;
}

/** Only the configuration: a variable file may be private, and a scenario is stored. */
export function readExample(dir: string): Example {
  const read = (path: string): string => readText(path, FOLDER_FILE);
  const schema = existsSync(join(dir, SCHEMA_FILE)) ? { [SCHEMA_FILE]: read(join(dir, SCHEMA_FILE)) } : {};
  const steps = stepDirectories(dir).map((folder): ExampleStep => {
    const files = filesIn(folder, EXAMPLE_FILE, MOST_DEPTH).map((path) => [relative(folder, path), read(path)]);
    return { ...readStepFile(folder), files: { ...Object.fromEntries(files), ...schema } };
  });
  return { name: basename(resolve(dir)), steps };
}

/** The examples that planfuzz ships, of those constructs that a release has. */
export function shippedExamples(release: Release): Example[] {
  const since: Dictionary<Since> = JSON.parse(readFileSync(join(SHIPPED, "since.json"), "utf8"));
  return exampleFolders(SHIPPED)
    .map(readExample)
    .filter(({ name }) => !since[name] || isSince(release, since[name]));
}

/** The files of a step's folder. */
export function stepFiles({ files, plan = [], event, environment }: ExampleStep): Dictionary<string> {
  const settings = JSON.stringify({ plan: unlessEmpty(plan), event, environment }, null, 2);
  return { ...without(files, SCHEMA_FILE), ...(settings !== "{}" && { [STEP_FILE]: `${settings}\n` }) };
}

/** The edited steps as the files of a folder that `check` would read. */
export function exampleFiles(scenario: ExampleScenario): Dictionary<string> {
  const steps = editedSteps(scenario);
  const entries = steps.flatMap((step, index) =>
    Object.entries(stepFiles(step)).map(([name, text]) => [join(`step${index + 1}`, name), text]),
  );
  const schema = steps[0]?.files[SCHEMA_FILE];
  return { ...Object.fromEntries(entries), ...(schema && { [SCHEMA_FILE]: schema }) };
}

/** How an example may read what lies outside it. A stored one may be a stranger's, and its report public. */
export function beyondItself({ steps }: ExampleScenario): string | undefined {
  const files = steps.flatMap((step) =>
    Object.entries(step.files).flatMap(([path, text]) => (EXAMPLE_FILE.test(path) ? parseFile({ path, text }) : [])),
  );
  const isInside = (call: Block): boolean => {
    const source = stringIn(settingOf(call, "source")) ?? "";
    const isLocal = /^\.\.?\/[^\\]*$/.test(source) && !join(dirname(call.file.path), source).startsWith("..");
    // An override need not repeat the source.
    return isLocal || !sets(call, "source");
  };
  if (callsTo(FILE_FUNCTIONS, files).length > 0) return "reads files";
  return blocksIn(files, "module").every(isInside) ? undefined : "calls a module outside its folder";
}
