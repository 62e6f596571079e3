import { basename, dirname } from "node:path";
import type { PreparedStep } from "../../engine/batch/prepared-case.js";
import { type Body, isBody, readFile } from "../../hcl/read/blocks.js";
import { InputError } from "../../support/errors.js";
import type { Dictionary } from "../../support/records.js";
import { type FileKind, readText } from "../../support/text-file.js";
import { FOLDER_FILE, VARIABLES_FILE } from "./copy.js";

const VAR_FILE: FileKind = { ...FOLDER_FILE, noun: "--var-file", mayBePipe: true };

export interface VarFile {
  /** For its copy. The engine reads them in the order of these. */
  readonly name: string;
  readonly text: string;
  readonly values: Body;
}

/** The engine only warns of a value for no variable, and the variable that was meant would then be fuzzed. */
export async function readVarFiles(paths: readonly string[], declared?: readonly string[]): Promise<VarFile[]> {
  const files: VarFile[] = [];
  for (const [index, path] of paths.entries()) {
    const text = readText(path, VAR_FILE);
    const { body: values } = await readFile({ path, text });
    const stranger = Object.keys(values).find((name) => declared?.includes(name) === false && name !== "//");
    if (stranger) throw new InputError(`${path} sets "${stranger}", which is no variable of the module`);
    files.push({
      name: `${String(index).padStart(3, "0")}.auto.tfvars${path.endsWith(".json") ? ".json" : ""}`,
      text,
      values,
    });
  }
  return files;
}

/** The files in a step's root module that the engine reads by itself. */
export function ownVarFiles({ files, directory = "" }: PreparedStep): Promise<VarFile[]> {
  const own = Object.entries(files("")).filter(
    ([path]) => dirname(path) === directory && VARIABLES_FILE.test(basename(path)),
  );
  return Promise.all(
    own.map(async ([path, content]) => {
      const text = Buffer.from(content)
        .toString()
        .replace(/^\uFEFF/, "");
      return { name: basename(path), text, values: (await readFile({ path: basename(path), text })).body };
    }),
  );
}

/** The strings of each variable, a line each. Any may be a credential. */
export function secretsIn(files: readonly VarFile[]): Dictionary<string> {
  const strings = (json: unknown): string[] =>
    typeof json === "string" ? [json] : Array.isArray(json) || isBody(json) ? Object.values(json).flatMap(strings) : [];
  const values = files.flatMap((file) => Object.entries(file.values));
  return Object.fromEntries(values.map(([name, json]) => [`var.${name}`, strings(json).join("\n")]));
}
