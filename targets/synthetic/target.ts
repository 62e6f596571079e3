import { runBatch } from "../../engine/batch/batch.js";
import type { WorkspacePool } from "../../engine/batch/workspace-pool.js";
import { functionsOf } from "../../engine/process/functions.js";
import { FEATURES, type Feature } from "../../features/features.js";
import { callable } from "../../generators/expressions/formula.js";
import { familyOfCase, generateCase } from "../../generators/synthetic/scenario.js";
import type { Functions } from "../../model/language/functions.js";
import type { ResourceScenario } from "../../model/scenario/scenario.js";
import { judge } from "../../properties/judge.js";
import { lookup, mapValues } from "../../support/records.js";
import { withBaseline } from "../baseline.js";
import { isServed, prepareScenario } from "../prepare-scenario.js";
import type { Procedure } from "../run-cases.js";
import { type Target, USUAL_BATCH_SIZE } from "../target.js";
import { runSorted } from "./sorted-batches.js";
import { WorkerPool } from "./worker-pool.js";

/** A larger batch saves processes, but loses more to each panic. The core's cases are small, and panic less. */
const CORE_BATCH_SIZE = 200;

/** Random schemas on the synthetic provider. Every other target runs such scenarios too. */
export function syntheticTarget(pool: WorkspacePool): Target {
  const workers = new WorkerPool(pool);
  const { against } = pool;
  const procedure: Procedure = {
    prepare: prepareScenario,
    judge,
    hasSecrets: false,
    runAgainst: against && ((cases, options) => against.use((workspace) => runBatch(workspace, cases, options))),
  };
  let functions: Promise<Functions> | undefined;
  const target: Target = {
    flags: against ? ["--against", against.engine.spec] : [],
    features: Object.keys(FEATURES) as Feature[],
    batchSize: (features) => (features?.every((name) => FEATURES[name].core) ? CORE_BATCH_SIZE : USUAL_BATCH_SIZE),
    async generate(seed, number, features) {
      if (familyOfCase(number, features) !== "expressions") return generateCase(seed, number, features);
      functions ??= commonFunctions(pool);
      return generateCase(seed, number, features, await functions);
    },
    functions: async (features) => (functions ? Object.keys(callable(await functions, features)) : []),
    objection: (scenario) =>
      isServed(scenario)
        ? undefined
        : `it needs ${scenario.kind === "provider" ? `--provider for ${scenario.provider}` : scenario.kind === "module" ? "--module" : "--from"}`,
    judge: (scenarios: readonly ResourceScenario[], { priority, ...options } = {}) =>
      pool.use((workspace) => runSorted(workspace, scenarios, procedure, options), {
        priority,
        elsewhere: against ? undefined : () => workers.judge(scenarios, options),
      }),
  };
  return withBaseline(target, pool.baseline && syntheticTarget(pool.baseline).judge);
}

/** Those that the engine has, and the one that it is compared with too. */
async function commonFunctions(pool: WorkspacePool): Promise<Functions> {
  const own = await pool.use(functionsOf, { priority: 1 });
  const others = pool.against ? await commonFunctions(pool.against) : own;
  return mapValues(own, (signature, name) => (lookup(others, name) ? signature : undefined));
}
