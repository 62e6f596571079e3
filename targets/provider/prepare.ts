import { randomBytes } from "node:crypto";
import type { PreparedCase } from "../../engine/batch/prepared-case.js";
import { isOffline, type Provider } from "../../engine/install/providers.js";
import { BUILT_IN_SCHEMAS } from "../../engine/process/provider-schemas.js";
import { writeProviderSettings } from "../../hcl/write/provider.js";
import type { Scenario } from "../../model/scenario/scenario.js";
import type { Schema } from "../../model/values/schema.js";
import { type Dictionary, lookup } from "../../support/records.js";
import { prepareScenario } from "../prepare-scenario.js";

/** A real provider as it is set up for a run. */
export interface Configured {
  readonly provider: Provider;
  readonly schemas: Dictionary<Schema>;
  /** The body of its `provider` block, as JSON. */
  readonly config: Dictionary<unknown>;
}

export function prepareForProvider(scenario: Scenario, { provider, schemas, config }: Configured): PreparedCase {
  const used = Object.values(scenario.schemas).flatMap(({ real = "" }) => {
    const schema = lookup(schemas, real);
    return schema ? [[real, schema] as const] : [];
  });
  const settings = { "provider.tf.json": writeProviderSettings(scenario, provider.product, config) };
  const suffix = `pf${randomBytes(4).toString("hex")}`;
  const steps = prepareScenario(scenario, suffix).steps.map((step) => ({
    ...step,
    files: (prefix: string) => ({ ...settings, ...step.files(prefix) }),
  }));
  return {
    schemas: { ...BUILT_IN_SCHEMAS, ...Object.fromEntries(used) },
    steps,
    providers: [provider],
    reach: isOffline(provider.product) ? "scratch" : "world",
    // With no resources to validate or plan, a destroy can't meet what ended the case.
    teardown: { files: () => settings },
  };
}
