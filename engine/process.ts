import { execa } from "execa";
import type { Dictionary } from "../model/records.js";

/** Far beyond a batch's plan, and beyond the largest provider's schemas. */
export const MAX_OUTPUT_MIB = 128;
/** How long an engine that was asked to stop may take to finish what it has begun. */
const PATIENCE_MS = 60_000;

export interface Launch {
  readonly cwd: string;
  readonly env: Dictionary<string>;
  readonly timeoutMs: number;
  readonly signal?: AbortSignal;
  /** Asks the engine to stop before killing it, so that it can record the real objects that it has made. */
  readonly gently?: boolean;
}

export interface Ended {
  readonly how: "exited" | "stopped" | "overflowed" | "failed";
  readonly exitCode: number | undefined;
  readonly stdout: string;
  readonly stderr: string;
  /** Why it `failed`: it could not start, or something else killed it. */
  readonly cause?: string;
}

/** The process groups that are running. */
const GROUPS: Set<number> = new Set();
process.on("exit", () => {
  for (const pid of GROUPS) send(-pid, "SIGKILL");
});

/** Runs a program until it exits, times out or is aborted. None of its child processes outlives it. */
export async function runProcess(path: string, args: readonly string[], launch: Launch): Promise<Ended> {
  const { cwd, env, timeoutMs, signal, gently } = launch;
  // In a process group of its own, so that Ctrl-C reaches only us, and a kill reaches its children too.
  const isolated = { cwd, env, extendEnv: false, detached: true, stdin: "ignore" } as const;
  const child = execa(path, args, { ...isolated, reject: false, maxBuffer: MAX_OUTPUT_MIB * 2 ** 20 });
  const { pid } = child;
  const kill = (): void => (pid === undefined ? undefined : send(-pid, "SIGKILL"));
  const timers: NodeJS.Timeout[] = [];
  let isStopped = false;
  const stop = (): void => {
    if (isStopped) return;
    isStopped = true;
    if (gently && pid !== undefined) send(pid, "SIGINT");
    timers.push(setTimeout(kill, gently ? PATIENCE_MS : 0));
  };
  if (pid !== undefined) GROUPS.add(pid);
  timers.push(setTimeout(stop, timeoutMs));
  signal?.addEventListener("abort", stop);
  // A child that is left behind would hold the pipes open.
  child.on("exit", kill);

  const { exitCode, stdout = "", stderr = "", isMaxBuffer, signal: killer, originalMessage } = await child;
  for (const timer of timers) clearTimeout(timer);
  signal?.removeEventListener("abort", stop);
  if (pid !== undefined) GROUPS.delete(pid);
  const how = isMaxBuffer ? "overflowed" : isStopped ? "stopped" : exitCode === undefined ? "failed" : "exited";
  const cause = killer ? `it was killed by ${killer}` : originalMessage;
  return { how, exitCode: how === "exited" ? exitCode : undefined, stdout, stderr, cause };
}

function send(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch {
    // It has ended already.
  }
}
