import { type CaseResult, WorkspacePool } from "../../engine/batch/workspace-pool.js";
import { EnvironmentError } from "../../support/errors.js";
import { type Answer, type Brief, JOBS_PER_PROCESS, type Order } from "./worker-pool.js";

// The program of a process in a `WorkerPool`: it runs and judges the batches that it is sent.

const { engine, ...options } = JSON.parse(process.argv[2] ?? "") as Brief;
const running: Map<number, AbortController> = new Map();

async function carryOut(pool: WorkspacePool, { id, scenarios, ...options }: Order): Promise<void> {
  if (!scenarios) return running.get(id)?.abort();
  const controller = new AbortController();
  running.set(id, controller);
  const answer: Answer<CaseResult[]> = await pool.judge(scenarios, { ...options, signal: controller.signal }).then(
    (result) => ({ id, result }),
    (error) => ({ id, error, isEnvironments: error instanceof EnvironmentError }),
  );
  running.delete(id);
  if (process.connected) process.send?.(answer);
}

// Exiting ends the engines and removes the scratch folders, also when the first process was killed.
for (const event of ["disconnect", "SIGTERM"]) process.on(event, () => process.exit());

await WorkspacePool.with(engine, { ...options, jobs: JOBS_PER_PROCESS }, (pool) => {
  process.on("message", (order: Order) => carryOut(pool, order));
  return new Promise(() => {});
});
