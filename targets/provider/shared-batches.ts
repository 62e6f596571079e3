import type { WorkspacePool } from "../../engine/batch/workspace-pool.js";
import type { Workspace } from "../../engine/process/workspace.js";
import type { ResourceScenario } from "../../model/scenario/scenario.js";
import type { CaseResult, JudgeOptions } from "../run-cases.js";

type Run = (
  workspace: Workspace,
  scenarios: readonly ResourceScenario[],
  options?: JudgeOptions,
) => Promise<CaseResult[]>;

interface Request {
  readonly scenarios: readonly ResourceScenario[];
  readonly options?: JudgeOptions;
  resolve(results: Promise<CaseResult[]>): void;
}

/**
 * A real provider's batch costs its commands however few cases it has, so the candidates of hits that are shrunk at
 * the same time share one, up to `most` cases. A single scenario is being confirmed, and objects of one type may get in
 * each other's way, so it shares only with scenarios that have none of its types.
 */
export function sharingBatches(
  pool: WorkspacePool,
  most: number,
  run: Run,
): (scenarios: readonly ResourceScenario[], options?: JudgeOptions) => Promise<CaseResult[]> {
  const waiting = new Set<Request>();
  const serve = async (first: Request, workspace: Workspace): Promise<void> => {
    if (!waiting.delete(first)) return;
    const requests = [first];
    const all = [...first.scenarios];
    for (const other of waiting) {
      if (all.length + other.scenarios.length > most || !requests.every((one) => canShare(one, other))) continue;
      waiting.delete(other);
      requests.push(other);
      all.push(...other.scenarios);
    }
    const running = run(workspace, all, first.options);
    let end = 0;
    for (const { scenarios, resolve } of requests) {
      const start = end;
      end += scenarios.length;
      resolve(running.then((results) => results.slice(start, start + scenarios.length)));
    }
    await Promise.allSettled([running]);
  };
  return (scenarios, options) => {
    if (options?.panicsLikely) {
      return pool.use((workspace) => run(workspace, scenarios, options), options);
    }
    return new Promise((resolve, reject) => {
      const request = { scenarios, options, resolve };
      waiting.add(request);
      pool.use((workspace) => serve(request, workspace), options).catch(reject);
    });
  };
}

function canShare(a: Request, b: Request): boolean {
  const typesIn = ({ scenarios }: Request): unknown[] =>
    scenarios.flatMap(({ schemas }) => Object.values(schemas).map(({ real }) => real));
  const isConfirming = [a, b].some(({ scenarios }) => scenarios.length === 1);
  return (
    a.options?.signal === b.options?.signal && !(isConfirming && typesIn(a).some((one) => typesIn(b).includes(one)))
  );
}
