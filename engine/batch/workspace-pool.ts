import { setImmediate } from "node:timers/promises";
import PQueue from "p-queue";
import type { Leftover } from "../../model/findings/result.js";
import { type Engine, locateEngines } from "../install/locate.js";
import { passedEnvironment } from "../process/environment.js";
import { type Settings, Workspace } from "../process/workspace.js";

export const DEFAULT_TIMEOUT_MS = 120_000;
/** A cloud rightly takes many minutes to make some objects. */
const REAL_TIMEOUT_MS = 3_600_000;

/** Serving and judging take about a third of the CPU, so one Node thread keeps about this many engines busy. */
export const JOBS_PER_THREAD = 3;

export interface PoolOptions {
  readonly jobs?: number;
  readonly timeoutMs?: number;
  readonly allowReal?: boolean;
  readonly passEnv?: readonly string[];
  /** Names an engine to compare with. */
  readonly against?: string;
  /** Names an engine that is the baseline. */
  readonly baselineEngine?: string;
  readonly signal?: AbortSignal;
  /** As in `Settings`. */
  readonly leftovers?: Leftover[];
}

export interface Scheduling<T> {
  /** Waiting work with a higher one goes first. Default: 0. */
  readonly priority?: number;
  /** Does the same work on another thread, for when this one has all the jobs that it can serve. */
  readonly elsewhere?: () => Promise<T>;
}

/** One engine's workspaces, one for each job. Work waits for a free one. */
export class WorkspacePool {
  private readonly queue: PQueue;
  private readonly idle: Workspace[] = [];
  private readonly cleanUps: (() => Promise<void>)[] = [];
  private busy: number = 0;

  private constructor(
    readonly engine: Engine,
    readonly jobs: number,
    readonly settings: Settings,
    /** The workspaces of the engines that this one is compared with. */
    readonly against?: WorkspacePool,
    readonly baseline?: WorkspacePool,
  ) {
    this.queue = new PQueue({ concurrency: jobs });
  }

  /** Leaves no process, socket or scratch folder behind, however `work` ends. */
  static async with<T>(engine: Engine, options: PoolOptions, work: (pool: WorkspacePool) => Promise<T>): Promise<T> {
    const beside = async (spec: string | undefined, use: (other?: WorkspacePool) => Promise<T>): Promise<T> => {
      if (spec === undefined) return use();
      const [other] = (await locateEngines([spec], undefined, options.signal, options.passEnv)) as [Engine];
      return WorkspacePool.open(other, options, use);
    };
    return beside(options.against, (against) =>
      beside(options.baselineEngine, (baseline) => WorkspacePool.open(engine, options, work, against, baseline)),
    );
  }

  private static async open<T>(
    engine: Engine,
    {
      jobs = 1,
      allowReal,
      timeoutMs = allowReal ? REAL_TIMEOUT_MS : DEFAULT_TIMEOUT_MS,
      passEnv,
      leftovers,
    }: PoolOptions,
    work: (pool: WorkspacePool) => Promise<T>,
    against?: WorkspacePool,
    baseline?: WorkspacePool,
  ): Promise<T> {
    const pool = new WorkspacePool(
      engine,
      jobs,
      { timeoutMs, env: passedEnvironment(passEnv), leftovers },
      against,
      baseline,
    );
    try {
      return await work(pool);
    } finally {
      // Work that an error has overtaken may still be destroying real objects.
      await pool.queue.onIdle();
      for (const workspace of pool.idle) workspace.close();
      await Promise.all(pool.cleanUps.map((cleanUp) => cleanUp()));
    }
  }

  onClose(cleanUp: () => Promise<void>): void {
    this.cleanUps.push(cleanUp);
  }

  use<T>(work: (workspace: Workspace) => Promise<T>, { priority = 0, elsewhere }: Scheduling<T> = {}): Promise<T> {
    return new Promise((resolve, reject) => {
      const task = async (): Promise<void> => {
        await (elsewhere && this.busy >= JOBS_PER_THREAD ? elsewhere() : this.inWorkspace(work)).then(resolve, reject);
        // The caller may have more to do, and should compete for this job before it is given away.
        await setImmediate();
      };
      this.queue.add(task, { priority });
    });
  }

  private async inWorkspace<T>(work: (workspace: Workspace) => Promise<T>): Promise<T> {
    let workspace = this.idle.pop();
    this.busy++;
    try {
      workspace ??= await Workspace.open(this.engine, this.settings);
      return await work(workspace);
    } finally {
      this.busy--;
      if (workspace) this.idle.push(workspace);
    }
  }
}
