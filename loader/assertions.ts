import { basename } from "node:path";
import { referencesOf, sourcesOf } from "../hcl/read/references.js";
import { writeArguments } from "../hcl/syntax.js";
import type { Block, Piece } from "../hcl/tree/block.js";
import { blocksIn, itemsIn, labelIn, settingOf } from "../hcl/tree/block.js";
import { edited } from "../hcl/tree/edit.js";
import { enclosed } from "../hcl/tree/expr.js";
import { parseFile } from "../hcl/tree/parse.js";
import { textOfLines } from "../hcl/write/step.js";
import { InputError } from "../support/errors.js";
import { readText } from "../support/text-file.js";
import { FOLDER_FILE } from "./copy.js";
import { filesIn } from "./test-files.js";

/** A file of `check` blocks that only planfuzz reads. They may say `output.NAME`, as a test's assertions do. */
export const ASSERTIONS_FILE = /\.planfuzz\.hcl$/;
/** With an output's name, the local value that stands for it. */
export const OUTPUT_LOCAL = "planfuzz_output_";
export const OUTPUTS_FILE = "planfuzz.outputs.tf";

/** The assertions beside a module as more files of that module, by name. Their lines keep their numbers. */
export function assertionFiles(dir: string, outputs: readonly Block[]): Map<string, string> {
  const files = new Map<string, string>();
  const locals = new Map<string, string>();
  for (const path of filesIn(dir, ASSERTIONS_FILE, 0)) {
    const file = parseFile({ path, text: readText(path, FOLDER_FILE) });
    const stranger = itemsIn(file).find(({ name }) => name !== "check");
    if (stranger) throw new InputError(`${path} may hold only check blocks, and has "${stranger.name}"`);
    if (blocksIn(file.blocks, "data").length > 0) throw new InputError(`${path}: a check here may not read data`);
    const replacements = referencesOf(file).flatMap(({ names: [root, name], expr: { start } }) => {
      if (root !== "output") return [];
      const value = settingOf(
        outputs.find((output) => labelIn(output) === name),
        "value",
      );
      if (!value) throw new InputError(`${path}: the module has no output "${name}"`);
      locals.set(OUTPUT_LOCAL + name, enclosed(value));
      return { start, end: start + "output.".length, text: `local.${OUTPUT_LOCAL}` };
    });
    files.set(`${basename(path)}.tf`, edited(file.file, replacements));
  }
  if (locals.size > 0) files.set(OUTPUTS_FILE, `locals {\n${textOfLines(writeArguments([...locals]))}}\n`);
  return files;
}

/** The addresses that a part of the copy refers to. An assertion's local values stand for outputs. */
export function sourcesAt(part: Piece, prefix: string): string[] {
  return sourcesOf(part, prefix).map((address) => address.replace(`local.${OUTPUT_LOCAL}`, "output."));
}
