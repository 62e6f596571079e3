import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import leven from "leven";
import { InputError } from "../support/errors.js";
import { readText } from "../support/text-file.js";
import { configNames, FOLDER_FILE } from "./copy.js";

const STEP = /^step\d+$/;

/** The folders `step1/`, `step2/`, … of `dir`, or `dir` itself where it is one plain module. */
export function stepDirectories(dir: string): string[] {
  if (!isFolder(dir)) {
    throw new InputError(`${dir} is not a directory. Give a module, or a folder that holds step1/, step2/, …`);
  }
  const numberOf = (name: string): number => Number(name.slice("step".length));
  const folders = readdirSync(dir).filter((name) => isStepLike(name) && isFolder(join(dir, name)));
  const names = folders.filter((name) => STEP.test(name)).sort((a, b) => numberOf(a) - numberOf(b));
  const roots = names.length > 0 ? names.map((name) => join(dir, name)) : [dir];
  const misspelt = folders.find(
    (name) =>
      !STEP.test(name) &&
      (names.length > 0 || /step/i.test(name)) &&
      configNames(join(dir, name)).length > 0 &&
      !isCalled(name, roots),
  );
  if (misspelt) {
    throw new InputError(
      `${dir} has ${misspelt}/, which looks like a step and would not run. Name the steps step1/, step2/, …, or move it away`,
    );
  }
  if (names.length === 0) return roots;
  const [stray] = configNames(dir);
  if (stray)
    throw new InputError(`${dir} has both ${names[0]}/ and ${stray}. Move ${stray} into the steps that need it`);
  const at = names.findIndex((name, index) => numberOf(name) !== index + 1);
  if (at >= 0)
    throw new InputError(`${dir} has ${names[at]}/ where step${at + 1}/ should come. Number the steps 1, 2, …`);
  return roots;
}

/** The folders beside the steps that hold configuration, and that no step calls. They don't run. */
export function strayFolders(dir: string): string[] {
  const roots = stepDirectories(dir);
  const others =
    roots[0] === dir ? [] : readdirSync(dir).filter((name) => !STEP.test(name) && isFolder(join(dir, name)));
  return others.filter((name) => configNames(join(dir, name)).length > 0 && !isCalled(name, roots));
}

/** Such as `Step2`, `step-2`, `step2-rename`, `02_step`, `setp2`, `step_two` and `2`, but not `step-functions`. */
function isStepLike(name: string): boolean {
  const lower = name.toLowerCase();
  const numbered = lower.replace(/(?<=step[\W_]*)(one|two|three|four|five|six|seven|eight|nine|ten)$/, "1");
  const [, word] = /^[\s_-]*([a-z]*)[\W_]*\d/.exec(numbered) ?? [];
  if (word === undefined) return false;
  return word === "" ? /^\d+([\W_]*step)?$/.test(lower) : leven([...word].sort().join(""), "epst") <= 1;
}

/** Whether a root module names the folder in a path, as it would a module of its own. */
function isCalled(name: string, roots: readonly string[]): boolean {
  const texts = roots.flatMap((root) => configNames(root).map((file) => readText(join(root, file), FOLDER_FILE)));
  return texts.some((text) => [`/${name}"`, `/${name}/`].some((path) => text.includes(path)));
}

function isFolder(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
}
