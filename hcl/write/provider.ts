import type { Scenario } from "../../model/scenario/scenario.js";
import type { Dictionary } from "../../support/records.js";

/** A `.tf.json` file that requires and configures a scenario's real provider. */
export function writeProviderSettings({ schemas }: Scenario, source: string, config: Dictionary<unknown>): string {
  // The engine takes a resource's provider from the first word of its type, which need not be the provider's name.
  const [name = ""] = Object.values(schemas)[0]?.real?.split("_") ?? [];
  const settings = { terraform: { required_providers: { [name]: { source } } }, provider: { [name]: config } };
  return JSON.stringify(settings, null, 2).replace(/([$%])\{/g, "$1$1{");
}
