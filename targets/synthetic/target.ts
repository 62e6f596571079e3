import type { BatchOptions } from "../../engine/batch/batch.js";
import { runBatch } from "../../engine/batch/batch.js";
import type { WorkspacePool } from "../../engine/batch/workspace-pool.js";
import { functionsOf } from "../../engine/process/functions.js";
import type { Workspace } from "../../engine/process/workspace.js";
import { FEATURES, type Feature } from "../../features/features.js";
import { ExampleCases } from "../../generators/example/scenario.js";
import { callable } from "../../generators/expressions/formula.js";
import { familyOfCase, generateCase } from "../../generators/synthetic/scenario.js";
import type { Functions } from "../../model/language/functions.js";
import type { ResourceScenario, Scenario } from "../../model/scenario/scenario.js";
import { judge } from "../../properties/judge.js";
import { lookup, mapValues } from "../../support/records.js";
import { withBaseline } from "../baseline.js";
import { type Consent, ExampleRunner, isUsersOwn } from "../example/cases.js";
import { beyondItself, shippedExamples } from "../example/read.js";
import { isServed, prepareScenario } from "../prepare-scenario.js";
import type { CaseResult, Procedure } from "../run-cases.js";
import { type Target, USUAL_BATCH_SIZE } from "../target.js";
import { runSorted } from "./sorted-batches.js";
import { WorkerPool } from "./worker-pool.js";

/** A larger batch saves processes, but loses more to each panic. The core's cases are small, and panic less. */
const CORE_BATCH_SIZE = 200;

/**
 * Random schemas on the synthetic provider, and the shipped examples. Every other target runs such scenarios too.
 * `consent` is what the user allows of their own examples.
 */
export function syntheticTarget(pool: WorkspacePool, consent?: Consent): Target {
  const workers = new WorkerPool(pool);
  const { against } = pool;
  const procedure: Procedure = {
    prepare: prepareScenario,
    judge,
    hasSecrets: false,
    runAgainst: against && ((cases, options) => against.use((workspace) => runBatch(workspace, cases, options))),
  };
  let functions: Promise<Functions> | undefined;
  let examples: ExampleCases | undefined;
  const runner = new ExampleRunner(consent);
  const run = async (
    workspace: Workspace,
    scenarios: readonly Scenario[],
    options: BatchOptions,
  ): Promise<CaseResult[]> => {
    const written = scenarios.filter((one) => one.kind === "example");
    const generated = scenarios.filter((one): one is ResourceScenario => one.kind !== "example");
    const results = [
      ...(generated.length > 0 ? await runSorted(workspace, generated, procedure, options) : []),
      ...(await runner.judge(workspace, written, options)),
    ];
    const order: readonly Scenario[] = [...generated, ...written];
    return scenarios.map((one) => results[order.indexOf(one)] as CaseResult);
  };
  const target: Target = {
    flags: against ? ["--against", against.engine.spec] : [],
    features: Object.keys(FEATURES) as Feature[],
    batchSize: (features) => (features?.every((name) => FEATURES[name].core) ? CORE_BATCH_SIZE : USUAL_BATCH_SIZE),
    async generate(seed, number, features) {
      const { family, nth } = familyOfCase(number, features);
      if (family === "examples") {
        examples ??= new ExampleCases(shippedExamples(pool.engine.release), pool.engine.release);
        return examples.generate(seed, nth);
      }
      if (family !== "expressions") return generateCase(seed, number, features);
      functions ??= commonFunctions(pool);
      return generateCase(seed, number, features, await functions);
    },
    functions: async (features) => (functions ? Object.keys(callable(await functions, features)) : []),
    objection(scenario) {
      if (scenario.kind === "example")
        return consent && isUsersOwn(scenario, consent)
          ? undefined
          : beyondItself(scenario)?.replace(/.*/, "it $&, so it needs its own folder as --from");
      if (isServed(scenario)) return undefined;
      return `it needs ${scenario.kind === "provider" ? `--provider for ${scenario.provider}` : "--module"}`;
    },
    judge: (scenarios, { priority, ...options } = {}) =>
      pool.use((workspace) => run(workspace, scenarios, options), {
        priority,
        elsewhere: against || consent ? undefined : () => workers.judge(scenarios, options),
      }),
  };
  return withBaseline(target, pool.baseline && syntheticTarget(pool.baseline, consent).judge);
}

/** Those that the engine has, and the one that it is compared with too. */
async function commonFunctions(pool: WorkspacePool): Promise<Functions> {
  const own = await pool.use(functionsOf, { priority: 1 });
  const others = pool.against ? await commonFunctions(pool.against) : own;
  return mapValues(own, (signature, name) => (lookup(others, name) ? signature : undefined));
}
