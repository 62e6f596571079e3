import { randomBytes } from "node:crypto";
import type { PreparedCase } from "../../engine/batch/prepared-case.js";
import { isOffline, type Provider } from "../../engine/install/providers.js";
import { BUILT_IN_SCHEMAS } from "../../engine/process/provider-schemas.js";
import { writeProviderSettings } from "../../hcl/write/provider.js";
import type { Hints } from "../../hints/load.js";
import type { Scenario, Step } from "../../model/scenario/scenario.js";
import { lookup } from "../../support/records.js";
import { prepareScenario } from "../prepare-scenario.js";
import { declaredBy } from "./declared.js";

/** A real provider as it is set up for a run. */
export interface Configured {
  readonly provider: Provider;
  readonly hints: Hints;
}

export function prepareForProvider(scenario: Scenario, { provider, hints }: Configured): PreparedCase {
  const { schemas, providerConfig: config } = hints;
  const used = Object.values(scenario.schemas).flatMap(({ real = "" }) => {
    const schema = lookup(schemas, real);
    return schema ? [[real, schema] as const] : [];
  });
  const settings = { "provider.tf.json": writeProviderSettings(scenario, provider.product, config) };
  const suffix = `pf${randomBytes(4).toString("hex")}`;
  const steps = prepareScenario(scenario, suffix).steps.map((step, index) => ({
    ...step,
    declared: { ...step.declared, ...declaredBy(scenario, scenario.steps[index] as Step, hints) },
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
