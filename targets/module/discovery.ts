import { readdirSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { type Block, blocksIn, settingOf } from "../../hcl/tree/block.js";
import { stringIn } from "../../hcl/tree/expr.js";
import { parseFile } from "../../hcl/tree/parse.js";
import { configNames, FOLDER_FILE } from "../../loader/copy.js";
import { InputError } from "../../support/errors.js";
import { descendants, reachable } from "../../support/graph.js";
import { readText } from "../../support/text-file.js";
import { commitOf, git } from "./git.js";

/** These call a module, and are none that anybody else calls. */
const NO_MODULES = /^(\..*|examples?|tests?|fixtures|node_modules|vendor|wrappers)$/;

/** The folders at or below `top` that have a configuration. */
export function modulesIn(top: string): string[] {
  if (!statSync(top, { throwIfNoEntry: false })?.isDirectory()) throw new InputError(`--modules ${top} is no folder`);
  const inner = (dir: string): string[] =>
    readdirSync(dir, { withFileTypes: true }).flatMap((entry) =>
      entry.isDirectory() && !NO_MODULES.test(entry.name) ? join(dir, entry.name) : [],
    );
  const found = descendants(join(top), inner).filter((dir) => configNames(dir).length > 0);
  if (found.length === 0) throw new InputError(`--modules ${top} has no module`);
  return found.sort();
}

/** The modules that differ from a commit, with what is not committed yet, and those that call one of them. */
export async function changedModules(top: string, modules: readonly string[], ref: string): Promise<string[]> {
  const commit = await commitOf(top, ref);
  const root = await git(top, "rev-parse", "--show-toplevel");
  const listed = [
    await git(root, "diff", "--name-only", "--no-renames", "-z", commit),
    await git(root, "ls-files", "-z", "--others", "--exclude-standard"),
  ];
  const paths = listed
    .flatMap((text) => text.split("\0"))
    .filter((path) => path && !/\.md$/i.test(path))
    .map((path) => join(root, path));
  const folders = modules.map((dir) => realpathSync(dir));
  const calls = Object.fromEntries(folders.map((dir) => [dir, calledBy(dir)]));
  const known = new Set([...folders, ...Object.values(calls).flat()]);
  // A template or the like belongs to the nearest module above it.
  const ownerOf = (path: string): string | undefined =>
    known.has(path) ? path : path === root || NO_MODULES.test(basename(path)) ? undefined : ownerOf(dirname(path));
  const touched = new Set(
    paths.map((path) =>
      relative(root, path).includes("/") || /\.(tf|tofu)/.test(path) ? ownerOf(dirname(path)) : undefined,
    ),
  );
  return modules.filter((_, at) =>
    [folders[at], ...reachable(calls, folders[at] ?? "")].some((dir) => dir && touched.has(dir)),
  );
}

/** A file that can't be read calls nothing. The module's own run says what is wrong with it. */
function calledBy(dir: string): string[] {
  const parsed = (path: string): Block[] => {
    try {
      return [parseFile({ path, text: readText(path, FOLDER_FILE) })];
    } catch (error) {
      if (error instanceof InputError) return [];
      throw error;
    }
  };
  return blocksIn(
    configNames(dir).flatMap((name) => parsed(join(dir, name))),
    "module",
  )
    .map((call) => stringIn(settingOf(call, "source")) ?? "")
    .flatMap((source) => (source.startsWith(".") ? resolve(dir, source) : []));
}
