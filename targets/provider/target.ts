import type { CommonOptions, TargetOptions } from "../../campaign/options.js";
import type { WorkspacePool } from "../../engine/batch/workspace-pool.js";
import { isOffline, type Provider, providerTitle } from "../../engine/install/providers.js";
import { schemasOf } from "../../engine/process/provider-schemas.js";
import { generateRealScenario } from "../../generators/hinted/provider.js";
import { strayFromHints } from "../../hints/fit.js";
import { type Hints, loadHints } from "../../hints/load.js";
import type { Violation } from "../../model/findings/violation.js";
import { isAtLeast, releaseName } from "../../model/release.js";
import { addressOf, findResource, type Resource, type Scenario, schemaOf } from "../../model/scenario/scenario.js";
import type { Schema } from "../../model/values/schema.js";
import { InputError } from "../../support/errors.js";
import { type Dictionary, lookup, mapValues } from "../../support/records.js";
import { engineTarget, type Target, targetFlags } from "../target.js";
import { prepareForProvider } from "./prepare.js";

/** A remote system takes seconds for each object, and has quotas. */
const REMOTE_BATCH_SIZE = 20;

/** A real provider's own resource types, with values from its hints. */
export async function providerTarget(
  pool: WorkspacePool,
  provider: Provider,
  options: TargetOptions & CommonOptions,
): Promise<Target> {
  requireConsent(provider, options);
  const { release } = pool.engine;
  if (!isAtLeast(release, "1.4.0")) {
    throw new InputError(`${releaseName(release)} is too old for a real provider's scenarios, which need 1.4 or later`);
  }
  const offered = await pool.use((workspace) => schemasOf(provider, workspace, options.signal));
  const hints = await loadHints(options.hints, { provider: provider.product, ...offered });
  const { schemas } = hints;
  const types = typesToFuzz(provider, schemas, hints, options.resources);
  const engine = engineTarget(pool);
  const configured = { provider, schemas, config: hints.providerConfig };
  return {
    provider,
    flags: targetFlags(options, [provider]),
    batchSize: isOffline(provider.product) ? undefined : REMOTE_BATCH_SIZE,
    generate: (seed, number, features) =>
      generateRealScenario(seed, number, features, { provider: provider.product, schemas, types, hints }),
    objection: (scenario) =>
      scenario.provider === provider.product ? strayFromHints(scenario, hints) : engine.objection(scenario),
    async judge(scenarios, turn) {
      if (!scenarios.some((scenario) => scenario.provider)) return engine.judge(scenarios, turn);
      const judged = await pool.judge(scenarios, turn, (scenario) => prepareForProvider(scenario, configured));
      return judged.map((one) => ({
        ...one,
        violations: one.violations.filter((violation) => !isByDesign(violation, one.scenario, hints)),
      }));
    },
  };
}

function requireConsent({ product }: Pick<Provider, "product">, { allowReal }: TargetOptions): void {
  if (allowReal || isOffline(product)) return;
  throw new InputError(
    `${product} is not known to be offline. planfuzz would create, change and destroy many objects with random ` +
      "values, in whatever system the provider reaches, and that may cost money. Point it at a test account or a " +
      "mock in a hints file, and pass --allow-real",
  );
}

function typesToFuzz(
  provider: Provider,
  schemas: Dictionary<Schema>,
  hints: Hints,
  named: readonly string[] = [],
): readonly string[] {
  const all = Object.keys(schemas);
  const stranger = named.find((type) => !lookup(schemas, type));
  if (stranger !== undefined) {
    const choices = all.length <= 20 ? `. It has ${all.join(", ")}` : "";
    throw new InputError(`${providerTitle(provider)} has no resource type "${stranger}"${choices}`);
  }
  if (all.length === 0) throw new InputError(`${providerTitle(provider)} has no resource types`);
  return [named, hints.types, all].find((types) => types.length > 0) ?? all;
}

/** Whether a plan is rightly not empty: the hints say so, or what is ignored leaves a configuration outside them. */
function isByDesign({ property, resource, path, step }: Violation, scenario: Scenario, hints: Hints): boolean {
  if (property !== "idempotent") return false;
  const owner = scenario.steps[step]?.resources.find((one) => addressOf(scenario, one) === resource);
  const unsettled = owner ? hints.unsettled(schemaOf(scenario, owner.type).real ?? "") : [];
  return unsettled.includes(String(path?.[0])) || strayFromHints(asIgnored(scenario), hints) !== undefined;
}

/** Each wholly ignored attribute keeps its first setting. Validators never see that configuration. */
function asIgnored(scenario: Scenario): Scenario {
  const effective = (resource: Resource): Resource => {
    const { name, config, ignore = [] } = resource;
    const first = findResource(scenario.steps[0], name)?.config;
    if (ignore === "all" || config.kind !== "mapping" || first?.kind !== "mapping") return resource;
    const isIgnored = (key: string): boolean => ignore.some((path) => path.length === 1 && path[0] === key);
    const entries = mapValues({ ...config.entries, ...first.entries }, (_, key) =>
      lookup(isIgnored(key) ? first.entries : config.entries, key),
    );
    return { ...resource, config: { ...config, entries } };
  };
  return { ...scenario, steps: scenario.steps.map((step) => ({ ...step, resources: step.resources.map(effective) })) };
}
