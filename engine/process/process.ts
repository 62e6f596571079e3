import { type ChildProcessByStdio, spawn } from "node:child_process";
import { once } from "node:events";
import type { Readable } from "node:stream";
import { messageOf } from "../../support/errors.js";
import type { Dictionary } from "../../support/records.js";

/** Far beyond a batch's plan, and beyond the largest provider's schemas. */
export const MAX_OUTPUT_MIB = 128;
/** How long an engine that was asked to stop may take to finish what it has begun. */
const PATIENCE_MS = 60_000;
/** Ample for reading what a program that has ended left in its pipes. */
const DRAIN_MS = 2000;
/** The exit code of a wrapper script whose engine got SIGKILL. */
const KILLED_IN_SHELL = 137;

export interface Launch {
  readonly cwd: string;
  readonly env: Dictionary<string>;
  readonly timeoutMs: number;
  readonly signal?: AbortSignal;
  /** Asks the engine to stop before killing it, so that it can record the real objects that it has made. */
  readonly gently?: boolean;
  /** Told of the program's process group, and of its end. */
  readonly watch?: (group: number | undefined) => void;
  /** It gets Ctrl-C once it prints this. */
  readonly interruptAt?: RegExp;
  /** Told of what it prints, as it does. */
  readonly onOutput?: (text: string) => void;
}

export interface Ended {
  readonly how: "exited" | "stopped" | "overflowed" | "killed" | "failed";
  readonly exitCode: number | undefined;
  readonly stdout: string;
  readonly stderr: string;
  /** What `killed` it, if not we, or why it `failed` to start. */
  readonly cause?: string;
}

/** The process groups that are running. */
const GROUPS: Set<number> = new Set();
process.on("exit", () => {
  for (const pid of GROUPS) send(-pid, "SIGKILL");
});

/** Runs a program until it exits, times out or is aborted. None of its child processes outlives it. */
export async function runProcess(path: string, args: readonly string[], launch: Launch): Promise<Ended> {
  try {
    // In a process group of its own, so that Ctrl-C reaches only us, and a kill reaches its children too.
    const child = spawn(path, args, {
      cwd: launch.cwd,
      env: launch.env,
      detached: true,
      stdio: ["ignore", "pipe", "pipe"],
    });
    if (child.pid === undefined) await once(child, "spawn");
    return await supervise(child, child.pid as number, launch);
  } catch (error) {
    return { how: "failed", exitCode: undefined, stdout: "", stderr: "", cause: messageOf(error) };
  }
}

async function supervise(
  child: ChildProcessByStdio<null, Readable, Readable>,
  pid: number,
  { timeoutMs, signal, gently, watch, onOutput, interruptAt }: Launch,
): Promise<Ended> {
  const kill = (): void => send(-pid, "SIGKILL");
  const timers: NodeJS.Timeout[] = [];
  let isStopped = false;
  const stop = (): void => {
    if (isStopped) return;
    isStopped = true;
    if (gently) send(pid, "SIGINT");
    timers.push(setTimeout(kill, gently ? PATIENCE_MS : 0));
  };
  GROUPS.add(pid);
  watch?.(pid);
  timers.push(setTimeout(stop, timeoutMs));
  signal?.addEventListener("abort", stop);
  // A child that is left behind would hold the pipes open, and one in a group of its own outlives the kill.
  const letGo = (): void => {
    for (const pipe of [child.stdout, child.stderr]) pipe.destroy();
  };
  child.on("exit", () => {
    kill();
    timers.push(setTimeout(() => setImmediate(letGo), DRAIN_MS));
  });
  let hasOverflowed = false;
  const overflow = (): void => {
    hasOverflowed = true;
    kill();
  };
  const [stdout, stderr] = [collect(child.stdout, overflow), collect(child.stderr, overflow)];

  if (onOutput) child.stdout.on("data", (chunk: Buffer) => onOutput(chunk.toString()));
  let isInterrupted = false;
  child.stdout.on("data", (chunk: Buffer) => {
    if (isInterrupted || !interruptAt?.test(chunk.toString())) return;
    isInterrupted = true;
    send(-pid, "SIGINT");
  });
  await once(child, "close");
  for (const timer of timers) clearTimeout(timer);
  signal?.removeEventListener("abort", stop);
  GROUPS.delete(pid);
  watch?.(undefined);
  // An engine that is about to exit no longer handles the signal.
  if (isInterrupted && child.signalCode === "SIGINT")
    return { how: "exited", exitCode: 0, stdout: stdout(), stderr: stderr() };
  const killer = child.signalCode ?? (child.exitCode === KILLED_IN_SHELL ? "SIGKILL" : undefined);
  const byItself = killer ? "killed" : "exited";
  const how = hasOverflowed ? "overflowed" : isStopped ? "stopped" : byItself;
  const cause = killer && `it was killed by ${killer}`;
  const exitCode = how === "exited" ? (child.exitCode ?? undefined) : undefined;
  return { how, exitCode, stdout: stdout(), stderr: stderr(), cause };
}

/** Gives a function for what has come through a pipe, without its last line end. Too much counts as nothing. */
function collect(pipe: Readable, onOverflow: () => void): () => string {
  const chunks: Buffer[] = [];
  let bytes = 0;
  pipe.on("data", (chunk: Buffer) => {
    chunks.push(chunk);
    bytes += chunk.length;
    if (bytes <= MAX_OUTPUT_MIB * 2 ** 20) return;
    chunks.length = 0;
    pipe.destroy();
    onOverflow();
  });
  return () => {
    const text = Buffer.concat(chunks).toString();
    return text.endsWith("\n") ? text.slice(0, -1) : text;
  };
}

function send(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch {
    // It has ended already.
  }
}
