import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import type { PreparedCase, PreparedStep } from "../engine/batch/prepared-case.js";
import { isOffline, type Provider } from "../engine/install/providers.js";
import { BUILT_IN_SCHEMAS, schemasOf } from "../engine/process/provider-schemas.js";
import type { Workspace } from "../engine/process/workspace.js";
import type { Resource } from "../hcl/read/module.js";
import { filesOfTree } from "../hcl/read/module.js";
import type { Block } from "../hcl/tree/block.js";
import { SCHEMA_FILE, STANDARD_SCHEMAS } from "../model/scenario/example.js";
import type { Schema } from "../model/values/schema.js";
import { readSchemas } from "../provider/schema-json.js";
import { InputError } from "../support/errors.js";
import { type Dictionary, lookup, mapValues, uniqueBy } from "../support/records.js";
import { readText } from "../support/text-file.js";
import { FOLDER_FILE } from "./copy.js";
import { FolderProviders } from "./providers.js";
import { simulate } from "./simulate.js";
import { type FolderStep, readStep, type StepOptions } from "./step.js";
import { refuseStrayStepFiles, withStepFiles } from "./step-file.js";
import { stepDirectories } from "./step-folders.js";
import { ownVarFiles, readVarFiles, secretsIn } from "./var-files.js";

export interface Folder {
  /** To be run alone: its names take no prefix. */
  readonly prepared: PreparedCase;
  /** The root module's lines at each step. */
  readonly hcl: readonly (readonly string[])[];
  /** Of its resources, without instance keys. */
  readonly addresses: readonly string[];
  /** The first step's variables, but for those that the user sets, and those that decide where a run acts. */
  readonly variables: readonly Block[];
  /** Why each of the others keeps its value, by name. */
  readonly fixed: Dictionary<string>;
  /** The variables that a file or the environment sets. */
  readonly preset: readonly string[];
  readonly first: FolderStep;
  /** Real or simulated. */
  readonly providers: readonly Provider[];
}

export interface FolderOptions extends StepOptions {
  readonly providers?: readonly Provider[];
  /** One more folder in which `init` may have run. */
  readonly modules?: string;
  readonly varFiles?: readonly string[];
  readonly allowReal?: boolean;
  readonly signal?: AbortSignal;
}

/** Reads `step1/`, `step2/`, … or one plain module, as the workspace's engine would. */
export async function prepareFolder(dir: string, workspace: Workspace, options: FolderOptions): Promise<Folder> {
  try {
    return await readFolder(dir, workspace, options);
  } catch (error) {
    throw error instanceof Error && "syscall" in error ? new InputError(`can't read ${dir}: ${error.message}`) : error;
  }
}

/** The step with one more file of values, which the engine reads after the module's own, in the order of `name`. */
export function withVariables(step: PreparedStep, name: string, text: string): PreparedStep {
  const path = join(step.directory ?? "", `~planfuzz-${name}`);
  return { ...step, files: (prefix) => ({ ...step.files(prefix), [path]: text }) };
}

