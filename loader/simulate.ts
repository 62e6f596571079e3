import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import type { WorkspacePool } from "../engine/batch/workspace-pool.js";
import { cacheFolder } from "../engine/install/cache.js";
import type { Provider } from "../engine/install/providers.js";
import { BUILT_IN_SCHEMAS, schemasOf } from "../engine/process/provider-schemas.js";
import { Validator } from "../engine/process/validator.js";
import type { Workspace } from "../engine/process/workspace.js";
import { attributesIn, referencesOf } from "../hcl/read/references.js";
import { type Block, blocksIn, callsTo, settingsOf } from "../hcl/tree/block.js";
import { dataOf, entriesOf } from "../hcl/tree/expr.js";
import { unquoted } from "../hcl/tree/parse.js";
import { jsonOf } from "../model/scenario/variables.js";
import type { Schema } from "../model/values/schema.js";
import { schemaKey } from "../model/values/schema.js";
import { childType, isComputed, kindOf, type Type } from "../model/values/type.js";
import { MADE_UP } from "../provider/simulated/plausible.js";
import type { SimulationSettings } from "../provider/simulated/providers.js";
import { type GivenValues, SimulatedProviders } from "../provider/simulated/providers.js";
import { servedSchema } from "../provider/simulated/served-schema.js";
import { valueFromStored } from "../provider/stored.js";
import { InputError } from "../support/errors.js";
import { VERSION } from "../support/package.js";
import { type Dictionary, lookup, mapValues } from "../support/records.js";
import { writeWhole } from "../support/shared-folder.js";
import { readEach, testFilesOf } from "./test-files.js";

/** Stand-ins for the providers, with only the types that are used: an engine takes seconds to load all of a cloud's. */
export async function simulate(
  dir: string,
  providers: readonly Provider[],
  types: readonly string[],
  files: readonly Block[],
  workspace: Workspace,
  signal?: AbortSignal,
): Promise<SimulatedProviders> {
  let all: Dictionary<Schema> = {};
  for (const provider of providers) {
    const own = await cachedSchemas(provider, workspace, signal);
    all = { ...own, ...all };
  }
  const isUsed = (type: string): boolean => types.includes(type) && !lookup(BUILT_IN_SCHEMAS, type);
  const schemas = mapValues(all, (schema, type) => (isUsed(type) ? servedSchema(type, schema) : undefined));
  // `run --module` warns of a test file that can't be read, when it looks for inputs.
  const mocks = readEach(testFilesOf(dir), () => {}).flatMap(mocksIn);
  const sources = providers.map(({ product }) => product);
  return withValues(new SimulatedProviders(sources, schemas, {}), [...keysRead(files, schemas), ...mocks]);
}

/** The same with more values for computed attributes. What is not of the right type is left out. */
export function withValues(
  { sources, schemas, given, settings }: SimulatedProviders,
  values: readonly (readonly [type: string, attributes: Dictionary<unknown>])[],
): SimulatedProviders {
  const more: GivenValues = mapValues(schemas, ({ type }, key) => {
    const written: Dictionary<unknown> = Object.assign(
      {},
      ...values.filter(([other]) => other === key).map(([, body]) => body),
    );
    const fitting = mapValues(type.fields, (field, name) => {
      const json = lookup(written, name);

      // One id for all the objects of a type would make them one in any set.
      const isShared = !key.startsWith("data.") && name === "id";
      const isUsable = json !== undefined && isComputed(field) && !isShared && fits(field.type, json);
      return isUsable ? valueFromStored(field.type, json) : undefined;
    });
    return { ...lookup(given, key), ...fitting };
  });
  return new SimulatedProviders(sources, schemas, more, settings);
}

/** Refuses what only a real provider can do. */
export function refuseUnsimulated(files: readonly Block[]): void {
  for (const file of files) {
    const block = file.blocks.find(
      ({ type, labels }) => ["ephemeral", "action"].includes(type) || labels[0] === "terraform_remote_state",
    );
    const what = block?.labels.join(".") ?? callsTo(/^provider::(?!terraform:)/, file)[0]?.name;
    if (what)
      throw new InputError(`${file.file.path}: ${what} can't be simulated: only resources and data sources can`);
  }
}

