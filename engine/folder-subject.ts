import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Resource } from "../hcl/read-module.js";
import { BUILT_IN_SCHEMA, BUILT_IN_TYPE } from "../model/built-in.js";
import { InputError } from "../model/errors.js";
import { type Dictionary, lookup } from "../model/records.js";
import type { Schema } from "../model/schema.js";
import { readSchemas } from "../provider/schema-json.js";
import { configNames, readText } from "./folder-copy.js";
import { readStep } from "./folder-step.js";
import type { Subject } from "./subject.js";
import type { Workspace } from "./workspace.js";

export interface Folder {
  /** To be run alone: its names take no prefix. */
  readonly subject: Subject;
  /** The root module's lines at each step. */
  readonly hcl: readonly (readonly string[])[];
}

const BUILT_IN: Dictionary<Schema> = { [BUILT_IN_TYPE]: BUILT_IN_SCHEMA };

/** Reads `step1/`, `step2/`, … or one plain module, as the workspace's engine would. Provisioners need `allowReal`. */
export async function folderSubject(
  dir: string,
  workspace: Workspace,
  options: { readonly allowReal?: boolean },
): Promise<Folder> {
  try {
    const steps = [];
    for (const directory of stepDirectories(dir)) {
      steps.push(await readStep(directory, workspace.engine.release, options.allowReal ?? false));
    }
    const resources = steps.flatMap((step) => step.resources);
    const schemas = { ...syntheticSchemas(join(dir, "schema.json"), resources), ...BUILT_IN };
    return { subject: { schemas, steps: steps.map(({ step }) => step) }, hcl: steps.map(({ hcl }) => hcl) };
  } catch (error) {
    throw error instanceof Error && "syscall" in error ? new InputError(`can't read ${dir}: ${error.message}`) : error;
  }
}

function stepDirectories(dir: string): string[] {
  if (!statSync(dir, { throwIfNoEntry: false })?.isDirectory()) {
    throw new InputError(`${dir} is not a directory. Give a module, or a folder that holds step1/, step2/, …`);
  }
  const numberOf = (name: string): number => Number(name.slice("step".length));
  const names = readdirSync(dir)
    .filter((name) => /^step\d+$/.test(name) && statSync(join(dir, name)).isDirectory())
    .sort((a, b) => numberOf(a) - numberOf(b));
  if (names.length === 0) return [dir];
  const [stray] = configNames(dir);
  if (stray)
    throw new InputError(`${dir} has both ${names[0]}/ and ${stray}. Move ${stray} into the steps that need it`);
  const at = names.findIndex((name, index) => numberOf(name) !== index + 1);
  if (at >= 0)
    throw new InputError(`${dir} has ${names[at]}/ where step${at + 1}/ should come. Number the steps 1, 2, …`);
  return names.map((name) => join(dir, name));
}

/** A module that doesn't use the synthetic provider may have a `schema.json` for its own purposes. */
function syntheticSchemas(path: string, resources: readonly Resource[]): Dictionary<Schema> {
  const synthetic = resources.filter(({ type }) => !lookup(BUILT_IN, type));
  if (synthetic.length === 0) return {};
  const schemas = existsSync(path) ? readSchemas(path, readText(path)) : undefined;
  const missing = synthetic.find(({ type }) => !lookup(schemas ?? {}, type));
  if (!missing) return schemas ?? {};
  const problem = schemas ? "does not have it" : "does not exist";
  throw new InputError(
    `${missing.path}: ${missing.address} needs a schema for ${missing.type}, and ${path} ${problem}`,
  );
}