async function readFolder(dir: string, workspace: Workspace, options: FolderOptions): Promise<Folder> {
  if (options.simulate && options.allowReal)
    throw new InputError("--simulate touches nothing real, and does not go with --allow-real");
  const directories = stepDirectories(dir);
  const finder = new FolderProviders(options.providers ?? [], [
    ...directories,
    ...(options.modules ? [options.modules] : []),
  ]);

  // Providers keep files in the working directory, so all the steps take turns in one, beside their own folders.
  const shared = directories.length > 1 ? join(realpathSync(dir), "planfuzz-step") : undefined;
  const read = directories.map((directory) => readStep(directory, workspace.engine.release, finder, options, shared));
  finder.requireAll();
  const stepFolders = directories.filter((directory) => directory !== dir);
  refuseStrayStepFiles([dir, ...read.flatMap(({ folders }) => folders)], stepFolders);
  const effects = options.simulate ? [] : effectsOf(read, finder.used);
  if (effects.length > 0 && !options.allowReal) {
    throw new InputError(
      `this would act outside the scratch folder: ${effects.join("; ")}. ${options.module ? "Its variables would get random values. " : ""}Pass --allow-real to let it, or --simulate to run it on simulated providers`,
    );
  }

  const declared = read.flatMap(({ variables }) => variables.map(({ labels }) => labels[0] ?? ""));
  const varFiles = readVarFiles(options.varFiles ?? [], options.role ? undefined : declared);
  const planned = withStepFiles(
    read.map(({ step }) => step),
    stepFolders,
    workspace.engine.release,
  );
  const steps = planned.map((step) =>
    varFiles.reduce((sofar, { name, text }) => withVariables(sofar, name, text), step),
  );
  const first = read[0] as FolderStep;
  const passed = Object.keys(workspace.settings.env ?? {}).flatMap((name) => /^TF_VAR_(.+)/.exec(name)?.[1] ?? []);
  const fixed: Dictionary<string> = Object.fromEntries([
    ...Object.entries(first.steering),
    ...passed.map((name) => [name, "is set by --pass-env"]),
    ...varFiles.flatMap(({ values }) => Object.keys(values).map((name) => [name, "is set by --var-file"])),
  ]);

  const used = [...finder.used.keys()];
  const resources = read.flatMap((step) => step.resources);
  const types = resources.map(({ type }) => type);
  const simulated =
    options.simulate && used.length > 0
      ? await simulate(
          dir,
          used,
          types,
          read.flatMap(({ tree }) => filesOfTree(tree)),
          workspace,
          options.signal,
        )
      : undefined;
  const providers = simulated ? [] : used;
  let schemas = {
    ...simulated?.schemas,
    ...syntheticSchemas(join(dir, SCHEMA_FILE), resources),
    ...BUILT_IN_SCHEMAS,
  };
  for (const provider of providers)
    schemas = { ...(await schemasOf(provider, workspace, options.signal)).schemas, ...schemas };
  const own = read.map(({ step }) => ownVarFiles(step));
  const configuration = read.flatMap(({ step }) =>
    Object.values(step.files("")).filter((one) => typeof one === "string"),
  );
  const secrets = secretsIn([...own.flat(), ...varFiles], configuration.join("\n"));
  const reach = effects.length > 0 ? "world" : providers.length > 0 ? "scratch" : undefined;
  return {
    prepared: { schemas, steps, isHandWritten: true, providers, simulated, reach, secrets },
    addresses: read.flatMap(({ addresses }) => addresses),
    hcl: read.map(({ hcl }) => hcl),
    variables: first.variables.filter(({ labels: [name = ""] }) => !lookup(fixed, name)),
    fixed,
    preset: [...passed, ...[...varFiles, ...(own[0] ?? [])].flatMap(({ values }) => Object.keys(values))],
    first,
    providers: used,
  };
}

function effectsOf(steps: readonly FolderStep[], providers: ReadonlyMap<Provider, string>): string[] {
  const remote = [...providers].filter(([{ product }]) => !isOffline(product));
  return uniqueBy([
    ...remote.map(
      ([{ product }, user]) =>
        `${user} needs ${product}, which is not known to be offline and would create, change and destroy real objects`,
    ),
    ...steps.flatMap(({ effects, imports }) => (remote.length > 0 ? [...effects, ...imports] : effects)),
  ]);
}

/** A module that doesn't use the synthetic provider may have a `schema.json` for its own purposes. */
function syntheticSchemas(path: string, resources: readonly Resource[]): Dictionary<Schema> {
  const synthetic = resources.filter(({ type }) => /^(data\.)?planfuzz5?_/.test(type));
  if (synthetic.length === 0) return {};
  const schemas = existsSync(path) ? readSchemas(path, readText(path, FOLDER_FILE)) : undefined;
  const standard = mapValues(STANDARD_SCHEMAS, (schema, key) =>
    synthetic.some(({ type }) => type === key) ? schema : undefined,
  );
  const missing = synthetic.find(({ type }) => !lookup({ ...standard, ...schemas }, type));
  if (!missing) return { ...standard, ...schemas };
  const problem = schemas ? "does not have it" : "does not exist";
  throw new InputError(
    `${missing.block.file.path}: ${missing.address} needs a schema for ${missing.type}, and ${path} ${problem}`,
  );
}
