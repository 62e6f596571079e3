import { existsSync, statSync } from "node:fs";
import { join, relative } from "node:path";
import { concluded, type Shortfall } from "../model/findings/decision.js";
import type { Reach } from "../model/findings/module-coverage.js";
import type { Finding, Result } from "../model/findings/result.js";
import { unlessEmpty } from "../model/scenario/removal.js";
import { InputError, NothingToFuzz } from "../support/errors.js";
import { modulesToCheck } from "../targets/pick.js";
import { shortfallsOf } from "./merge/checks.js";
import { summed } from "./merge/sums.js";
import type { RunOptions } from "./options.js";
import { campaignOf } from "./scheduling/shard.js";
import { Tally } from "./tally.js";

/** A module's run costs this much before it checks anything, so none gets less. */
const LEAST_TIME_MS = 20_000;

/** Fuzzes each module below `top` in turn, with a share of the time, into one result. */
export async function runEveryModule(
  top: string,
  options: RunOptions & { readonly seed: string },
  run: (options: RunOptions) => Promise<Result>,
): Promise<Result> {
  const chosen = await modulesToCheck(top, options.changed);
  const tally = new Tally();
  const results: [string, Result][] = [];
  const shortfalls: Shortfall[] = [];
  for (const [at, module] of chosen.entries()) {
    const left = options.timeMs && options.timeMs - tally.seconds * 1000;
    const timeMs = left === undefined ? undefined : Math.max(LEAST_TIME_MS, left / (chosen.length - at));
    const inside = (from: string | undefined): string | undefined => from && counterpart(from, top, module);
    const own = { ...options, module, timeMs, changed: undefined, onFailure: undefined };
    try {
      if (options.signal?.aborted) throw new InputError("the run was interrupted");
      results.push([
        module,
        await run({ ...own, baseline: inside(options.baseline), upgradeFrom: inside(options.upgradeFrom) }),
      ]);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      shortfalls.push({
        level: error instanceof NothingToFuzz ? "warning" : "error",
        sentence: `${module} was not checked: ${error.message}`,
      });
    }
  }
  const ofEach = <T>(pick: (result: Result, module: string) => readonly T[]): T[] =>
    results.flatMap(([module, result]) => pick(result, module));
  const placed = (findings: readonly Finding[], module: string): Finding[] =>
    findings.map((finding) => ({ ...finding, module }));
  const reach = (some: readonly Reach[] = [], module: string): Reach[] =>
    some.map((one) => ({ ...one, address: inModule(module, one.address), file: join(module, one.file) }));
  const sum = results.length > 0 ? summed(results.map(([, result]) => result)) : tally.result(options.seed);
  const result: Result = {
    ...sum,
    seed: options.seed,
    seconds: tally.seconds,
    campaign: { ...campaignOf(options), checkedModules: results.map(([module]) => module) },
    findings: ofEach(({ findings }, module) => placed(findings, module)),
    notices: ofEach(({ notices }, module) => placed(notices, module)),
    gone: unlessEmpty(ofEach(({ gone = [] }) => gone)),
    coverage: {
      ...sum.coverage,
      module: {
        blocks: ofEach(({ coverage }, module) => reach(coverage.module?.blocks, module)),
        variables: ofEach(({ coverage }, module) => reach(coverage.module?.variables, module)),
      },
    },
  };
  const own = ofEach((one, module) =>
    shortfallsOf(one).map(({ level, sentence }) => ({ level, sentence: inModule(module, sentence) })),
  );
  return concluded(result, [...shortfalls, ...own]);
}

/** A Git ref holds for every module. In another copy of the repository, each has its own folder, unless it is new. */
function counterpart(from: string, top: string, module: string): string | undefined {
  const own = join(from, relative(top, module));
  return statSync(from, { throwIfNoEntry: false })?.isDirectory() ? (existsSync(own) ? own : undefined) : from;
}

function inModule(module: string, text: string): string {
  return module === "." ? text : `${module}: ${text}`;
}
