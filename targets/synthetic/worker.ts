import { WorkspacePool } from "../../engine/batch/workspace-pool.js";
import { EnvironmentError } from "../../support/errors.js";
import { syntheticTarget } from "./target.js";
import type { Outcome, Task } from "./worker-pool.js";

/** What a thread of a `WorkerPool` does with each task. */
export default async function judgeBatch({
  engine,
  timeoutMs,
  passEnv,
  scenarios,
  port,
  ...options
}: Task): Promise<Outcome> {
  const controller = new AbortController();
  // A port that has no listener for messages never hears of the close.
  port.on("message", () => {}).on("close", () => controller.abort());
  try {
    const results = await WorkspacePool.with(engine, { timeoutMs, passEnv }, (pool) =>
      syntheticTarget(pool).judge(scenarios, { ...options, signal: controller.signal }),
    );
    return { results };
  } catch (error) {
    if (error instanceof EnvironmentError) return { environmentError: error.message };
    throw error;
  }
}
