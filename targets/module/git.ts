import { execa } from "execa";
import { InputError } from "../../support/errors.js";

/** What a Git command prints. */
export async function git(cwd: string, ...args: string[]): Promise<string> {
  const { failed, stdout, stderr, shortMessage } = await execa("git", args, { cwd, reject: false });
  if (failed) throw new InputError(stderr || (shortMessage ?? ""));
  return stdout;
}

export function commitOf(dir: string, ref: string): Promise<string> {
  return git(dir, "rev-parse", "--verify", "--end-of-options", `${ref}^{commit}`).catch((error: Error) => {
    throw new InputError(
      `${ref} is no folder, and no commit of the repository that ${dir} is in (${error.message}). A shallow clone may lack it`,
    );
  });
}
