import { basename, dirname } from "node:path";
import type { PreparedStep } from "../engine/batch/prepared-case.js";
import { settingsOf } from "../hcl/tree/block.js";
import type { Expr } from "../hcl/tree/expr.js";
import { exprsIn } from "../hcl/tree/expr.js";
import { parseFile } from "../hcl/tree/parse.js";
import { InputError } from "../support/errors.js";
import type { Dictionary } from "../support/records.js";
import { groupBy } from "../support/records.js";
import { type FileKind, readText } from "../support/text-file.js";
import { FOLDER_FILE, VARIABLES_FILE } from "./copy.js";

const VAR_FILE: FileKind = { ...FOLDER_FILE, noun: "--var-file", mayBePipe: true };

export interface VarFile {
  /** For its copy. The engine reads them in the order of these. */
  readonly name: string;
  readonly text: string;
  readonly values: Dictionary<Expr>;
}

/** The engine only warns of a value for no variable, and the variable that was meant would then be fuzzed. */
export function readVarFiles(paths: readonly string[], declared?: readonly string[]): VarFile[] {
  const files: VarFile[] = [];
  for (const [index, path] of paths.entries()) {
    const text = readText(path, VAR_FILE);
    const values = settingsOf(parseFile({ path, text }, true));
    const stranger = Object.keys(values).find((name) => declared?.includes(name) === false);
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
export function ownVarFiles({ files, directory = "" }: PreparedStep): VarFile[] {
  const own = Object.entries(files("")).filter(
    ([path]) => dirname(path) === directory && VARIABLES_FILE.test(basename(path)),
  );
  return own.map(([path, content]) => {
    const [name, text] = [basename(path), new TextDecoder().decode(Buffer.from(content))];
    return { name, text, values: settingsOf(parseFile({ path: name, text })) };
  });
}

/**
 * The texts in each variable's values, a line each. Any may be a credential. So may a key, unless the configuration
 * has it too, as it has the names of attributes.
 */
export function secretsIn(files: readonly VarFile[], configuration: string): Dictionary<string> {
  const texts = (value: Expr): string[] => {
    const keys = new Set(
      exprsIn(value).flatMap((expr) => (expr.kind === "object" ? expr.entries.map(([key]) => key) : [])),
    );
    return exprsIn(value).flatMap((expr) =>
      (expr.kind === "string" || expr.kind === "number") && !(keys.has(expr) && configuration.includes(expr.value))
        ? expr.value
        : [],
    );
  };
  const values = groupBy(
    files.flatMap((file) => Object.entries(file.values)),
    ([name]) => `var.${name}`,
  );
  return Object.fromEntries(
    [...values].map(([name, all]) => [name, all.flatMap(([, value]) => texts(value)).join("\n")]),
  );
}
