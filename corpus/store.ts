import { existsSync } from "node:fs";
import { mkdir, readdir, readFile, rm, stat } from "node:fs/promises";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { EnvironmentError, InputError, messageOf } from "../model/errors.js";
import type { Defect } from "../model/finding.js";
import { PACKAGE_ROOT } from "../model/package.js";
import { uniqueBy } from "../model/records.js";
import { formatDefect, parseDefect } from "./format.js";
import { mergeRanges } from "./status.js";

export interface Stored {
  readonly defect: Defect;
  /** Relative to the working directory, if it is inside it. */
  readonly file: string;
  /** Whether the file is one that the package carries. */
  readonly shipped: boolean;
}

export const DEFAULT_DIR = join("corpus", "cases");
const SHIPPED_DIR = join(PACKAGE_ROOT, DEFAULT_DIR);
const MAX_MEBIBYTES = 8;

/** One corpus file, or the `.json` files directly inside a folder, in order of name. */
export async function readDefects(fileOrDir: string): Promise<Stored[]> {
  const path = resolve(fileOrDir);
  if (!(await stat(path).catch(unreadable(path))).isDirectory()) return [await readStored(path)];
  const names = await readdir(path).catch(unreadable(path));
  const stored: Stored[] = [];
  for (const name of names.filter((each) => /^[^.].*\.json$/.test(each)).sort()) {
    stored.push(await readStored(join(path, name)));
  }
  return stored;
}

export async function readDefect(file: string): Promise<Defect> {
  return (await readStored(resolve(file))).defect;
}

/** The user's folder, which takes all writes, over the read-only one that the package carries. */
export class Corpus {
  private readonly byId = new Map<string, Stored>();

  private constructor(private readonly dir: string) {}

  /** `dir` defaults to `corpus/cases`, and need not exist until the first save. */
  static async open(dir: string | undefined): Promise<Corpus> {
    const corpus = new Corpus(resolve(dir ?? DEFAULT_DIR));
    for (const folder of [...new Set([SHIPPED_DIR, corpus.dir])].filter(existsSync)) {
      if (!(await stat(folder)).isDirectory()) throw new InputError(`the corpus ${shown(folder)} is not a folder`);
      // A defect that came under another file name is saved as `<id>.json`, which must then have the last word.
      const layers = (await readDefects(folder)).sort((a, b) => Number(hasOwnName(a)) - Number(hasOwnName(b)));
      for (const stored of layers) corpus.lay(stored);
    }
    return corpus;
  }

  /** In order of id. */
  all(): Stored[] {
    return [...this.byId.values()].sort((a, b) => (a.defect.id < b.defect.id ? -1 : 1));
  }

  find(id: string): Stored | undefined {
    return this.byId.get(id);
  }

  async save(defect: Defect): Promise<Stored> {
    const path = join(this.dir, `${defect.id}.json`);
    try {
      await mkdir(this.dir, { recursive: true });
      await writeFileAtomic(path, formatDefect(defect));
    } catch (error) {
      throw new EnvironmentError(`can't write ${shown(path)}: ${messageOf(error)}. --corpus names another folder`);
    }
    const stored = storedAt(path, defect);
    this.byId.set(defect.id, stored);
    return stored;
  }

  /** Takes back a defect that `save` added. */
  async withdraw(id: string): Promise<void> {
    await rm(join(this.dir, `${id}.json`), { force: true });
    this.byId.delete(id);
  }

  /** Whether the file is in the folder that takes writes. */
  owns({ file }: Stored): boolean {
    return dirname(resolve(file)) === this.dir;
  }

  private lay(stored: Stored): void {
    const below = this.find(stored.defect.id);
    this.byId.set(stored.defect.id, below ? { ...stored, defect: overlay(below.defect, stored.defect) } : stored);
  }
}

function overlay(below: Defect, above: Defect): Defect {
  return {
    ...below,
    ...above,
    signatures: uniqueBy([...below.signatures, ...above.signatures]),
    statuses: mergeRanges([...above.statuses, ...below.statuses]),
  };
}

async function readStored(path: string): Promise<Stored> {
  return storedAt(path, parseDefect(await readText(path, "corpus file", MAX_MEBIBYTES), shown(path)));
}

/** The text of a file that is called a `noun` in messages. */
export async function readText(path: string, noun: string, maxMebibytes: number): Promise<string> {
  const { size } = await stat(path).catch(unreadable(path));
  if (size > maxMebibytes * 2 ** 20) {
    throw new InputError(`${shown(path)} is larger than ${maxMebibytes} MiB, the limit for a ${noun}`);
  }
  return readFile(path)
    .then((bytes) => new TextDecoder("utf-8", { fatal: true }).decode(bytes))
    .catch(unreadable(path));
}

function unreadable(path: string): (error: NodeJS.ErrnoException) => never {
  return (error) => {
    throw new InputError(`can't read ${shown(path)}: ${error.code === "ENOENT" ? "it does not exist" : error.message}`);
  };
}

function storedAt(path: string, defect: Defect): Stored {
  return { defect, file: shown(path), shipped: dirname(path) === SHIPPED_DIR };
}

function hasOwnName({ defect, file }: Stored): boolean {
  return basename(file) === `${defect.id}.json`;
}

function shown(path: string): string {
  return path.startsWith(process.cwd() + sep) ? relative(process.cwd(), path) : path;
}
