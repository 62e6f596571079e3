import { randomBytes } from "node:crypto";
import { relative } from "node:path";
import type { Campaign } from "../../model/findings/result.js";
import { InputError } from "../../support/errors.js";
import type { RunOptions } from "../options.js";

/** How far apart timed shards start: more cases than the longest run can check, and a number that is easy to read. */
const STRIDE = 1_000_000_000;

export function freshSeed(): string {
  return randomBytes(4).toString("hex");
}

/** The first case of a run, and the one after its last. */
export function rangeOf({ seed, cases, shard }: RunOptions): { readonly from: number; readonly to: number } {
  if (!shard) return { from: 0, to: cases ?? Number.POSITIVE_INFINITY };
  const { index, count } = shard;
  if (seed === undefined) throw new InputError("--shard needs --seed: all the shards of a run must have the same one");
  if (cases === undefined) return { from: (index - 1) * STRIDE, to: index * STRIDE };
  if (cases < count) throw new InputError(`--cases ${cases} can't be divided among ${count} shards`);
  return { from: Math.floor(((index - 1) * cases) / count), to: Math.floor((index * cases) / count) };
}

/** What the shards of one run must agree on. A checkout may lie elsewhere on each machine, so paths are relative. */
export function campaignOf(options: RunOptions): Campaign {
  const {
    cases,
    features = ["all"],
    failOn = [],
    providers = [],
    resources = [],
    module,
    hints,
    varFiles = [],
  } = options;
  const fromHere = (path: string): string => relative(".", path) || ".";
  const asSet = (names: readonly string[]): string[] => [...new Set(names)].sort();
  return {
    cases: cases ?? null,
    features: asSet(features),
    providers: asSet(providers.map(fromHere)),
    resources: asSet(resources),
    module: module === undefined ? null : fromHere(module),
    hints: hints === undefined ? null : fromHere(hints),
    varFiles: varFiles.map(fromHere),
    failOn: asSet(failOn),
  };
}

/** Every case of the first few batches is verified, and then one in this many. */
const SAMPLING = { batches: 5, oneIn: 4 };

/** Whether a case's hits of known defects are verified. It goes by the case's number, so that shards agree with one run. */
export function isSampled(number: number, batchSize: number): boolean {
  return number % STRIDE < SAMPLING.batches * batchSize || number % SAMPLING.oneIn === 0;
}
