import { join } from "node:path";
import { MessageChannel, type MessagePort } from "node:worker_threads";
import type { Tinypool } from "tinypool";
import type { BatchOptions } from "../../engine/batch/batch.js";
import { JOBS_PER_THREAD, type WorkspacePool } from "../../engine/batch/workspace-pool.js";
import type { Engine } from "../../engine/install/locate.js";
import type { Scenario } from "../../model/scenario/scenario.js";
import { EnvironmentError } from "../../support/errors.js";
import { PACKAGE_ROOT } from "../../support/package.js";
import type { CaseResult } from "../run-cases.js";

const WORKER = join(PACKAGE_ROOT, "dist", "targets", "synthetic", "worker.js");

/** One batch for a worker thread. */
export interface Task extends Omit<BatchOptions, "signal"> {
  readonly engine: Engine;
  readonly timeoutMs: number;
  readonly passEnv: readonly string[];
  readonly scenarios: readonly Scenario[];
  /** Closing its other end aborts the batch. */
  readonly port: MessagePort;
}

/** An error's class does not survive the way between threads, so an `EnvironmentError` comes as its message. */
export type Outcome = { readonly results: CaseResult[] } | { readonly environmentError: string };

/** Worker threads for the jobs that the main thread can't keep busy. They start with the first batch. */
export class WorkerPool {
  private threads: Promise<Tinypool> | undefined;

  constructor(private readonly pool: WorkspacePool) {}

  async judge(scenarios: readonly Scenario[], { signal, ...options }: BatchOptions = {}): Promise<CaseResult[]> {
    this.threads ??= this.start();
    const threads = await this.threads;
    signal?.throwIfAborted();
    const { engine, settings } = this.pool;
    const { port1, port2: port } = new MessageChannel();
    const abort = (): void => port1.close();
    signal?.addEventListener("abort", abort);
    const passEnv = Object.keys(settings.env ?? {});
    const task: Task = { ...options, engine, timeoutMs: settings.timeoutMs, passEnv, scenarios, port };
    const outcome: Outcome = await threads
      .run(task, { transferList: [port] })
      .catch((error: unknown) => Promise.reject(signal?.aborted ? signal.reason : error))
      .finally(() => {
        signal?.removeEventListener("abort", abort);
        port1.close();
      });
    if ("environmentError" in outcome) throw new EnvironmentError(outcome.environmentError);
    return outcome.results;
  }

  private async start(): Promise<Tinypool> {
    const { Tinypool } = await import("tinypool");
    const count = Math.ceil(this.pool.jobs / JOBS_PER_THREAD) - 1;
    const limits = { minThreads: count, maxThreads: count, concurrentTasksPerWorker: JOBS_PER_THREAD };
    const threads = new Tinypool({ filename: WORKER, execArgv: [], ...limits });
    this.pool.onClose(() => threads.destroy());
    return threads;
  }
}
