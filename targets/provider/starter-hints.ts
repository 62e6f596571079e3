import { WorkspacePool } from "../../engine/batch/workspace-pool.js";
import type { Engine } from "../../engine/install/locate.js";
import { locateProviders, type Provider } from "../../engine/install/providers.js";
import { schemasOf } from "../../engine/process/provider-schemas.js";
import { learnHints } from "../../hints/learn/learn.js";
import { loadHints } from "../../hints/load.js";
import { starterHints } from "../../hints/starter.js";

/** The provider is never configured, so this needs no consent. */
export async function hintsForProvider(
  spec: string,
  named: readonly string[] | undefined,
  engine: Engine,
): Promise<string> {
  const [provider] = (await locateProviders([spec])) as [Provider];
  return WorkspacePool.with(engine, {}, (pool) =>
    pool.use(async (workspace) => {
      const offered = await schemasOf(provider, workspace);
      const shipped = await loadHints(undefined, { provider: provider.product, ...offered });
      const types = Object.keys(shipped.schemas).filter((type) => named?.includes(type) ?? true);
      const { learnt } = await learnHints({ provider, offered, types, workspace });
      return starterHints(shipped, named, learnt);
    }),
  );
}
