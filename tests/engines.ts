import { WorkspacePool } from "../engine/batch/workspace-pool.js";
import { locateEngines } from "../engine/install/locate.js";
import { syntheticTarget } from "../targets/synthetic/target.js";

export const TOFU = "tofu@1.11.5";
export const TERRAFORM = "terraform@1.15.5";

export async function withPool(engine, work, options = {}) {
  const [located] = await locateEngines([engine]);
  return WorkspacePool.with(located, options, work);
}

/** Runs scenarios as one batch on a real engine. */
export const judged = (engine, ...scenarios) => withPool(engine, (pool) => syntheticTarget(pool).judge(scenarios));

/** The properties that a verdict says are broken, or the error that kept it from telling. */
export const broken = ({ violations, rejection }) =>
  rejection ? [rejection.detail] : [...new Set(violations.map(({ property }) => property))];

/** Without the known defect that a forgotten object is among the JSON plan's planned values. */
export const butForgottenValues = (all) => all.filter((one) => (one.violation ?? one).code !== "json-forgotten");
