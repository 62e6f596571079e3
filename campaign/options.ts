import type { Progress, Result, Shard } from "../model/findings/result.js";
import type { PropertyName } from "../model/findings/violation.js";
import type { RealOptions, TargetOptions } from "../targets/options.js";

export interface CommonOptions {
  /** Each a path, a name on PATH or `tofu@1.11.5`. Default: `tofu` or `terraform` from PATH, else a pinned OpenTofu. */
  readonly engines?: readonly string[];
  /** Notices to count as findings. */
  readonly failOn?: readonly PropertyName[];
  /** The longest that one engine command may take. Default: 2 minutes, or an hour with `allowReal`. */
  readonly timeoutMs?: number;
  readonly onProgress?: (progress: Progress) => void;
  /** Ends the work early. What was found until then is still returned. */
  readonly signal?: AbortSignal;
  /** Given what was found until then, when the work is about to fail with an error after checking some cases. */
  readonly onFailure?: (partial: Result) => void;
}

export interface CorpusOptions extends CommonOptions, TargetOptions {
  /** The folder that takes new findings. Default: `corpus/cases`. */
  readonly corpus?: string;
  /** Treats no defect as known. */
  readonly fresh?: boolean;
  /** How many engine processes run at once. Default: the number of cores. */
  readonly jobs?: number;
}

export interface GeneratingOptions extends CorpusOptions {
  /** Feature names, `core` or `all`. Default: `all`. */
  readonly features?: readonly string[];
  /** Default: true. Findings that are not shrunk are reported, but not stored. */
  readonly shrink?: boolean;
  /** The most scenarios that share an engine process. Default: 20 to 200, by the target and the features. */
  readonly batchSize?: number;
}

export interface RunOptions extends GeneratingOptions {
  /** Default: a random one. */
  readonly seed?: string;
  /** How many cases to run on each engine. */
  readonly cases?: number;
  /** With `modules`: a Git ref. Only the modules that differ from it are fuzzed, and those that call them. */
  readonly changed?: string;
  /** Runs one share of the cases, for `merge` to unite with the others. It needs `seed`. */
  readonly shard?: Shard;
  /** The time for the whole run, which the engines share equally. Default: 10 minutes, unless `cases` is given. */
  readonly timeMs?: number;
}

export interface ReplayCaseOptions extends GeneratingOptions {
  readonly seed: string;
  readonly case: number;
}

export interface CheckOptions extends CommonOptions, RealOptions {}
