import { type BatchOptions, runBatch } from "../engine/batch/batch.js";
import type { PreparedCase } from "../engine/batch/prepared-case.js";
import type { Workspace } from "../engine/process/workspace.js";
import type { Violation } from "../model/findings/violation.js";
import type { ResourceScenario, Scenario } from "../model/scenario/scenario.js";
import { comparesWrapped } from "../model/scenario/scenario.js";
import { wrapped } from "../model/scenario/structure.js";
import type { Trace } from "../model/trace/trace.js";
import type { Verdict } from "../properties/judge.js";
import { type Reportable, reportable } from "./reportable.js";

export interface JudgeOptions extends BatchOptions {
  /** Waiting work with a higher one goes first. Default: 0. */
  readonly priority?: number;
}

/** A scenario that has run. */
export interface CaseResult extends Reportable {
  readonly scenario: Scenario;
  /** Those of its violations that the baseline has too. */
  readonly inherited?: readonly Violation[];
  /** The addresses in `Target.coverage` that it reached. */
  readonly reached?: readonly string[];
}

/** How a target gets from a scenario to a verdict. */
export interface Procedure {
  prepare(scenario: ResourceScenario): PreparedCase;
  judge(trace: Trace, scenario: ResourceScenario, counterpart?: Trace, against?: Trace): Verdict;
  /** Runs the same cases on the engine that this one is compared with. */
  runAgainst?(cases: readonly PreparedCase[], options?: BatchOptions): Promise<Trace[]>;
  /** Whether a sensitive value may be a real secret. */
  readonly hasSecrets: boolean;
}

/** Runs scenarios as one batch, and judges each. */
export async function runCases(
  workspace: Workspace,
  scenarios: readonly ResourceScenario[],
  { prepare, judge, runAgainst, hasSecrets }: Procedure,
  options?: BatchOptions,
): Promise<CaseResult[]> {
  const cases = scenarios.map((scenario) => prepare(scenario));
  const compared = scenarios.filter(comparesWrapped);
  const traces = await runBatch(workspace, [...cases, ...compared.map((one) => prepare(wrapped(one)))], options);
  const others = await runAgainst?.(cases, options);
  const counterpart = new Map(compared.map((scenario, at) => [scenario, traces[cases.length + at]]));
  return scenarios.map((scenario, index) => {
    const trace = traces[index] as Trace;
    const secrets = { ...workspace.settings.env, ...cases[index]?.secrets };
    return {
      scenario,
      ...reportable(judge(trace, scenario, counterpart.get(scenario), others?.[index]), trace, secrets, hasSecrets),
    };
  });
}
