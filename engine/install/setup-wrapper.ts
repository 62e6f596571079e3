import { readFile, realpath } from "node:fs/promises";
import { basename, dirname, resolve } from "node:path";
import which from "which";

/**
 * The binary behind the wrapper that the actions setup-terraform and setup-opentofu put on PATH, or else `path` itself.
 * Such a wrapper changes exit codes, prints the runner's commands among the engine's output, and passes on no signal.
 * It is a Node script called `tofu`, say, that runs `tofu-bin` in the folder that `TOFU_CLI_PATH` names: its own.
 */
export async function withoutSetupWrapper(path: string): Promise<string> {
  const wrapper = await realpath(path);
  const product = basename(wrapper);
  const variable = `${product.toUpperCase()}_CLI_PATH`;
  for (const folder of [process.env[variable], dirname(wrapper)]) {
    const binary = folder && (await which(resolve(folder, `${product}-bin`), { nothrow: true }));
    if (!binary) continue;
    const text = await readFile(wrapper, "latin1");
    return /^#!.*\bnode\b/.test(text) && text.includes(variable) ? binary : path;
  }
  return path;
}
