import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { cacheFolder } from "../../engine/install/cache.js";
import type { Provider } from "../../engine/install/providers.js";
import { BUILT_IN_SCHEMAS, schemasOf } from "../../engine/process/provider-schemas.js";
import type { Workspace } from "../../engine/process/workspace.js";
import { type Block, type Body, blocksIn, isBody, stringsIn, unwrapped } from "../../hcl/read/blocks.js";
import type { Schema } from "../../model/values/schema.js";
import { childType, isComputed, kindOf, type Type } from "../../model/values/type.js";
import { type GivenValues, SimulatedProviders } from "../../provider/simulated/providers.js";
import { servedSchema } from "../../provider/simulated/served-schema.js";
import { valueFromStored } from "../../provider/stored.js";
import { InputError } from "../../support/errors.js";
import { VERSION } from "../../support/package.js";
import { type Dictionary, lookup, mapValues } from "../../support/records.js";
import { readEach, testFilesOf } from "./test-files.js";

/** Stand-ins for the providers, with only the types that are used: an engine takes seconds to load all of a cloud's. */
export async function simulate(
  dir: string,
  providers: readonly Provider[],
  types: readonly string[],
  workspace: Workspace,
  signal?: AbortSignal,
): Promise<SimulatedProviders> {
  let all: Dictionary<Schema> = {};
  for (const provider of providers) all = { ...(await cachedSchemas(provider, workspace, signal)), ...all };
  const isUsed = (type: string): boolean => types.includes(type) && !lookup(BUILT_IN_SCHEMAS, type);
  const schemas = mapValues(all, (schema, type) => (isUsed(type) ? servedSchema(type, schema) : undefined));
  // `run --module` warns of a test file that can't be read, when it looks for inputs.
  const mocks = (await readEach(testFilesOf(dir), () => {})).flatMap(mocksIn);
  const sources = providers.map(({ product }) => product);
  return withValues(new SimulatedProviders(sources, schemas, {}), mocks);
}

/** The same with more values for computed attributes, as JSON. What is no literal of the right type is left out. */
export function withValues(
  { sources, schemas, given }: SimulatedProviders,
  values: readonly (readonly [type: string, attributes: Body])[],
): SimulatedProviders {
  const more: GivenValues = mapValues(schemas, ({ type }, key) => {
    const written = Object.assign({}, ...values.filter(([other]) => other === key).map(([, body]) => body)) as Body;
    const fitting = mapValues(type.fields, (field, name) => {
      const json = lookup(written, name);
      const isLiteral = !stringsIn(json).some((text) => text.includes("${"));
      // One id for all the objects of a type would make them one in any set.
      const isShared = !key.startsWith("data.") && name === "id";
      const isUsable = json !== undefined && isComputed(field) && isLiteral && !isShared && fits(field.type, json);
      return isUsable ? valueFromStored(field.type, json) : undefined;
    });
    return { ...lookup(given, key), ...fitting };
  });
  return new SimulatedProviders(sources, schemas, more);
}

/** Refuses what only a real provider can do. */
export function refuseUnsimulated(files: readonly Block[]): void {
  for (const file of files) {
    const [block] = [
      ...blocksIn(file, "ephemeral", 2),
      ...blocksIn(file, "action", 2),
      ...blocksIn(file, "data", 2).filter(({ labels }) => labels[0] === "terraform_remote_state"),
    ];
    const call = stringsIn(file.body).flatMap((text) => /\bprovider::(?!terraform:)[\w-]+::\w+(?=\()/.exec(text) ?? []);
    const what = block?.labels.join(".") ?? call[0];
    if (what) throw new InputError(`${file.path}: ${what} can't be simulated: only resources and data sources can`);
  }
}

export function fits(type: Type, json: unknown): boolean {
  if (json === null) return true;
  if (typeof type === "string") return typeof json === (type === "bool" ? "boolean" : type);
  const isRightKind = ["map", "object"].includes(kindOf(type)) ? isBody(json) : Array.isArray(json);
  return isRightKind && Object.entries(json as object).every(([key, child]) => fits(childType(type, key), child));
}

/** An override stands for every object of its target's type. */
function mocksIn(file: Block): [string, Body][] {
  return [file, ...blocksIn(file, "mock_provider", 1)].flatMap((owner) =>
    ["resource", "data"].flatMap((mode) => {
      const entry = (type: unknown, values: unknown): [string, Body][] =>
        isBody(values) ? [[`${mode === "data" ? "data." : ""}${type}`, values]] : [];
      return [
        ...blocksIn(owner, `mock_${mode}`, 1).flatMap(({ labels, body }) => entry(labels[0], body.defaults)),
        ...blocksIn(owner, `override_${mode}`, 0).flatMap(({ body }) =>
          entry(unwrapped(String(body.target)).split(".").at(-2), body.values),
        ),
      ];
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
    writeFileSync(`${file}.${process.pid}`, JSON.stringify(schemas));
    renameSync(`${file}.${process.pid}`, file);
  } catch {
    // A cache that is read-only costs only time.
  }
  return schemas;
}
