import type { Provider } from "../engine/providers.js";
import type { Lanes } from "./lanes.js";
import type { CommonOptions, TargetOptions } from "./options.js";
import { engineTarget, type Target } from "./target.js";

/** Each is imported on use, since the HCL parser and the hints' libraries take a while to load. */
export async function openTarget(
  lanes: Lanes,
  providers: readonly Provider[],
  options: TargetOptions & CommonOptions,
): Promise<Target> {
  const [provider] = providers;
  if (options.module)
    return (await import("./module-target.js")).moduleTarget(lanes, options.module, providers, options);
  if (provider) return (await import("./provider-target.js")).providerTarget(lanes, provider, options);
  return engineTarget(lanes);
}
