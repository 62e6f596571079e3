import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { type Block, blocksIn, settingOf } from "../../hcl/tree/block.js";
import { stringIn } from "../../hcl/tree/expr.js";
import { parseFile } from "../../hcl/tree/parse.js";
import { configNames, FOLDER_FILE } from "../../loader/copy.js";
import { InputError } from "../../support/errors.js";
import { closureOf, descendants } from "../../support/graph.js";
import { memoized } from "../../support/records.js";
import { readText } from "../../support/text-file.js";
import { commitOf, git } from "./git.js";

/** These call a module, and are none that anybody else calls. */
const NO_MODULES = /^(\..*|examples?|tests?|fixtures|node_modules|vendor|wrappers)$/;

const CONFIG = /\.(tf|tofu)(\.json)?$/;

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
  const read = memoized(sourcesIn);
  const closures = modules.map((dir) => [...closureOf([realpathSync(dir)], (one) => read(one).calls)]);
  const known = new Set(closures.flat());
  // A template or the like belongs to the nearest module above it. At the top are the repository's own files.
  const ownerOf = (dir: string): string | undefined =>
    known.has(dir) ? dir : dir === root || NO_MODULES.test(basename(dir)) ? undefined : ownerOf(dirname(dir));
  const touches = (path: string, dir: string): boolean =>
    CONFIG.test(path)
      ? dirname(path) === dir || read(dir).paths.includes(path)
      : (dirname(path) !== root && ownerOf(dirname(path)) === dir) || read(dir).text.includes(basename(path));
  return modules.filter((_, at) => closures[at]?.some((dir) => paths.some((path) => touches(path, dir))));
}

interface Sources {
  /** Of its files, past any link. */
  readonly paths: readonly string[];
  readonly text: string;
  /** The folders of the modules that it calls. */
  readonly calls: readonly string[];
}

/** A file that can't be read calls nothing. The module's own run says what is wrong with it. */
function sourcesIn(dir: string): Sources {
  const parsed = (path: string): Block[] => {
    try {
      return [parseFile({ path, text: readText(path, FOLDER_FILE) })];
    } catch (error) {
      if (error instanceof InputError) return [];
      throw error;
    }
  };
  const files = existsSync(dir) ? configNames(dir).flatMap((name) => parsed(join(dir, name))) : [];
  const sources = blocksIn(files, "module").map((call) => stringIn(settingOf(call, "source")) ?? "");
  return {
    paths: files.map(({ file }) => realpathSync(file.path)),
    text: files.map(({ file }) => file.text).join("\n"),
    calls: sources.flatMap((source) => (source.startsWith(".") ? resolve(dir, source) : [])),
  };
}
