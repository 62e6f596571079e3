import { constants } from "node:os";
import type { RunOptions } from "../campaign/options.js";
import type { Progress, Result } from "../model/findings/result.js";
import { liveProgress, plainProgress } from "../reports/progress.js";
import { withhold } from "../reports/withhold.js";
import { messageOf } from "../support/errors.js";
import { OutFolder } from "./out-folder.js";
import { complain } from "./output.js";
import { publish } from "./publish.js";
import { type TargetFlags, targetOptions } from "./target-flags.js";

export interface ReportFlags {
  readonly out?: string;
  readonly includeSensitive?: boolean;
  readonly json?: boolean;
}

/** The flags that `run`, `replay` and `check` share, as commander names them. */
export interface CampaignFlags
  extends TargetFlags,
    ReportFlags,
    Pick<RunOptions, "failOn" | "corpus" | "fresh" | "features" | "shrink" | "jobs" | "batchSize"> {
  readonly engine?: readonly string[];
  readonly timeout?: number;
}

interface Reporting {
  /** Shows known findings and notices in full too. */
  readonly full: boolean;
  /** A line to print before the first progress. */
  readonly opening?: string;
  /** The arguments that repeat the command, for a finding whose details are withheld. */
  readonly rerun?: readonly string[];
  /** A corpus file or a folder of them that the work needs. */
  readonly reads?: string;
}

/** One Ctrl-C can arrive twice: from the terminal, and passed on by npm. */
const ECHO_MS = 1000;

/** Does a command's work with a progress line, prints and writes its reports and sets the exit code. */
export async function perform(
  flags: CampaignFlags,
  { full, opening, rerun, reads }: Reporting,
  work: (options: RunOptions) => Promise<Result>,
): Promise<void> {
  const { engine, timeout, json, failOn, corpus, fresh, features, shrink, jobs, batchSize } = flags;
  const folder = flags.out === undefined ? undefined : await OutFolder.open(flags.out, { corpus, reads });
  const isPublic = (folder !== undefined || Boolean(process.env.CI)) && !flags.includeSensitive;
  const report = (found: Result): Promise<void> => {
    const whole = { ...found, corpus, fresh };
    return publish(isPublic ? withhold(whole, rerun) : whole, { json, full, folder });
  };

  const isLive = process.stderr.isTTY && !process.env.CI && process.env.TERM !== "dumb";
  const progress = (isLive ? liveProgress : plainProgress)(process.stderr);
  let unsaid = opening;
  const onProgress = (state: Progress): void => {
    if (unsaid) process.stderr.write(`${unsaid}\n`);
    unsaid = undefined;
    progress.update(state);
  };
  let partial: Result | undefined;
  const onFailure = (found: Result): void => {
    partial = found;
  };
  const signal = interruption();
  if (flags.allowReal) {
    signal.addEventListener("abort", () =>
      complain("stopping once real objects are destroyed. Another signal leaves them"),
    );
  }
  const options = {
    ...targetOptions(flags),
    engines: engine,
    timeoutMs: timeout,
    failOn,
    corpus,
    fresh,
    features,
    shrink,
    jobs,
    batchSize,
  };
  const result = await work({ ...options, signal, onProgress, onFailure })
    .finally(progress.stop)
    .catch(async (error: unknown) => {
      // A full disk may fail the report too, which must not hide the first error.
      if (partial) await report(partial).catch((also: unknown) => complain(messageOf(also)));
      throw error;
    });

  await report(result);
}

/** The first signal ends the work early, with a report. A later one ends the process. */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  let first: number | undefined;
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
    process.on(name, () => {
      first ??= performance.now();
      if (performance.now() - first > ECHO_MS) process.exit(128 + constants.signals[name]);
      controller.abort();
    });
  }
  return controller.signal;
}
