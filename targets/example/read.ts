import { existsSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { editedSteps } from "../../hcl/write/example.js";
import { configNames, FOLDER_FILE } from "../../loader/copy.js";
import { readStepFile, STEP_FILE } from "../../loader/step-file.js";
import { stepDirectories } from "../../loader/step-folders.js";
import { filesIn } from "../../loader/test-files.js";
import type { ExampleScenario, ExampleStep } from "../../model/scenario/example.js";
import { SCHEMA_FILE } from "../../model/scenario/example.js";
import { InputError } from "../../support/errors.js";
import { readText } from "../../support/text-file.js";

const EXAMPLE_FILE = /\.(tf|tofu)(\.json)?$/;
const MOST_DEPTH = 4;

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
export function readExample(dir: string): ExampleScenario {
  const read = (path: string): string => readText(path, FOLDER_FILE);
  const schema = existsSync(join(dir, SCHEMA_FILE)) ? { [SCHEMA_FILE]: read(join(dir, SCHEMA_FILE)) } : {};
  const steps = stepDirectories(dir).map((folder): ExampleStep => {
    const files = filesIn(folder, EXAMPLE_FILE, MOST_DEPTH).map((path) => [relative(folder, path), read(path)]);
    return { ...readStepFile(folder), files: { ...Object.fromEntries(files), ...schema } };
  });
  return { kind: "example", name: basename(resolve(dir)), steps, edits: [] };
}

/** Writes the edited steps as a folder that `check` would read. */
export function writeExample(scenario: ExampleScenario, dir: string): void {
  for (const [index, { files, plan, expect }] of editedSteps(scenario).entries()) {
    for (const [name, text] of Object.entries({ ...files, [STEP_FILE]: JSON.stringify({ plan, expect }) })) {
      const path = name === SCHEMA_FILE ? join(dir, name) : join(dir, `step${index + 1}`, name);
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, text);
    }
  }
}
