import { WorkspacePool } from "../../engine/batch/workspace-pool.js";
import type { Engine } from "../../engine/install/locate.js";
import type { Provider } from "../../engine/install/providers.js";
import { locateProviders } from "../../engine/install/providers.js";
import { schemasOf } from "../../engine/process/provider-schemas.js";
import { loadHints } from "../../hints/load.js";
import { starterHints } from "../../hints/starter.js";

/** The provider is never configured, so this needs no consent. */
export async function hintsForProvider(
  spec: string,
  types: readonly string[] | undefined,
  engine: Engine,
): Promise<string> {
  const [provider] = (await locateProviders([spec])) as [Provider];
  const { schemas } = await WorkspacePool.with(engine, {}, (pool) =>
    pool.use((workspace) => schemasOf(provider, workspace)),
  );
  return starterHints(await loadHints(undefined, { provider: provider.product, schemas }), types);
}
