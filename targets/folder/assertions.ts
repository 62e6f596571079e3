import { join } from "node:path";
import { type Block, blocksIn, readFile } from "../../hcl/read/blocks.js";
import { InputError } from "../../support/errors.js";
import { readText } from "../../support/text-file.js";
import { FOLDER_FILE } from "./copy.js";
import { filesIn } from "./test-files.js";

/** A file of `check` blocks that only planfuzz reads. They may say `output.NAME`, as a test's assertions do. */
export const ASSERTIONS_FILE = /\.planfuzz\.hcl$/;
/** With an output's name, the local value that stands for it. */
export const OUTPUT_LOCAL = "planfuzz_output_";

const OUTPUT = /(?<![\w.-])output\.([\p{ID_Continue}-]+)/gu;

/** The assertions beside a module as more files of that module, by name. Their lines keep their numbers. */
export async function assertionFiles(dir: string, outputs: readonly Block[]): Promise<Map<string, string>> {
  const files = new Map<string, string>();
  const locals = new Map<string, unknown>();
  for (const path of filesIn(dir, ASSERTIONS_FILE, 0)) {
    const text = readText(path, FOLDER_FILE);
    const file = await readFile({ path, text });
    const stranger = Object.keys(file.body).find((type) => type !== "check");
    if (stranger) throw new InputError(`${path} may hold only check blocks, and has "${stranger}"`);
    const checks = blocksIn(file, "check", 1);
    if (checks.some(({ body }) => "data" in body)) throw new InputError(`${path}: a check here may not read data`);
    for (const { body } of checks.flatMap((check) => blocksIn(check, "assert", 0))) {
      const code = `${body.condition} ${String(body.error_message).match(/\$\{.*\}/s) ?? ""}`;
      for (const [, name] of code.matchAll(OUTPUT)) {
        const output = outputs.find(({ labels }) => labels[0] === name);
        if (!output) throw new InputError(`${path}: the module has no output "${name}"`);
        locals.set(OUTPUT_LOCAL + name, output.body.value);
      }
    }
    const local = (whole: string, name: string): string =>
      locals.has(OUTPUT_LOCAL + name) ? `local.${OUTPUT_LOCAL}${name}` : whole;
    files.set(`${path.slice(join(dir, "a").length - 1)}.tf`, text.replace(OUTPUT, local));
  }
  if (locals.size > 0) files.set("planfuzz.outputs.tf.json", JSON.stringify({ locals: Object.fromEntries(locals) }));
  return files;
}
