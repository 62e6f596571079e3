import { readdirSync, readFileSync, statSync } from "node:fs";
import { join, relative } from "node:path";
import { InputError, messageOf } from "../../../support/errors.js";

/** A file of a provider's repository. It is only ever read. */
export interface SourceFile {
  readonly path: string;
  readonly text: string;
}

export interface Repository {
  readonly pages: readonly SourceFile[];
  readonly examples: readonly SourceFile[];
  readonly tests: readonly SourceFile[];
  /** The other Go files, for their constants and lists of words. */
  readonly code: readonly SourceFile[];
}

const SKIPPED = /^(\..*|vendor|node_modules|cdktf)$/;
const MOST = { files: 50_000, bytes: 2 ** 21 };

/** The files that name any of a provider's `types`, and all other Go files. */
export function readRepository(dir: string, types: readonly string[]): Repository {
  const prefixes = [...new Set(types.map((type) => `${type.split("_")[0]}_`))];
  const files = pathsIn(dir).map((path) => ({
    path: relative(dir, path),
    text: readFileSync(path, "utf8").replaceAll("\r\n", "\n"),
  }));
  const named = (pattern: RegExp): SourceFile[] =>
    files.filter(({ path, text }) => pattern.test(path) && prefixes.some((prefix) => text.includes(prefix)));
  return {
    pages: named(/\.(md|mdx|markdown)$/),
    examples: named(/\.tf$/),
    tests: named(/_test\.go$/),
    code: files.filter(
      ({ path, text }) => path.endsWith(".go") && (!path.endsWith("_test.go") || /^const\b/m.test(text)),
    ),
  };
}

/** Links are not followed, so nothing outside the folder is read. */
function pathsIn(top: string): string[] {
  const found: string[] = [];
  const walk = (dir: string): void => {
    for (const entry of readdirSync(dir, { withFileTypes: true })) {
      const path = join(dir, entry.name);
      if (entry.isDirectory() && !SKIPPED.test(entry.name)) walk(path);
      else if (entry.isFile() && /\.(md|mdx|markdown|tf|go)$/.test(entry.name) && statSync(path).size <= MOST.bytes)
        found.push(path);
      if (found.length > MOST.files)
        throw new InputError(`--source ${top} has more than ${MOST.files} files, the limit`);
    }
  };
  try {
    walk(top);
  } catch (error) {
    throw error instanceof InputError ? error : new InputError(`can't read --source ${top}: ${messageOf(error)}`);
  }
  return found.sort();
}
