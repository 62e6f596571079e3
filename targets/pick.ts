import type { WorkspacePool } from "../engine/batch/workspace-pool.js";
import { type Engine, locateEngines } from "../engine/install/locate.js";
import type { Provider } from "../engine/install/providers.js";
import type { Defect } from "../model/findings/finding.js";
import type { Finding } from "../model/findings/result.js";
import type { Scenario } from "../model/scenario/scenario.js";
import { InputError } from "../support/errors.js";
import { editedExample } from "./example/kind.js";
import { userModule } from "./module/kind.js";
import type { OpenOptions, TargetOptions } from "./options.js";
import { realProvider } from "./provider/kind.js";
import { synthetic } from "./synthetic/kind.js";
import { syntheticTarget } from "./synthetic/target.js";
import type { Target, TargetKind } from "./target.js";

// The one place that picks a target: from a scenario, or from the user's flags.

export function targetKindOf({ kind }: Scenario): TargetKind {
  return { synthetic, expression: synthetic, provider: realProvider, module: userModule, example: editedExample }[
    kind
  ] as TargetKind;
}

export function blameOf(defect: Defect, provider: Provider | undefined): Pick<Finding, "provider" | "blame"> {
  return (defect.witness ? targetKindOf(defect.witness.scenario) : synthetic).blame(defect, provider);
}

export function traitsOf(scenario: Scenario): string[] {
  return targetKindOf(scenario).shrinking.traits(scenario);
}

export function describeScenario(scenario: Scenario): string[][] {
  return targetKindOf(scenario).describe(scenario);
}

/** Each is imported on use, since the HCL parser and the hints' libraries take a while to load. */
export async function openTarget(
  pool: WorkspacePool,
  providers: readonly Provider[],
  options: OpenOptions,
): Promise<Target> {
  const [provider] = providers;
  if (options.from) return (await import("./example/target.js")).exampleTarget(pool, providers, options);
  if (options.module)
    return (await import("./module/target.js")).moduleTarget(pool, options.module, providers, options);
  if (provider) return (await import("./provider/target.js")).providerTarget(pool, provider, options);
  return syntheticTarget(pool);
}

/** The text of a starter hints file. */
export async function starterHintsFor(
  { module, provider, ...options }: { readonly provider?: string } & TargetOptions,
  engines?: readonly string[],
): Promise<string> {
  if (!module && !provider) throw new InputError("hints init needs --provider or --module");
  const [engine] = (await locateEngines(engines)) as [Engine];
  if (module) return (await import("./module/variables.js")).hintsForModule(module, engine);
  return (await import("./provider/starter-hints.js")).hintsForProvider(provider ?? "", options, engine);
}

/** The modules at or below `top`, or those of them that differ from a Git ref. */
export async function modulesToCheck(top: string, changedFrom: string | undefined): Promise<string[]> {
  const { changedModules, modulesIn } = await import("./module/discovery.js");
  const all = modulesIn(top);
  return changedFrom === undefined ? all : changedModules(top, all, changedFrom);
}
