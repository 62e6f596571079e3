import { readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import type { Source } from "../hcl/tree/block.js";
import { isAtLeast, type Release } from "../model/release.js";
import { InputError } from "../support/errors.js";
import { type FileKind, readText } from "../support/text-file.js";

const MIB = 2 ** 20;
const MAX_CONFIG_BYTES = 4 * MIB;
const MAX_BYTES = 32 * MIB;
const MAX_FILES = 5000;
/** Of a file or directory that the configuration does not name. */
const UNNAMED = { files: 500, bytes: 2 * MIB };

/** Any file of a step or a module. */
export const FOLDER_FILE: FileKind = { noun: "file", maxMebibytes: MAX_BYTES / MIB };

const CONFIG_FILE = /^[^.].*\.(tf|tofu)(\.json)?$/s;
export const VARIABLES_FILE = /^terraform\.tfvars(\.json)?$|\.auto\.tfvars(\.json)?$/;
/** Test files are among these because `get` installs the modules that they name. */
const NEVER_COPIED = /^\.(git|terraform|terraform\.lock\.hcl)$|\.tfstate($|\.)|\.(tf|tofu)(test|query)\.(hcl|json)$/;

/** A file or directory of the user's. The two paths part at a symbolic link, which the copy replaces by its target. */
export interface Place {
  readonly path: string;
  /** Relative to the workspace. */
  readonly copy: string;
}

/** One step's files on their way into a workspace, within the size limits. */
export class FolderCopy {
  readonly files: Map<string, string | Uint8Array> = new Map();
  private bytes = 0;
  private configBytes = 0;

  constructor(private readonly release: Release) {}

  /** The files that the engine loads as a module, in its order. They are not copied. */
  readConfig(directory: string): Source[] {
    const readsTofu = this.release.product === "tofu" && isAtLeast(this.release, "1.8.0");
    const names = configNames(directory);
    const tofuName = (name: string): string => name.replace(/\.tf(\.json)?$/, ".tofu$1");
    const paths = names
      .filter((name) => (name === tofuName(name) ? readsTofu : !(readsTofu && names.includes(tofuName(name)))))
      .map((name) => join(directory, name));
    for (const path of paths) this.configBytes += statSync(path).size;
    if (this.configBytes > MAX_CONFIG_BYTES) throw tooLarge(directory, `${MAX_CONFIG_BYTES / MIB} MiB of HCL`);
    return paths.map((path) => ({ path, text: readText(path, FOLDER_FILE) }));
  }

  addVariables(root: Place): void {
    for (const name of readdirSync(root.path)) if (VARIABLES_FILE.test(name)) this.add(within(root, name));
  }

  /**
   * Copies what a module may read of its own directory: all that it names, and of the rest what is small and not hidden.
   * A virtual environment or `node_modules` so stays behind.
   */
  addNeighbours(module: Place, isNamed: (name: string) => boolean): void {
    for (const name of readdirSync(module.path)) {
      const place = within(module, name);
      if (isNamed(name) || (!name.startsWith(".") && isSmall(place))) this.add(place);
    }
  }

  /** Copies a file, or a directory with all that is in it. Nothing that is already in the copy is replaced. */
  add(place: Place): void {
    for (const { path, copy, size } of dataFilesIn(place)) {
      if (this.files.has(copy)) continue;
      this.bytes += size;
      if (this.bytes > MAX_BYTES) throw tooLarge(path, `${MAX_BYTES / MIB} MiB of files`);
      if (this.files.size >= MAX_FILES) throw tooLarge(path, `${MAX_FILES} files`);
      this.files.set(copy, readFileSync(path));
    }
  }
}

function* dataFilesIn(place: Place, ancestors: readonly string[] = []): Generator<Place & { readonly size: number }> {
  if (NEVER_COPIED.test(basename(place.copy))) return;
  const stats = statSync(place.path, { throwIfNoEntry: false });
  if (stats?.isDirectory()) {
    const real = realpathSync(place.path);
    if (ancestors.includes(real)) return;
    for (const name of readdirSync(real)) yield* dataFilesIn(within(place, name), [...ancestors, real]);
  } else if (stats?.isFile() && !CONFIG_FILE.test(basename(place.copy))) {
    yield { ...place, size: stats.size };
  }
}

function isSmall(place: Place): boolean {
  let [files, bytes] = [0, 0];
  for (const { size } of dataFilesIn(place)) {
    [files, bytes] = [files + 1, bytes + size];
    if (files > UNNAMED.files || bytes > UNNAMED.bytes) return false;
  }
  return true;
}

/** The names of a directory's configuration files, for either engine. */
export function configNames(directory: string): string[] {
  return readdirSync(directory)
    .filter((name) => CONFIG_FILE.test(name) && statSync(join(directory, name)).isFile())
    .sort();
}

/** Where a relative path leads from a directory. Like the engine, it follows links before it goes up. */
export function within({ path, copy }: Place, relativePath: string): Place {
  const goesUp = relativePath.split("/").includes("..");
  const place = { path: join(goesUp ? realpathSync(path) : path, relativePath), copy: join(copy, relativePath, ".") };
  if (place.copy.split("/")[0] === "..")
    throw new InputError(`${path}: ${relativePath} leads above the root directory`);
  return place;
}

function tooLarge(path: string, limit: string): InputError {
  return new InputError(`${path} takes the step over its limit of ${limit}`);
}
