import { existsSync } from "node:fs";
import { copyFile, mkdir, mkdtemp, rename, rm } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import envPaths from "env-paths";
import { EnvironmentError, InputError, messageOf } from "../model/errors.js";

/**
 * The absolute path of an executable in the user's cache. If it is not there yet, `fetch` puts it somewhere in a
 * scratch folder and says where. `name` is for messages.
 */
export async function ensureCached(
  name: string,
  place: string,
  fetch: (scratch: string) => Promise<string>,
): Promise<string> {
  const cache = resolve(process.env.PLANFUZZ_CACHE_DIR || envPaths("planfuzz", { suffix: "" }).cache);
  const binary = join(cache, place);
  if (existsSync(binary)) return binary;

  const folder = dirname(binary);
  let scratch: string | undefined;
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
    if (scratch) await rm(scratch, { recursive: true, force: true });
  }
}
