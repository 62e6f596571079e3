import type { WorkspacePool } from "../../engine/batch/workspace-pool.js";
import { isOffline, type Provider, providerTitle } from "../../engine/install/providers.js";
import { schemasOf } from "../../engine/process/provider-schemas.js";
import type { Feature } from "../../features/features.js";
import { caseOf } from "../../generators/arbitrary.js";
import { providerScenarios } from "../../generators/hinted/provider.js";
import { strayFromHints } from "../../hints/fit.js";
import { FUZZED } from "../../hints/hint.js";
import { type Hints, loadHints } from "../../hints/load.js";
import { isAtLeast, releaseName } from "../../model/release.js";
import { schemaOf } from "../../model/scenario/scenario.js";
import type { Schema } from "../../model/values/schema.js";
import { judge } from "../../properties/judge.js";
import { InputError } from "../../support/errors.js";
import { type Dictionary, lookup } from "../../support/records.js";
import { targetFlags } from "../flags.js";
import type { OpenOptions, TargetOptions } from "../options.js";
import type { Procedure } from "../run-cases.js";
import { runCases } from "../run-cases.js";
import { syntheticTarget } from "../synthetic/target.js";
import type { Target } from "../target.js";
import { USUAL_BATCH_SIZE } from "../target.js";
import { prepareForProvider } from "./prepare.js";

/** A remote system takes seconds for each object, and has quotas. */
const REMOTE_BATCH_SIZE = 20;

export const PROVIDER_FEATURES: readonly Feature[] = [
  "ignore",
  "unknowns",
  "third-step",
  "create-before-destroy",
  "changing-ignores",
  "replace-option",
  "path-spellings",
  "sensitive-values",
  "untyped-unknowns",
  "refined-unknowns",
  "null-elements",
  "dynamic-blocks",
  "write-only",
  "odd-strings",
];

/** A real provider's own resource types, with values from its hints. */
export async function providerTarget(pool: WorkspacePool, provider: Provider, options: OpenOptions): Promise<Target> {
  requireConsent(provider, options);
  const { release } = pool.engine;
  if (!isAtLeast(release, "1.4.0")) {
    throw new InputError(`${releaseName(release)} is too old for a real provider's scenarios, which need 1.4 or later`);
  }
  const offered = await pool.use((workspace) => schemasOf(provider, workspace, options.signal));
  const hints = await loadHints(options.hints, { provider: provider.product, ...offered });
  const { schemas } = hints;
  const types = typesToFuzz(provider, schemas, hints, options.resources);
  const engine = syntheticTarget(pool);
  const configured = { provider, hints };
  const procedure: Procedure = {
    prepare: (scenario) => prepareForProvider(scenario, configured),
    judge: (trace) => judge(trace),
    hasSecrets: true,
  };
  return {
    provider,
    flags: targetFlags(options, [provider]),
    features: PROVIDER_FEATURES,
    resourceTypes: { all: types, of: (scenario) => schemaOf(scenario, FUZZED).real ?? "" },
    batchSize: () => (isOffline(provider.product) ? USUAL_BATCH_SIZE : REMOTE_BATCH_SIZE),
    generate: (seed, number, features) =>
      caseOf(providerScenarios(features, { provider: provider.product, schemas, types, hints }), seed, number),
    objection: (scenario) =>
      scenario.provider === provider.product ? strayFromHints(scenario, hints) : engine.objection(scenario),
    judge: (scenarios, judging) =>
      scenarios.some((scenario) => scenario.provider)
        ? pool.use((workspace) => runCases(workspace, scenarios, procedure, judging), judging)
        : engine.judge(scenarios, judging),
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
