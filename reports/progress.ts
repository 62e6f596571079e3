import { createLogUpdate } from "log-update";
import type { Progress } from "../model/findings/result.js";
import { counted, duration, printable } from "./text.js";

export interface ProgressDisplay {
  update(progress: Progress): void;
  /** Leaves the terminal ready for the report. */
  stop(): void;
}

const PLAIN_INTERVAL_SECONDS = 10;

/** One line that rewrites itself. */
export function liveProgress(stream: NodeJS.WritableStream): ProgressDisplay {
  const line = createLogUpdate(stream, { showCursor: true });
  return { update: (progress) => line(describe(progress)), stop: () => line.clear() };
}

/** For logs: a line at the start and for each engine, and then one now and then. */
export function plainProgress(stream: NodeJS.WritableStream): ProgressDisplay {
  let last: Progress | undefined;
  const update = (progress: Progress): void => {
    if (last?.engine === progress.engine && progress.seconds - last.seconds < PLAIN_INTERVAL_SECONDS) return;
    last = progress;
    stream.write(`${describe(progress)}\n`);
  };
  return { update, stop: () => {} };
}

function describe({ engine, seconds, checked, rejected, findings, failing, activity }: Progress): string {
  const counts = `${checked} checked, ${rejected} rejected, ${counted(findings, "finding")} (${failing} new)`;
  return printable([engine, duration(seconds), counts, activity].filter(Boolean).join("  "));
}
