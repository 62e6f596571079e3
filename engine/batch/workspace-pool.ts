import { setImmediate } from "node:timers/promises";
import PQueue from "p-queue";
import { isSynthetic, type Scenario } from "../../model/scenario/scenario.js";
import type { Trace } from "../../model/trace/trace.js";
import { judge } from "../../properties/judge.js";
import { prepareScenario } from "../../targets/prepare-scenario.js";
import { type Reportable, reportable } from "../../targets/reportable.js";
import { JOBS_PER_PROCESS, WorkerPool } from "../../targets/synthetic/worker-pool.js";
import type { Engine } from "../install/locate.js";
import { passedEnvironment } from "../process/environment.js";
import { type Settings, Workspace } from "../process/workspace.js";
import { type BatchOptions, runBatch } from "./batch.js";
import type { PreparedCase } from "./prepared-case.js";

export const DEFAULT_TIMEOUT_MS = 120_000;
/** A cloud rightly takes many minutes to make some objects. */
const REAL_TIMEOUT_MS = 3_600_000;

/** A scenario that has run. */
export interface CaseResult extends Reportable {
  readonly scenario: Scenario;
}

export interface JudgeOptions extends BatchOptions {
  /** Waiting work with a higher one goes first. Default: 0. */
  readonly priority?: number;
}

export interface PoolOptions {
  readonly jobs?: number;
  readonly timeoutMs?: number;
  readonly allowReal?: boolean;
  readonly passEnv?: readonly string[];
}

/** One engine's workspaces, one for each job. Work waits its turn for a free one. */
export class WorkspacePool {
  private readonly queue: PQueue;
  private readonly idle: Workspace[] = [];
  private busy: number = 0;

  private constructor(
    readonly engine: Engine,
    jobs: number,
    private readonly settings: Settings,
    private readonly crew: WorkerPool<CaseResult[]>,
  ) {
    this.queue = new PQueue({ concurrency: jobs });
  }

  /** Leaves no process, socket or scratch folder behind, however `work` ends. */
  static async with<T>(
    engine: Engine,
    { jobs = 1, allowReal, timeoutMs = allowReal ? REAL_TIMEOUT_MS : DEFAULT_TIMEOUT_MS, passEnv }: PoolOptions,
    work: (pool: WorkspacePool) => Promise<T>,
  ): Promise<T> {
    const pool = new WorkspacePool(
      engine,
      jobs,
      { timeoutMs, env: passedEnvironment(passEnv) },
      new WorkerPool({ engine, timeoutMs, passEnv }),
    );
    try {
      return await work(pool);
    } finally {
      // Work that an error has overtaken may still be destroying real objects.
      await pool.queue.onIdle();
      for (const workspace of pool.idle) workspace.close();
      await pool.crew.dismiss();
    }
  }

  use<T>(work: (workspace: Workspace) => Promise<T>, priority?: number): Promise<T> {
    return this.inTurn(() => this.inWorkspace(work), priority);
  }

  /** Runs scenarios as one batch. `prepare` is for those that need more than the synthetic provider. */
  judge(
    scenarios: readonly Scenario[],
    turn: JudgeOptions = {},
    prepare?: (scenario: Scenario) => PreparedCase,
  ): Promise<CaseResult[]> {
    const { signal, priority, ...options } = turn;
    const here = async (workspace: Workspace): Promise<CaseResult[]> => {
      const cases = scenarios.map((scenario) => (prepare ?? prepareScenario)(scenario));
      const traces = await runBatch(workspace, cases, turn);
      return scenarios.map((scenario, index) => {
        const trace = traces[index] as Trace;
        const verdict = judge(trace, isSynthetic(scenario) ? scenario : undefined);
        return {
          scenario,
          ...reportable(verdict, trace, { ...this.settings.env, ...cases[index]?.secrets }, !isSynthetic(scenario)),
        };
      });
    };
    const isOurs = (): boolean => prepare !== undefined || this.busy < JOBS_PER_PROCESS;
    return this.inTurn(
      () => (isOurs() ? this.inWorkspace(here) : this.crew.order({ scenarios, ...options }, signal)),
      priority,
    );
  }

  private inTurn<T>(work: () => Promise<T>, priority: number = 0): Promise<T> {
    return new Promise((resolve, reject) => {
      const task = async (): Promise<void> => {
        await work().then(resolve, reject);
        // The caller may have more to do, and should compete for this workspace before it is given away.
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
