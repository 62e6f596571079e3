import { setImmediate } from "node:timers/promises";
import PQueue from "p-queue";
import { type BatchOptions, runBatch } from "../engine/batch.js";
import { passedEnvironment } from "../engine/environment.js";
import type { Engine } from "../engine/locate.js";
import { scenarioSubject } from "../engine/scenario-subject.js";
import type { Subject } from "../engine/subject.js";
import { type Settings, Workspace } from "../engine/workspace.js";
import { isSynthetic, type Scenario } from "../model/scenario.js";
import type { Trace } from "../model/trace.js";
import { judge } from "../properties/judge.js";
import { Crew, JOBS_PER_PROCESS } from "./crew.js";
import { type Reportable, reportable } from "./reportable.js";

export const DEFAULT_TIMEOUT_MS = 120_000;
/** A cloud rightly takes many minutes to make some objects. */
const REAL_TIMEOUT_MS = 3_600_000;

/** A scenario that has run. */
export interface Judged extends Reportable {
  readonly scenario: Scenario;
}

export interface Turn extends BatchOptions {
  /** Waiting work with a higher one goes first. Default: 0. */
  readonly priority?: number;
}

export interface LaneOptions {
  readonly jobs?: number;
  readonly timeoutMs?: number;
  readonly allowReal?: boolean;
  readonly passEnv?: readonly string[];
}

/** One engine's workspaces, one for each job. Work waits its turn for a free one. */
export class Lanes {
  private readonly queue: PQueue;
  private readonly idle: Workspace[] = [];
  private busy: number = 0;

  private constructor(
    readonly engine: Engine,
    jobs: number,
    private readonly settings: Settings,
    private readonly crew: Crew<Judged[]>,
  ) {
    this.queue = new PQueue({ concurrency: jobs });
  }

  /** Leaves no process, socket or scratch folder behind, however `work` ends. */
  static async with<T>(
    engine: Engine,
    { jobs = 1, allowReal, timeoutMs = allowReal ? REAL_TIMEOUT_MS : DEFAULT_TIMEOUT_MS, passEnv }: LaneOptions,
    work: (lanes: Lanes) => Promise<T>,
  ): Promise<T> {
    const lanes = new Lanes(
      engine,
      jobs,
      { timeoutMs, env: passedEnvironment(passEnv) },
      new Crew({ engine, timeoutMs, passEnv }),
    );
    try {
      return await work(lanes);
    } finally {
      // Work that an error has overtaken may still be destroying real objects.
      await lanes.queue.onIdle();
      for (const workspace of lanes.idle) workspace.close();
      await lanes.crew.dismiss();
    }
  }

  use<T>(work: (workspace: Workspace) => Promise<T>, priority?: number): Promise<T> {
    return this.inTurn(() => this.inWorkspace(work), priority);
  }

  /** Runs scenarios as one batch. `subjectOf` is for those that need more than the synthetic provider. */
  judge(
    scenarios: readonly Scenario[],
    turn: Turn = {},
    subjectOf?: (scenario: Scenario) => Subject,
  ): Promise<Judged[]> {
    const { signal, priority, ...options } = turn;
    const here = async (workspace: Workspace): Promise<Judged[]> => {
      const subjects = scenarios.map((scenario) => (subjectOf ?? scenarioSubject)(scenario));
      const traces = await runBatch(workspace, subjects, turn);
      return scenarios.map((scenario, index) => {
        const trace = traces[index] as Trace;
        const verdict = judge(trace, isSynthetic(scenario) ? scenario : undefined);
        return {
          scenario,
          ...reportable(verdict, trace, { ...this.settings.env, ...subjects[index]?.secrets }, !isSynthetic(scenario)),
        };
      });
    };
    const isOurs = (): boolean => subjectOf !== undefined || this.busy < JOBS_PER_PROCESS;
    return this.inTurn(
      () => (isOurs() ? this.inWorkspace(here) : this.crew.order({ scenarios, ...options }, signal)),
      priority,
    );
  }

  private inTurn<T>(work: () => Promise<T>, priority: number = 0): Promise<T> {
    return new Promise((resolve, reject) => {
      const task = async (): Promise<void> => {
        await work().then(resolve, reject);
        // The caller may have more to do, and should compete for this lane before it is given away.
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
