import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import type { Engine } from "../../engine/install/locate.js";
import type { Scenario } from "../../model/scenario/scenario.js";
import { EnvironmentError } from "../../support/errors.js";
import { PACKAGE_ROOT } from "../../support/package.js";

/** Serving and judging take about a third of the CPU, so one Node thread keeps about this many engines busy. */
export const JOBS_PER_PROCESS = 3;

const WORKER = join(PACKAGE_ROOT, "dist", "targets", "synthetic", "worker.js");

export interface Brief {
  readonly engine: Engine;
  readonly timeoutMs: number;
  readonly passEnv?: readonly string[];
}

/** An order without scenarios calls off the one with its id. */
export interface Order {
  readonly id: number;
  readonly scenarios?: readonly Scenario[];
  readonly panicsLikely?: boolean;
  readonly hasty?: boolean;
}

export interface Answer<T> {
  readonly id: number;
  readonly result?: T;
  readonly error?: Error;
  /** An error's class does not survive the way between processes. */
  readonly isEnvironments?: boolean;
  /** The process ended before it answered. */
  readonly isLost?: boolean;
}

interface Hand<T> {
  readonly process: ChildProcess;
  readonly waiting: Map<number, (answer: Answer<T>) => void>;
}

/** More planfuzz processes, started on need, for the jobs that the first can't keep busy. Each ends when it does. */
export class WorkerPool<T> {
  private readonly hands: Hand<T>[] = [];
  private orders: number = 0;

  constructor(private readonly brief: Brief) {}

  async order(order: Omit<Order, "id">, signal?: AbortSignal, isLastTry: boolean = false): Promise<T> {
    signal?.throwIfAborted();
    const hand = this.hands.find(({ waiting }) => waiting.size < JOBS_PER_PROCESS) ?? this.hire();
    const id = this.orders++;
    const callOff = (): void => void hand.process.send({ id });
    signal?.addEventListener("abort", callOff);
    hand.process.send({ id, ...order });
    const { result, error, isEnvironments, isLost } = await new Promise<Answer<T>>((resolve) =>
      hand.waiting.set(id, resolve),
    );
    hand.waiting.delete(id);
    signal?.removeEventListener("abort", callOff);
    if (isLost || !isEnvironments) signal?.throwIfAborted();
    if (isLost && !isLastTry) return this.order(order, signal, true);
    if (error) throw isEnvironments ? new EnvironmentError(error.message) : error;
    return result as T;
  }

  async dismiss(): Promise<void> {
    const leaving = this.hands.map(({ process }) => once(process, "exit"));
    for (const { process } of this.hands) process.disconnect();
    await Promise.all(leaving);
  }

  private hire(): Hand<T> {
    // In a process group of its own, so that Ctrl-C reaches only the first.
    const options = { serialization: "advanced", detached: true, execArgv: [] as string[] } as const;
    const hand: Hand<T> = { process: fork(WORKER, [JSON.stringify(this.brief)], options), waiting: new Map() };
    const lose = (cause: unknown): void => {
      if (this.hands.includes(hand)) this.hands.splice(this.hands.indexOf(hand), 1);
      const error = new Error(`a worker process of planfuzz ended (${cause}). Was the machine out of memory?`);
      for (const [id, answer] of hand.waiting) answer({ id, error, isEnvironments: true, isLost: true });
    };
    hand.process.on("message", (answer: Answer<T>) => hand.waiting.get(answer.id)?.(answer));
    hand.process.on("error", lose).on("exit", (code, signal) => lose(signal ?? code));
    this.hands.push(hand);
    return hand;
  }
}