export function fits(type: Type, json: unknown): boolean {
  if (json === null) return true;
  if (typeof type === "string") return typeof json === (type === "bool" ? "boolean" : type);
  const isRightKind = typeof json === "object" && ["map", "object"].includes(kindOf(type)) !== Array.isArray(json);
  return isRightKind && Object.entries(json as object).every(([key, child]) => fits(childType(type, key), child));
}

/** A made-up map has the keys that the module reads from it, as from the `result` of an `external` data source. */
function keysRead(files: readonly Block[], schemas: Dictionary<Schema>): [string, Dictionary<unknown>][] {
  const read = referencesOf(files).flatMap(({ names, expr }) => {
    const type = schemaKey(names[names[0] === "data" ? 1 : 0] ?? "", names[0] === "data");
    const [attribute = "", key] = attributesIn(expr).slice(names[0] === "data" ? 2 : 1);
    return key !== undefined && kindOf(childType(lookup(schemas, type)?.type ?? "dynamic", attribute)) === "map"
      ? [{ type, attribute, key }]
      : [];
  });
  return read.map(({ type, attribute }) => {
    const keys = read.filter((one) => one.type === type && one.attribute === attribute).map(({ key }) => key);
    return [type, { [attribute]: Object.fromEntries(keys.map((key) => [key, `${MADE_UP}-${key}`])) }];
  });
}

/** An override stands for every object of its target's type. */
function mocksIn(file: Block): [string, Dictionary<unknown>][] {
  return [file, ...blocksIn(file, "mock_provider")].flatMap(({ blocks }) =>
    blocks.flatMap((block): [string, Dictionary<unknown>][] => {
      const [, mode] = /^(?:mock|override)_(resource|data)$/.exec(block.type) ?? [];
      const { target, defaults, values } = settingsOf(block);
      const type = block.labels[0] ?? unquoted(target)?.text.split(".").at(-2) ?? "";
      const data = mapValues(entriesOf(defaults ?? values), (value) => dataOf(value));
      return mode ? [[schemaKey(type, mode === "data"), mapValues(data, jsonOf)]] : [];
    }),
  );
}

/** A cloud's provider takes ten seconds or more to give its schemas, so they are kept for each binary. */
async function cachedSchemas(
  provider: Provider,
  workspace: Workspace,
  signal?: AbortSignal,
): Promise<Dictionary<Schema>> {
  const { size, mtimeMs } = statSync(provider.path);
  const digest = createHash("sha256").update(JSON.stringify([VERSION, provider.path, size, mtimeMs]));
  const file = join(cacheFolder(), "schemas", `${provider.name}-${digest.digest("hex").slice(0, 16)}.json`);
  try {
    return JSON.parse(readFileSync(file, "utf8"));
  } catch {
    // A file that is missing or damaged is made anew.
  }
  const { schemas } = await schemasOf(provider, workspace, signal);
  try {
    mkdirSync(dirname(file), { recursive: true });
    writeWhole(file, JSON.stringify(schemas));
  } catch {
    // A cache that is read-only costs only time.
  }
  return schemas;
}

/** What asks the real providers to validate. They start when first asked, and end with the pool. */
export function validationBy(providers: readonly Provider[], pool: WorkspacePool): SimulationSettings["validate"] {
  const validators = new Map(
    providers.map((provider) => [provider.name, new Validator(provider, pool.settings.timeoutMs)]),
  );
  for (const validator of validators.values()) pool.onClose(() => validator.close());
  return async (type, ...rest) => {
    const [name = ""] = type.replace(/^data\./, "").split("_");
    return (validators.get(name) ?? validators.get(`${name}-beta`))?.validate(type, ...rest) ?? [];
  };
}
