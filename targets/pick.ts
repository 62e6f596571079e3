import type { CommonOptions, TargetOptions } from "../campaign/options.js";
import type { WorkspacePool } from "../engine/batch/workspace-pool.js";
import type { Provider } from "../engine/install/providers.js";
import { engineTarget, type Target } from "./target.js";

/** Each is imported on use, since the HCL parser and the hints' libraries take a while to load. */
export async function openTarget(
  pool: WorkspacePool,
  providers: readonly Provider[],
  options: TargetOptions & CommonOptions,
): Promise<Target> {
  const [provider] = providers;
  if (options.module)
    return (await import("./module/target.js")).moduleTarget(pool, options.module, providers, options);
  if (provider) return (await import("./provider/target.js")).providerTarget(pool, provider, options);
  return engineTarget(pool);
}
