import { randomBytes } from "node:crypto";
import { writeProviderSettings } from "../hcl/write-provider.js";
import { type Dictionary, lookup } from "../model/records.js";
import type { Scenario } from "../model/scenario.js";
import type { Schema } from "../model/schema.js";
import { BUILT_IN_SCHEMAS } from "./provider-schemas.js";
import { isOffline, type Provider } from "./providers.js";
import { scenarioSubject } from "./scenario-subject.js";
import type { Subject } from "./subject.js";

/** A real provider as it is set up for a run. */
export interface Configured {
  readonly provider: Provider;
  readonly schemas: Dictionary<Schema>;
  /** The body of its `provider` block, as JSON. */
  readonly config: Dictionary<unknown>;
}

export function providerSubject(scenario: Scenario, { provider, schemas, config }: Configured): Subject {
  const used = Object.values(scenario.schemas).flatMap(({ real = "" }) => {
    const schema = lookup(schemas, real);
    return schema ? [[real, schema] as const] : [];
  });
  const settings = { "provider.tf.json": writeProviderSettings(scenario, provider.product, config) };
  const suffix = `pf${randomBytes(4).toString("hex")}`;
  const steps = scenarioSubject(scenario, suffix).steps.map((step) => ({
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
