import { isAtLeast, releaseName } from "../../model/release.js";
import { BUILT_IN_SCHEMA, BUILT_IN_TYPE } from "../../model/scenario/built-in.js";
import type { Schema } from "../../model/values/schema.js";
import { type ProviderSchema, readProviderSchema } from "../../provider/schema-json.js";
import { EnvironmentError, InputError } from "../../support/errors.js";
import { type Dictionary, mapValues } from "../../support/records.js";
import type { Provider } from "../install/providers.js";
import type { Workspace } from "./workspace.js";

export const BUILT_IN_SCHEMAS: Dictionary<Schema> = {
  [BUILT_IN_TYPE]: BUILT_IN_SCHEMA,
  "data.terraform_remote_state": {
    dataSource: true,
    type: {
      kind: "object",
      fields: {
        backend: { type: "string", presence: "required" },
        config: { type: "dynamic" },
        defaults: { type: "dynamic" },
        workspace: { type: "string" },
        outputs: { type: "dynamic", presence: "computed" },
      },
    },
  },
};

/** Reading a large provider's schemas takes many seconds. */
const READ: WeakMap<Provider, ProviderSchema> = new WeakMap();

/** The provider is started, but not configured. */
export async function schemasOf(
  provider: Provider,
  workspace: Workspace,
  signal?: AbortSignal,
): Promise<ProviderSchema> {
  const { release } = workspace.engine;
  if (!isAtLeast(release, "1.3.0")) {
    throw new InputError(`real providers need an engine from 1.3 on, and ${releaseName(release)} is older`);
  }
  const schemas = READ.get(provider) ?? (await ask(provider, workspace, signal));
  READ.set(provider, schemas);
  return schemas;
}

async function ask(provider: Provider, workspace: Workspace, signal?: AbortSignal): Promise<ProviderSchema> {
  const requirement = { terraform: { required_providers: { [provider.name]: { source: provider.product } } } };
  workspace.folder.load({ files: new Map([["main.tf.json", JSON.stringify(requirement)]]), providers: [provider] });
  const { exitCode, stdout, stderr } = await workspace.run(["providers", "schema", "-no-color", "-json"], { signal });
  if (exitCode !== 0) {
    const cause = exitCode === undefined ? "it timed out" : stderr.trim().slice(0, 600);
    throw new EnvironmentError(`can't read the schema of ${provider.spec}: ${cause}`);
  }
  const { schemas, settings } = readProviderSchema(provider.spec, stdout);
  return { settings, schemas: mapValues(schemas, (schema, key) => ({ ...schema, real: key.replace(/^data\./, "") })) };
}
