import { randomUUID } from "node:crypto";
import { existsSync, lstatSync, mkdirSync, mkdtempSync, renameSync, rmdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";

// Writing where other processes read and write too. It is synchronous, so nothing is reported before it is on disk.

const LOCK = ".planfuzz-lock";
/** A lock is held for milliseconds. One of this age was left by a process that was killed. */
const STALE_MS = 10_000;
const POLL_MS = 5;

/** Leaves the old file or the whole new one. (`write-file-atomic` takes a short write on a full disk for a whole one.) */
export function writeWhole(path: string, text: string): void {
  const draft = join(dirname(path), `.planfuzz-${randomUUID()}`);
  try {
    writeFileSync(draft, text, { flush: true });
    renameSync(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
}

/** Throws the system's own reason if nothing can be written into the folder, or if it can't be made. Makes nothing. */
export function probeForWriting(dir: string): void {
  // A recursive `mkdir` reports a read-only file system as ENOENT.
  if (!existsSync(dir)) probeForWriting(dirname(resolve(dir)));
  else rmdirSync(mkdtempSync(join(dir, ".planfuzz-")));
}

/**
 * Does `work` while no other process does any in this folder, which is made if need be. The lock is a plain file, as
 * released versions make it: proper-lockfile can neither clear a stale one of those nor wait in a synchronous call.
 */
export function exclusively<T>(dir: string, work: () => T): T {
  const lock = join(dir, LOCK);
  mkdirSync(dir, { recursive: true });
  while (!acquire(lock)) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, POLL_MS);
  try {
    return work();
  } finally {
    rmSync(lock, { force: true });
  }
}

function acquire(lock: string): boolean {
  try {
    writeFileSync(lock, "", { flag: "wx" });
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
    const taken = lstatSync(lock, { throwIfNoEntry: false })?.mtimeMs;
    if (taken !== undefined && Math.abs(Date.now() - taken) > STALE_MS) rmSync(lock, { force: true });
    return false;
  }
}
