import { constants } from "node:os";
import type { RunOptions } from "../campaign/options.js";
import type { Result } from "../model/result.js";
import { liveProgress, plainProgress } from "../reports/progress.js";
import { renderResult } from "../reports/terminal.js";
import { renderJson } from "../reports/text.js";
import { EXIT, exitCodeOf, type FailsOn } from "./exit-code.js";
import { colors, print } from "./output.js";
import { type TargetFlags, targetOptions } from "./target-flags.js";

/** The flags that `run`, `replay` and `check` share, as commander names them. */
export interface CampaignFlags
  extends TargetFlags,
    Pick<RunOptions, "failOn" | "corpus" | "fresh" | "features" | "shrink"> {
  readonly engine?: readonly string[];
  readonly timeout?: number;
  readonly json?: boolean;
}

interface Reporting {
  readonly failsOn: FailsOn;
  /** Shows known findings and notices in full too. */
  readonly full: boolean;
}

/** One Ctrl-C can arrive twice: from the terminal, and passed on by npm. */
const ECHO_MS = 1000;

/** Does a command's work with a progress line, prints its report and sets the exit code. */
export async function perform(
  flags: CampaignFlags,
  { failsOn, full }: Reporting,
  work: (options: RunOptions) => Promise<Result>,
): Promise<void> {
  const { engine, timeout, json, failOn, corpus, fresh, features, shrink } = flags;
  const isLive = process.stderr.isTTY && !process.env.CI && process.env.TERM !== "dumb";
  const progress = (isLive ? liveProgress : plainProgress)(process.stderr);
  const options = {
    ...targetOptions(flags),
    engines: engine,
    timeoutMs: timeout,
    failOn,
    corpus,
    fresh,
    features,
    shrink,
  };
  const report = (result: Result): void => {
    progress.stop();
    print(json ? renderJson(result) : renderResult(result, { colors, corpus, full, fresh }));
  };
  const listeners = { signal: interruption(), onProgress: progress.update, onFailure: report };
  const result = await work({ ...options, ...listeners }).finally(progress.stop);

  report(result);
  process.exitCode = exitCodeOf(result, failsOn);
  if (json && process.exitCode === EXIT.broken) process.stderr.write("planfuzz: nothing was checked\n");
}

/** The first signal ends the work early, with a report. A later one ends the process. */
function interruption(): AbortSignal {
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
