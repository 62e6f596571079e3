import { WorkspacePool } from "../../engine/batch/workspace-pool.js";
import { locateEngines } from "../../engine/install/locate.js";
import { locateProviders, type Provider } from "../../engine/install/providers.js";
import { schemasOf } from "../../engine/process/provider-schemas.js";
import type { Schema } from "../../model/values/schema.js";
import type { Dictionary } from "../../support/records.js";

/** A provider's address and types. It is never configured, so this needs no consent. */
export async function readProvider(
  spec: string,
  engines?: readonly string[],
): Promise<{ source: string; schemas: Dictionary<Schema> }> {
  const [provider] = (await locateProviders([spec])) as [Provider];
  const [engine] = await locateEngines(engines);
  if (!engine) throw new Error("no engine was located");
  const { schemas } = await WorkspacePool.with(engine, {}, (pool) =>
    pool.use((workspace) => schemasOf(provider, workspace)),
  );
  return { source: provider.product, schemas };
}
