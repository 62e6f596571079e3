import { isAtLeast, type Product, releaseName } from "../../model/release.js";
import { BUILT_IN_SCHEMA, BUILT_IN_TYPE } from "../../model/scenario/built-in.js";
import type { Schema } from "../../model/values/schema.js";
import { type ProviderSchema, readProviderSchema } from "../../provider/schema-json.js";
import { EnvironmentError, InputError } from "../../support/errors.js";
import { type Dictionary, mapValues } from "../../support/records.js";
import type { Engine } from "../install/locate.js";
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

const BUILT_IN: WeakMap<Engine, Schema> = new WeakMap();
const ASKED_FROM: Readonly<Record<Product, string>> = { terraform: "1.16.0", tofu: "1.12.0" };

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
  const schemas = READ.get(provider) ?? (await askProvider(provider, workspace, signal));
  READ.set(provider, schemas);
  return schemas;
}

/**
 * `terraform_data` as this engine has it. A release that is newer than those on which our own schema was checked is
 * asked for the fields that it adds, as Terraform 1.16 does `store`.
 */
export async function builtInSchemaOf(workspace: Workspace, signal?: AbortSignal): Promise<Schema> {
  const { engine } = workspace;
  if (!isAtLeast(engine.release, ASKED_FROM[engine.release.product])) return BUILT_IN_SCHEMA;
  const known = BUILT_IN.get(engine);
  if (known) return known;
  const { schemas } = await ask(BUILT_IN_TYPE, { resource: { [BUILT_IN_TYPE]: { any: {} } } }, [], workspace, signal);
  const fields = { ...schemas[BUILT_IN_TYPE]?.type.fields, ...BUILT_IN_SCHEMA.type.fields };
  const schema: Schema = { type: { kind: "object", fields } };
  BUILT_IN.set(engine, schema);
  return schema;
}

async function askProvider(provider: Provider, workspace: Workspace, signal?: AbortSignal): Promise<ProviderSchema> {
  const config = { terraform: { required_providers: { [provider.name]: { source: provider.product } } } };
  const { schemas, ...rest } = await ask(provider.spec, config, [provider], workspace, signal);
  return { ...rest, schemas: mapValues(schemas, (schema, key) => ({ ...schema, real: key.replace(/^data\./, "") })) };
}

/** The schemas of the one provider that `config` needs. `title` is for messages. */
async function ask(
  title: string,
  config: object,
  providers: readonly Provider[],
  workspace: Workspace,
  signal?: AbortSignal,
): Promise<ProviderSchema> {
  workspace.provider.serve([]);
  workspace.folder.load({ files: new Map([["main.tf.json", JSON.stringify(config)]]), providers });
  const { exitCode, stdout, stderr } = await workspace.run(["providers", "schema", "-no-color", "-json"], { signal });
  const failure = (cause: string): Error => new EnvironmentError(`can't read the schema of ${title}: ${cause}`);
  // A wrapper may hide the exit code.
  if (exitCode !== 0 || stdout === "") {
    throw failure(exitCode === undefined ? "it timed out" : stderr.trim().slice(0, 600) || "it printed nothing");
  }
  try {
    return readProviderSchema("the engine's answer", stdout);
  } catch (error) {
    throw error instanceof InputError ? failure(error.message) : error;
  }
}
