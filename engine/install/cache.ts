import { existsSync, rmSync } from "node:fs";
import { copyFile, mkdir, mkdtemp, rename } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import envPaths from "env-paths";
import { EnvironmentError, InputError, messageOf } from "../../support/errors.js";

export function cacheFolder(): string {
  return resolve(process.env.PLANFUZZ_CACHE_DIR || envPaths("planfuzz", { suffix: "" }).cache);
}

/**
 * The absolute path of an executable in the user's cache. If it is not there yet, `fetch` puts it somewhere in a
 * scratch folder and says where. `name` is for messages.
 */
export async function ensureCached(
  name: string,
  place: string,
  fetch: (scratch: string) => Promise<string>,
): Promise<string> {
  const cache = cacheFolder();
  const binary = join(cache, place);
  if (existsSync(binary)) return binary;

  const folder = dirname(binary);
  let scratch: string | undefined;
  const cleanUp = (): void => {
    if (scratch) rmSync(scratch, { recursive: true, force: true });
  };
  process.once("exit", cleanUp);
  try {
    await mkdir(dirname(folder), { recursive: true });
    scratch = await mkdtemp(`${folder}.installing-`);
    // An installer may link to its own cache, which can be cleaned. The copy is then renamed into place, so that
    // another run sees either no binary or a whole one.
    await copyFile(await fetch(scratch), join(scratch, "whole"));
    await mkdir(folder, { recursive: true });
    await rename(join(scratch, "whole"), binary);
    return binary;
  } catch (error) {
    if (error instanceof EnvironmentError || error instanceof InputError) throw error;
    throw new EnvironmentError(
      `can't install ${name} into ${cache}: ${messageOf(error)}. PLANFUZZ_CACHE_DIR names another folder`,
    );
  } finally {
    process.off("exit", cleanUp);
    cleanUp();
  }
}
