import type { ResourceScenario } from "../../model/scenario/scenario.js";
import type { Purpose } from "../../model/trace/sequel.js";
import type { Dictionary } from "../../support/records.js";
import { writeArguments, writeBlock } from "../syntax.js";

/** A `.tf.json` file that requires and configures a scenario's real provider. */
export function writeProviderSettings(
  { schemas }: ResourceScenario,
  source: string,
  config: Dictionary<unknown>,
): string {
  // The engine takes a resource's provider from the first word of its type, which need not be the provider's name.
  const [name = ""] = Object.values(schemas)[0]?.real?.split("_") ?? [];
  const settings = { terraform: { required_providers: { [name]: { source } } }, provider: { [name]: config } };
  return JSON.stringify(settings, null, 2).replace(/([$%])\{/g, "$1$1{");
}

/** The `data` block beside the resource at `address`. */
export function writeLookup(
  address: string,
  lookup: NonNullable<Purpose["lookup"]>,
  more: readonly string[] = [],
): string[] {
  const [type, name] = address.split(".");
  const settings = writeArguments(lookup.map(([argument, attribute]) => [argument, `${address}.${attribute}`]));
  return writeBlock(`data "${type}" "${name}"`, [...settings, ...more]);
}
