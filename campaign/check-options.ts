import leven from "leven";
import { z } from "zod";
import { shardShape } from "../corpus/result-format.js";
import type { Shortfall } from "../model/findings/decision.js";
import { noticeNames } from "../properties/all.js";
import { InputError } from "../support/errors.js";
import type { CommonOptions, ReplayCaseOptions, RunOptions } from "./options.js";
import { Tally } from "./tally.js";

const count = z.int().positive().optional();
/** The longest that a timer can wait. */
const milliseconds = z
  .number()
  .positive()
  .max(2 ** 31 - 1)
  .optional();
const text = z.string().nullish();
const texts = z.array(z.string()).optional();
const flag = z.boolean().nullish();
const callback = z.function().nullish();

/** Those of all the functions together, since one object of options may well serve several. */
const OPTIONS = {
  engines: texts,
  failOn: z.array(z.enum(noticeNames)).optional(),
  timeoutMs: milliseconds,
  onProgress: callback,
  onFailure: callback,
  signal: z.looseObject({ aborted: z.boolean() }).nullish(),
  providers: texts,
  varFiles: texts,
  from: texts,
  allowReal: flag,
  simulate: flag,
  upgradeFrom: text,
  passEnv: texts,
  resources: texts,
  module: text,
  modules: text,
  changed: text,
  source: text,
  hints: text,
  against: text,
  baseline: text,
  corpus: text,
  fresh: flag,
  features: texts,
  shrink: flag,
  batchSize: count,
  seed: z.union([z.string(), z.number()]).optional(),
  case: z.int().nonnegative().optional(),
  cases: count,
  shard: shardShape.optional(),
  timeMs: milliseconds,
  jobs: count,
} satisfies Record<keyof RunOptions | keyof ReplayCaseOptions, z.ZodType>;

/** The tally for a call of the library, once its options have been checked. */
export function tallyFor(options: CommonOptions): Tally {
  const warnings = checkOptions(options);
  const tally = new Tally(options.failOn);
  tally.shortfalls.push(...warnings);
  return tally;
}

/** Refuses what is of the wrong type or makes no sense, and warns of what has no effect. */
export function checkOptions(options: CommonOptions): Shortfall[] {
  const [issue] = z.object(OPTIONS).safeParse(options).error?.issues ?? [];
  if (issue) {
    const subject = issue.path.length > 0 ? `the option ${issue.path.join(".")} is` : "the options are";
    throw new InputError(`${subject} wrong: ${issue.message}`);
  }
  const unknown = Object.entries(options).filter(([key, value]) => value !== undefined && !Object.hasOwn(OPTIONS, key));
  return unknown.map(([key]) => unknownOption(key));
}

/** A misspelt option is refused, as the call would not do what it says. Any other key may be the caller's own. */
function unknownOption(key: string): Shortfall {
  const stem = stemOf(key);
  const meant = Object.keys(OPTIONS).findLast((name) => leven(stem, stemOf(name)) <= Math.floor(stem.length / 5));
  if (meant) throw new InputError(`there is no option "${key}". Did you mean "${meant}"?`);
  return { level: "warning", sentence: `There is no option "${key}", so it had no effect.` };
}

/** The same for an option and for its flag: `timeMs` and `time`, `shrink` and `no-shrink`, `engines` and `engine`. */
function stemOf(name: string): string {
  return name.toLowerCase().replace(/^-*no|[^a-z]|m?s$/g, "");
}
