import { readFileSync, statSync } from "node:fs";
import { InputError, messageOf } from "./errors.js";

export interface FileKind {
  /** What messages call such a file. */
  readonly noun: string;
  readonly maxMebibytes: number;
  /** For a file that only a flag can name, as in `--var-file <(decrypt secrets)`. */
  readonly mayBePipe?: boolean;
}

const CAUSES: Partial<Record<string, string>> = {
  ENOENT: "it does not exist",
  ERR_ENCODING_INVALID_ENCODED_DATA: "it is not UTF-8 text. Save it as UTF-8",
};

/** The text of a user's file, without any byte-order mark. */
export function readText(path: string, { noun, maxMebibytes, mayBePipe }: FileKind): string {
  return reading(`the ${noun} ${path}`, () => {
    const stats = statSync(path);
    // A device or a pipe has no size, and may have no end.
    if (!stats.isFile() && !(mayBePipe && stats.isFIFO())) throw new Error("it is not a regular file");
    if (stats.size > maxMebibytes * 2 ** 20) throw new Error(`it is larger than ${maxMebibytes} MiB, the limit`);
    return new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(path));
  });
}

/** Turns a failure to read `what` into a message that names it and the cause. */
export function reading<T>(what: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    const cause = CAUSES[(error as NodeJS.ErrnoException).code ?? ""] ?? messageOf(error);
    throw new InputError(`can't read ${what}: ${cause}`);
  }
}
