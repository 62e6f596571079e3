import { existsSync, lstatSync, mkdirSync, readdirSync, rmSync, statSync, utimesSync } from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import type { Defect } from "../model/findings/finding.js";
import { EnvironmentError, InputError, messageOf } from "../support/errors.js";
import { PACKAGE_ROOT } from "../support/package.js";
import { exclusively, probeForWriting, writeWhole } from "../support/shared-folder.js";
import { type FileKind, reading, readText } from "../support/text-file.js";
import { overlay, rebase } from "./combine.js";
import { formatDefect, parseDefect } from "./format.js";

export interface Stored {
  readonly defect: Defect;
  /** Relative to the working directory, if it is inside it. */
  readonly file: string;
  /** Whether the file is one that the package carries. */
  readonly shipped: boolean;
}

export const DEFAULT_DIR = join("corpus", "cases");
const SHIPPED_DIR = join(PACKAGE_ROOT, DEFAULT_DIR);
const CORPUS_FILE: FileKind = { noun: "corpus file", maxMebibytes: 8 };

/** One corpus file, or the `.json` files directly inside a folder, in order of name. */
export async function readDefects(fileOrDir: string): Promise<Stored[]> {
  const path = resolve(fileOrDir);
  if (!reading(shown(path), () => statSync(path)).isDirectory()) return [readStored(path)];
  const names = reading(shown(path), () => readdirSync(path)).filter((name) => /^[^.].*\.json$/.test(name));
  return names.sort().flatMap((name) => {
    try {
      return [readStored(join(path, name))];
    } catch (error) {
      if (lstatSync(join(path, name), { throwIfNoEntry: false })) throw error;
      // Another run has withdrawn it, after it saved the defect that takes its place.
      return [];
    }
  });
}

export async function readDefect(file: string): Promise<Defect> {
  return readStored(resolve(file)).defect;
}

/** Whether `--corpus` names a folder that is not there. The default one is only made by the first finding. */
export function isMissingCorpus(dir: string | undefined): dir is string {
  return dir !== undefined && resolve(dir) !== resolve(DEFAULT_DIR) && !existsSync(dir);
}

/** Only `run` starts a corpus. To any other command, a name that leads nowhere is a mistake. */
export function requireCorpus(dir: string | undefined): void {
  if (isMissingCorpus(dir)) {
    throw new InputError(
      `the corpus ${dir} does not exist. Correct --corpus, or make the folder to start an empty one`,
    );
  }
}

/** Fails before any work is spent if a finding could not be stored. */
export function requireWritableCorpus(dir: string = DEFAULT_DIR): void {
  writing(dir, () => probeForWriting(dir));
}

/** Makes the folder, so that the commands in a run's report find it even if the run stored nothing. */
export function startCorpus(dir: string): void {
  writing(dir, () => mkdirSync(dir, { recursive: true }));
}

/** The user's folder, which takes all writes, over the read-only one that the package carries. Runs can share it. */
export class Corpus {
  private readonly byId = new Map<string, Stored>();
  /** By id, the stamps of the files that we made and nobody else had touched when we last wrote them. */
  private readonly made = new Map<string, string | undefined>();

  private constructor(private readonly dir: string) {}

  /** `dir` defaults to `corpus/cases`, and need not exist until the first save. */
  static async open(dir: string | undefined): Promise<Corpus> {
    const corpus = new Corpus(resolve(dir ?? DEFAULT_DIR));
    for (const folder of [...new Set([SHIPPED_DIR, corpus.dir])].filter(existsSync)) {
      if (!statSync(folder).isDirectory()) throw new InputError(`the corpus ${shown(folder)} is not a folder`);
      // A defect that came under another file name is saved as `<id>.json`, which must then have the last word.
      const layers = (await readDefects(folder)).sort((a, b) => Number(hasOwnName(a)) - Number(hasOwnName(b)));
      for (const stored of layers) corpus.lay(stored);
    }
    return corpus;
  }

  /** In order of id. */
  files(): Stored[] {
    return [...this.byId.values()].sort((a, b) => (a.defect.id < b.defect.id ? -1 : 1));
  }

  /** Without those that have been joined to another. */
  all(): Stored[] {
    return this.files().filter((stored) => this.find(stored.defect.id) === stored);
  }

  /** The defect that an id stands for. A duplicate stands for itself where the other's file is gone. */
  find(id: string, passed: readonly string[] = []): Stored | undefined {
    const stored = this.byId.get(id);
    const other = stored?.defect.duplicateOf;
    // Two branches may each have joined one to the other.
    if (passed.includes(id)) return this.byId.get(passed.slice(passed.indexOf(id)).sort()[0] ?? id);
    return (other ? this.find(other, [...passed, id]) : undefined) ?? stored;
  }

  /** Keeps whatever others have added to the defect's file since it was read. */
  save(defect: Defect): Stored {
    const { id } = defect;
    return this.changing(id, (path) => {
      const stamp = stampOf(path);
      const current = stamp ? readStored(path).defect : undefined;
      if (current && current.id !== id) throw new Error(`it holds another defect, ${current.id}`);
      const merged = current ? rebase(defect, this.byId.get(id)?.defect, current) : defect;
      const text = formatDefect(merged);
      // One file that can't be read would stop every later command.
      parseDefect(text, "the finding");
      if (Buffer.byteLength(text) > CORPUS_FILE.maxMebibytes * 2 ** 20) throw new Error("the finding is too large");
      writeWhole(path, text);
      if (!stamp || stamp === this.made.get(id)) this.made.set(id, stampOf(path));
      return this.lay(storedAt(path, merged));
    });
  }

  /** Takes back a defect that `save` added. Its file stays if anyone else has changed it or holds it. */
  withdraw(id: string): void {
    this.changing(id, (path) => {
      if (stampOf(path) === this.made.get(id)) rmSync(path, { force: true });
    });
    this.byId.delete(id);
  }

  /** Keeps other runs from withdrawing the new defects that were read, so that a report can name their files. */
  hold(): void {
    for (const stored of this.all()) {
      const { id, statuses } = stored.defect;
      if (!this.owns(stored) || !statuses.some(({ status }) => status === "new")) continue;
      try {
        exclusively(this.dir, () => utimesSync(stored.file, new Date(), new Date()));
      } catch {
        // It is gone already, or else the folder is read-only.
        if (!existsSync(stored.file)) this.byId.delete(id);
      }
    }
  }

  /** Whether the file is in the folder that takes writes. */
  owns({ file }: Stored): boolean {
    return dirname(resolve(file)) === this.dir;
  }

  private changing<T>(id: string, change: (path: string) => T): T {
    const path = join(this.dir, `${id}.json`);
    return writing(shown(path), () => exclusively(this.dir, () => change(path)));
  }

  private lay(stored: Stored): Stored {
    const below = this.byId.get(stored.defect.id);
    const laid = below ? { ...stored, defect: overlay(below.defect, stored.defect) } : stored;
    this.byId.set(stored.defect.id, laid);
    return laid;
  }
}

function writing<T>(path: string, write: () => T): T {
  try {
    return write();
  } catch (error) {
    throw new EnvironmentError(`can't write ${path}: ${messageOf(error)}. --corpus names another folder`);
  }
}

/** Changes whenever a file is written or held. A missing file has none. */
function stampOf(path: string): string | undefined {
  const stats = statSync(path, { bigint: true, throwIfNoEntry: false });
  return stats && `${stats.ino} ${stats.mtimeNs}`;
}

function readStored(path: string): Stored {
  return storedAt(path, parseDefect(readText(shown(path), CORPUS_FILE), shown(path)));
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
