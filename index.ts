export { check } from "./campaign/check.js";
export type { CheckOptions, CorpusOptions, ReplayCaseOptions, RunOptions } from "./campaign/options.js";
export { replayCase, replayFiles } from "./campaign/replay.js";
export { run } from "./campaign/run.js";
export type { Coverage, Finding, Progress, Replayed, Result } from "./model/findings/result.js";
export type { PropertyName, Violation } from "./model/findings/violation.js";
export { EnvironmentError, InputError } from "./support/errors.js";
