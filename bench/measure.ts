import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execaNode } from "execa";
import type { RunOptions } from "../index.js";
import type { Sample } from "./sample.js";

/** The same everywhere, so that figures compare. With more, some of the work would be in other processes. */
const JOBS = 2;

/** One run with the shipped corpus and nothing else, and a scratch folder of its own. */
export async function measure(options: RunOptions): Promise<Sample> {
  return withFolder(async (folder) => {
    const [corpus, TMPDIR] = [options.corpus ?? join(folder, "corpus"), join(folder, "tmp")];
    mkdirSync(TMPDIR);
    const argument = JSON.stringify({ jobs: JOBS, ...options, corpus });
    const { stdout } = await execaNode(join(import.meta.dirname, "sample.js"), [argument], { env: { TMPDIR } });
    return JSON.parse(stdout) as Sample;
  });
}

export async function withFolder<T>(work: (folder: string) => Promise<T>): Promise<T> {
  const folder = mkdtempSync(join(tmpdir(), "bench-"));
  return work(folder).finally(() => rmSync(folder, { recursive: true, force: true }));
}

export async function inTurn<T, U>(items: readonly T[], work: (item: T) => Promise<U>): Promise<U[]> {
  const results: U[] = [];
  for (const item of items) results.push(await work(item));
  return results;
}

export function sum(numbers: readonly number[]): number {
  return numbers.reduce((a, b) => a + b, 0);
}

export function median(numbers: readonly number[]): number {
  const sorted = numbers.toSorted((a, b) => a - b);
  return ((sorted[(sorted.length - 1) >> 1] ?? Number.NaN) + (sorted[sorted.length >> 1] ?? Number.NaN)) / 2;
}

/** Cases a second, over all the runs. */
export function rateOf(samples: readonly Sample[]): number {
  const cases = samples.map(({ result: { cases } }) => cases.checked + cases.rejected);
  return sum(cases) / sum(samples.map(({ result }) => result.seconds));
}

export function mebibytes(bytes: number): number {
  return rounded(bytes / 2 ** 20);
}

export function rounded(number: number): number {
  return Number(number.toFixed(1));
}
