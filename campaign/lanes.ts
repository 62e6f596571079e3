import { setImmediate } from "node:timers/promises";
import PQueue from "p-queue";
import { type BatchOptions, runBatch } from "../engine/batch.js";
import type { Engine } from "../engine/locate.js";
import { scenarioSubject } from "../engine/scenario-subject.js";
import { Workspace } from "../engine/workspace.js";
import type { Scenario } from "../model/scenario.js";
import type { Trace } from "../model/trace.js";
import { judge, type Verdict } from "../properties/judge.js";

export const DEFAULT_TIMEOUT_MS = 120_000;

/** A scenario that has run. */
export interface Judged extends Verdict {
  readonly scenario: Scenario;
}

export interface Turn extends BatchOptions {
  /** Waiting work with a higher one goes first. Default: 0. */
  readonly priority?: number;
}

/** One engine's workspaces, one for each job. Work waits its turn for a free one. */
export class Lanes {
  private readonly queue: PQueue;
  private readonly idle: Workspace[] = [];

  private constructor(
    readonly engine: Engine,
    jobs: number,
    private readonly timeoutMs: number,
  ) {
    this.queue = new PQueue({ concurrency: jobs });
  }

  /** Leaves no process, socket or scratch folder behind, however `work` ends. */
  static async with<T>(
    engine: Engine,
    { jobs = 1, timeoutMs = DEFAULT_TIMEOUT_MS }: { readonly jobs?: number; readonly timeoutMs?: number },
    work: (lanes: Lanes) => Promise<T>,
  ): Promise<T> {
    const lanes = new Lanes(engine, jobs, timeoutMs);
    try {
      return await work(lanes);
    } finally {
      for (const workspace of lanes.idle) workspace.close();
    }
  }

  use<T>(work: (workspace: Workspace) => Promise<T>, priority: number = 0): Promise<T> {
    return new Promise((resolve, reject) => {
      const task = async (): Promise<void> => {
        await this.inWorkspace(work).then(resolve, reject);
        // The caller may have more to do, and should compete for this lane before it is given away.
        await setImmediate();
      };
      this.queue.add(task, { priority });
    });
  }

  /** Runs scenarios as one batch. */
  async judge(scenarios: readonly Scenario[], options: Turn = {}): Promise<Judged[]> {
    const traces = await this.use(
      (workspace) => runBatch(workspace, scenarios.map(scenarioSubject), options),
      options.priority,
    );
    return scenarios.map((scenario, index) => ({ scenario, ...judge(traces[index] as Trace, scenario) }));
  }

  async judgeAlone(scenario: Scenario, options?: Turn): Promise<Judged> {
    return (await this.judge([scenario], options))[0] as Judged;
  }

  private async inWorkspace<T>(work: (workspace: Workspace) => Promise<T>): Promise<T> {
    const workspace = this.idle.pop() ?? (await Workspace.open(this.engine, { timeoutMs: this.timeoutMs }));
    try {
      return await work(workspace);
    } finally {
      this.idle.push(workspace);
    }
  }
}
