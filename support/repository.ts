import { existsSync } from "node:fs";
import { dirname, join } from "node:path";

/** The top of the Git checkout that a folder is in. */
export function repositoryOf(dir: string): string | undefined {
  if (existsSync(join(dir, ".git"))) return dir;
  return dirname(dir) === dir ? undefined : repositoryOf(dirname(dir));
}
