import { randomBytes } from "node:crypto";
import { relative } from "node:path";
import { type Campaign, SHARD_STRIDE } from "../../model/findings/result.js";
import { InputError } from "../../support/errors.js";
import type { RunOptions } from "../options.js";

export function freshSeed(): string {
  return randomBytes(4).toString("hex");
}

/** The first case of a run, and the one after its last. */
export function rangeOf({ seed, cases, shard }: RunOptions): { readonly from: number; readonly to: number } {
  if (!shard) return { from: 0, to: cases ?? Number.POSITIVE_INFINITY };
  const { index, count } = shard;
  if (seed === undefined) throw new InputError("--shard needs --seed: all the shards of a run must have the same one");
  if (cases === undefined) return { from: (index - 1) * SHARD_STRIDE, to: index * SHARD_STRIDE };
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
    against,
  } = options;
  const fromHere = (path: string): string => relative(".", path) || ".";
  const asSet = (names: readonly string[]): string[] => [...new Set(names)].sort();
  return {
    cases: cases ?? null,
    from: options.from?.map(fromHere),
    against,
    baseline: options.baseline,
    upgradeFrom: options.upgradeFrom,
    source: options.source && fromHere(options.source),
    simulate: options.simulate || undefined,
    modules: options.modules && fromHere(options.modules),
    changed: options.changed,
    features: asSet(features),
    providers: asSet(providers.map(fromHere)),
    resources: asSet(resources),
    module: module === undefined ? null : fromHere(module),
    hints: hints === undefined ? null : fromHere(hints),
    varFiles: varFiles.map(fromHere),
    failOn: asSet(failOn),
  };
}
