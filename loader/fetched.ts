import { existsSync, readdirSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import semver from "semver";
import { PLATFORM } from "../engine/install/archive.js";
import type { Provider } from "../engine/install/providers.js";
import { nameOf } from "../engine/install/providers.js";
import { blocksIn, labelIn, settingOf } from "../hcl/tree/block.js";
import { stringIn } from "../hcl/tree/expr.js";
import { parseFile } from "../hcl/tree/parse.js";
import { readText } from "../support/text-file.js";
import { FOLDER_FILE } from "./copy.js";

// What the user's own `init` has left in a root module.

export function dataFolderOf(root: string): string {
  return resolve(root, process.env.TF_DATA_DIR || ".terraform");
}

/** The build of a provider that the lock file names, or without one the newest. */
export function fetchedProvider(root: string, source: string): Provider | undefined {
  const folder = join(dataFolderOf(root), "providers");
  const builds = namesIn(folder).flatMap((host) =>
    namesIn(join(folder, host, source)).flatMap((version) => {
      const directory = join(folder, host, source, version, PLATFORM);
      const file = namesIn(directory).find((name) => name.startsWith("terraform-provider-"));
      return file && semver.valid(version) ? [{ version, path: join(directory, file) }] : [];
    }),
  );
  const locked = lockedVersion(root, source);
  const [build] = builds
    .filter(({ version }) => version === (locked ?? version))
    .sort((a, b) => semver.rcompare(a.version, b.version));
  return build && { product: source, name: nameOf(source), ...build, spec: `${source}=${build.path}` };
}

function lockedVersion(root: string, source: string): string | undefined {
  const path = join(root, ".terraform.lock.hcl");
  const locks = existsSync(path) ? blocksIn(parseFile({ path, text: readText(path, FOLDER_FILE) }), "provider") : [];
  return stringIn(
    settingOf(
      locks.find((lock) => labelIn(lock).endsWith(`/${source}`)),
      "version",
    ),
  );
}

function namesIn(folder: string): string[] {
  return statSync(folder, { throwIfNoEntry: false })?.isDirectory() ? readdirSync(folder) : [];
}
