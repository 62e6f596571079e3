import { readdirSync } from "node:fs";
import { join } from "node:path";
import type { Block } from "../hcl/tree/block.js";
import { parseFile } from "../hcl/tree/parse.js";
import { InputError } from "../support/errors.js";
import { readText } from "../support/text-file.js";
import { FOLDER_FILE } from "./copy.js";

const MAX_FILES = 200;

/** The files with such a name in a folder, and down to `depth` folders below it, in a fixed order. */
export function filesIn(folder: string, name: RegExp, depth: number): string[] {
  const entries = readdirSync(folder, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
  return entries
    .filter((entry) => !/^(\.|node_modules$)/.test(entry.name))
    .flatMap((entry) => {
      const path = join(folder, entry.name);
      if (entry.isDirectory()) return depth > 0 ? filesIn(path, name, depth - 1) : [];
      return entry.isFile() && name.test(entry.name) ? [path] : [];
    })
    .slice(0, MAX_FILES);
}

/** Reads files that only lend values, so one that is no valid HCL must not stop a run. `onUnreadable` hears why. */
export function readEach(paths: readonly string[], onUnreadable: (why: string) => void): Block[] {
  const files: Block[] = [];
  for (const path of paths) {
    try {
      files.push(parseFile({ path, text: readText(path, FOLDER_FILE) }));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      onUnreadable(error.message);
    }
  }
  return files;
}

/** The module's own tests and mock data. */
export function testFilesOf(dir: string): string[] {
  return filesIn(dir, /\.(tf|tofu)(test|mock)\.(hcl|json)$/, 2).filter(
    (path) => !path.startsWith(join(dir, "modules/")),
  );
}
