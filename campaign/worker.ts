import { EnvironmentError } from "../model/errors.js";
import { type Answer, type Brief, JOBS_PER_PROCESS, type Order } from "./crew.js";
import { type Judged, Lanes } from "./lanes.js";

// The program of a process in a `Crew`: it runs and judges the batches that it is sent.

const { engine, ...options } = JSON.parse(process.argv[2] ?? "") as Brief;
const running: Map<number, AbortController> = new Map();

async function carryOut(lanes: Lanes, { id, scenarios, ...options }: Order): Promise<void> {
  if (!scenarios) return running.get(id)?.abort();
  const controller = new AbortController();
  running.set(id, controller);
  const answer: Answer<Judged[]> = await lanes.judge(scenarios, { ...options, signal: controller.signal }).then(
    (result) => ({ id, result }),
    (error) => ({ id, error, isEnvironments: error instanceof EnvironmentError }),
  );
  running.delete(id);
  if (process.connected) process.send?.(answer);
}

// Exiting ends the engines and removes the scratch folders, also when the first process was killed.
for (const event of ["disconnect", "SIGTERM"]) process.on(event, () => process.exit());

await Lanes.with(engine, { ...options, jobs: JOBS_PER_PROCESS }, (lanes) => {
  process.on("message", (order: Order) => carryOut(lanes, order));
  return new Promise(() => {});
});
