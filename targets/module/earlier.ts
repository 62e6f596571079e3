import { existsSync, mkdirSync, statSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { execa } from "execa";
import { Scratch } from "../../engine/process/scratch.js";
import { dataFolderOf } from "../../loader/fetched.js";
import { commitOf, git } from "./git.js";

/**
 * Calls `read` with the folder of a module's earlier version. `from` is such a folder, or a ref of the module's
 * repository. Gives nothing if the module was not there yet.
 */
export async function withEarlierVersion<T>(
  dir: string,
  from: string,
  read: (dir: string) => Promise<T>,
): Promise<T | undefined> {
  if (statSync(from, { throwIfNoEntry: false })?.isDirectory()) return read(from);
  const commit = await commitOf(dir, from);
  const [top, prefix] = [await git(dir, "rev-parse", "--show-toplevel"), await git(dir, "rev-parse", "--show-prefix")];
  const scratch = new Scratch();
  try {
    // An index of our own leaves the user's repository as it is.
    const env = { GIT_INDEX_FILE: join(scratch.path, "index") };
    const tree = join(scratch.path, "earlier");
    mkdirSync(tree);
    await execa("git", ["read-tree", commit], { cwd: top, env });
    await execa("git", ["checkout-index", "--all", `--prefix=${tree}/`], { cwd: top, env });
    const earlier = join(tree, prefix);
    if (!existsSync(earlier)) return undefined;
    const [fetched, link] = [dataFolderOf(dir), dataFolderOf(earlier)];
    if (existsSync(fetched) && !existsSync(link) && link.startsWith(scratch.path)) {
      mkdirSync(dirname(link), { recursive: true });
      symlinkSync(fetched, link);
    }
    return await read(earlier);
  } finally {
    scratch.remove();
  }
}
