import { randomBytes } from "node:crypto";
import type { PreparedCase, PreparedStep } from "../../engine/batch/prepared-case.js";
import type { WorkspacePool } from "../../engine/batch/workspace-pool.js";
import type { Provider } from "../../engine/install/providers.js";
import type { Feature } from "../../features/features.js";
import { caseOf } from "../../generators/arbitrary.js";
import { moduleScenarios } from "../../generators/hinted/module.js";
import { readVariables } from "../../hcl/read/variables.js";
import { writeVariables } from "../../hcl/write/config.js";
import { strayFromHints } from "../../hints/fit.js";
import { loadHints } from "../../hints/load.js";
import { narrowedTo, withDerived } from "../../hints/module.js";
import { type Scenario, VARIABLES } from "../../model/scenario/scenario.js";
import type { Failure } from "../../model/trace/trace.js";
import { judge } from "../../properties/judge.js";
import { InputError } from "../../support/errors.js";
import { targetFlags } from "../flags.js";
import { prepareFolder, withVariables } from "../folder/prepare.js";
import type { OpenOptions } from "../options.js";
import type { Procedure } from "../run-cases.js";
import { runCases } from "../run-cases.js";
import { subjectOf } from "../subject.js";
import { syntheticTarget } from "../synthetic/target.js";
import type { Target } from "../target.js";
import { moduleVariables } from "./variables.js";

export const MODULE_FEATURES: readonly Feature[] = ["third-step", "null-elements", "odd-strings"];

/** A user's module as the root module, with generated values for the variables that no `--var-file` sets. */
export async function moduleTarget(
  pool: WorkspacePool,
  dir: string,
  providers: readonly Provider[],
  options: OpenOptions,
): Promise<Target> {
  const folder = await pool.use((workspace) => prepareFolder(dir, workspace, { ...options, providers }));
  const [root, second] = folder.prepared.steps as [PreparedStep, PreparedStep?];
  if (second) throw new InputError(`${dir} holds step folders, and --module takes one module. \`check\` takes steps`);
  if (folder.variables.length === 0) {
    throw new InputError(`${dir} has no variable to fuzz. \`planfuzz check ${dir}\` checks it as it is`);
  }
  const { type, defaults, constraints } = await readVariables(folder.variables);
  const variables = { type };
  const declared = await pool.use(({ engine }) => moduleVariables(dir, engine.release));
  const schemas = { [VARIABLES]: { type: declared.type } };
  const own = narrowedTo(type, await loadHints(options.hints, { schemas, addresses: folder.addresses }));
  // Derived hints only guide the draw. They may be too narrow, so what a module accepts is for the engine to say.
  const hints = withDerived(type, own, constraints);

  const hinted = { ...root, declared: { ...root.declared, unsettled: hints.unsettled(VARIABLES) } };
  const prepare = ({ steps }: Scenario): PreparedCase => {
    const suffix = `pf${randomBytes(4).toString("hex")}`;
    const values = steps.map(({ resources }) => resources.flatMap(({ config }) => writeVariables(config, suffix)));
    return {
      ...folder.prepared,
      steps: values.map((lines) => withVariables(hinted, "generated.auto.tfvars", `${lines.join("\n")}\n`)),
    };
  };
  const engine = syntheticTarget(pool);
  const procedure: Procedure = {
    prepare,
    judge(trace) {
      const { rejection, ...verdict } = judge(trace);
      return { ...verdict, rejection: rejection && withCulprit(rejection) };
    },
    hasSecrets: true,
  };
  return {
    flags: targetFlags(options, providers),
    features: MODULE_FEATURES,
    batchSize: () => 1,
    generate: (seed, number, features) =>
      caseOf(moduleScenarios(features, { variables, defaults, hints }), seed, number),
    objection: (scenario) => (scenario.module ? strayFromHints(scenario, own) : engine.objection(scenario)),
    async judge(scenarios, judging) {
      if (!scenarios.some((scenario) => scenario.module)) return engine.judge(scenarios, judging);
      // A root module can't share a process. Each must have ended, and destroyed its objects, before an error goes up.
      const runs = scenarios.map((scenario) =>
        pool.use((workspace) => runCases(workspace, [scenario], procedure, judging), judging),
      );
      await Promise.allSettled(runs);
      return (await Promise.all(runs)).flat();
    },
  };
}

/** Rejections are counted by summary, so it should say where a hint is wanted. */
export function withCulprit(failure: Failure): Failure {
  const culprit = subjectOf(failure);
  return culprit ? { ...failure, summary: `${failure.summary}: ${culprit}` } : failure;
}
