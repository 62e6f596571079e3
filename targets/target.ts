import type { CommonOptions, TargetOptions } from "../campaign/options.js";
import type { CaseResult, JudgeOptions, WorkspacePool } from "../engine/batch/workspace-pool.js";
import type { Provider } from "../engine/install/providers.js";
import type { Feature } from "../features/features.js";
import { generateScenario } from "../generators/synthetic/scenario.js";
import type { Scenario } from "../model/scenario/scenario.js";
import { InputError } from "../support/errors.js";

/** What is fuzzed: an engine, a real provider or a module. They differ in where a configuration comes from. */
export interface Target {
  readonly provider?: Provider;
  /** The arguments that choose it again. */
  readonly flags: readonly string[];
  /** The most cases that suit one batch, if that is fewer than usual. */
  readonly batchSize?: number;
  generate(seed: string, number: number, features: readonly Feature[]): Scenario;
  /** Why a scenario must not run here: it is for another target, or strays from the hints. */
  objection(scenario: Scenario): string | undefined;
  /** Runs scenarios, as one batch where they can share one. */
  judge(scenarios: readonly Scenario[], turn?: JudgeOptions): Promise<CaseResult[]>;
}

export async function judgeAlone(target: Target, scenario: Scenario, turn?: JudgeOptions): Promise<CaseResult> {
  return (await target.judge([scenario], turn))[0] as CaseResult;
}

/** Random schemas on the synthetic provider. Every other target runs such scenarios too. */
export function engineTarget(pool: WorkspacePool): Target {
  return {
    flags: [],
    generate: generateScenario,
    objection: ({ provider, module }) =>
      provider ? `it needs --provider for ${provider}` : module && "it needs --module",
    judge: (scenarios, turn) => pool.judge(scenarios, turn),
  };
}

/** Refuses flags that would otherwise be passed over in silence. */
export function checkTarget({ module, providers = [], resources, varFiles, hints }: TargetOptions): void {
  const problem = [
    module && resources && "--resource chooses among a provider's types, and does not go with --module",
    !module && varFiles && "--var-file needs --module",
    !module && providers.length > 1 && "a run fuzzes one provider. Several go only with --module",
    !module && providers.length === 0 && (resources || hints) && "--resource and --hints need --provider or --module",
  ].find(Boolean);
  if (problem) throw new InputError(problem);
}

/** The arguments that give `options` again. */
export function targetFlags(options: TargetOptions & CommonOptions, providers: readonly Provider[]): string[] {
  const each = (flag: string, values: readonly (string | undefined)[] = []): string[] =>
    values.flatMap((value) => (value === undefined ? [] : [flag, value]));
  return [
    ...each("--module", [options.module]),
    ...each(
      "--provider",
      providers.map(({ spec }) => spec),
    ),
    ...each("--resource", options.resources),
    ...each("--var-file", options.varFiles),
    ...each("--hints", [options.hints]),
    ...each("--pass-env", options.passEnv),
    ...(options.allowReal ? ["--allow-real"] : []),
  ];
}
