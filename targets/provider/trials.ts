import { runBatch } from "../../engine/batch/batch.js";
import type { PreparedCase } from "../../engine/batch/prepared-case.js";
import type { WorkspacePool } from "../../engine/batch/workspace-pool.js";
import { providerScenario } from "../../generators/hinted/provider.js";
import { FUZZED } from "../../hints/hint.js";
import type { Create } from "../../hints/learn/trials.js";
import { inParts } from "../../support/records.js";
import { noteIds } from "./life/importers.js";
import { type Configured, prepareForProvider } from "./prepare.js";

/** Creates real objects, to learn which the provider takes. They are destroyed as those of any case are. */
export function creatingOn(
  pool: WorkspacePool,
  configured: Configured,
  batchSize: number,
  signal?: AbortSignal,
): Create {
  return async (recipes) => {
    const cases = recipes.map(({ type, values, parents }) => {
      const version = { name: FUZZED, type: FUZZED, config: { kind: "mapping", entries: values } } as const;
      const scenario = providerScenario(configured.provider.product, configured.schemas, type, [version], parents);
      return onlyCreated(prepareForProvider(scenario, configured));
    });
    const most = Math.min(batchSize, Math.ceil(cases.length / pool.jobs));
    const traces = await Promise.all(
      inParts(cases, most).map((batch) => pool.use((workspace) => runBatch(workspace, batch, { signal }))),
    );
    for (const trace of traces.flat()) noteIds(trace, configured.importerOf);
    return traces.flat().map(({ steps }) => steps[0]?.failures[0]);
  };
}

function onlyCreated({ steps, renamed, ...prepared }: PreparedCase): PreparedCase {
  return {
    ...prepared,
    steps: steps.map((step) => ({ ...step, skipsReplan: true })),
    sequel: undefined,
    renamed: renamed && (() => onlyCreated(renamed())),
  };
}
