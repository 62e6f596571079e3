import { locateEngines } from "../engine/locate.js";
import { schemasOf } from "../engine/provider-schemas.js";
import { locateProviders, type Provider } from "../engine/providers.js";
import type { Dictionary } from "../model/records.js";
import type { Schema } from "../model/schema.js";
import { Lanes } from "./lanes.js";

/** A provider's address and types. It is never configured, so this needs no consent. */
export async function readProvider(
  spec: string,
  engines?: readonly string[],
): Promise<{ source: string; schemas: Dictionary<Schema> }> {
  const [provider] = (await locateProviders([spec])) as [Provider];
  const [engine] = await locateEngines(engines);
  if (!engine) throw new Error("no engine was located");
  const { schemas } = await Lanes.with(engine, {}, (lanes) => lanes.use((workspace) => schemasOf(provider, workspace)));
  return { source: provider.product, schemas };
}
