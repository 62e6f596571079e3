import { join } from "node:path";
import { execa } from "execa";
import { PACKAGE_ROOT } from "../../support/package.js";

export interface Outcome {
  readonly exitCode?: number;
  readonly stdout: string;
  readonly stderr: string;
}

export const BIN: string = join(PACKAGE_ROOT, "dist", "cli", "main.js");

/** Runs the built command as a user would. */
export async function planfuzz(cwd: string, ...args: string[]): Promise<Outcome> {
  const { exitCode, stdout, stderr } = await execa(process.execPath, [BIN, ...args], { cwd, reject: false });
  return { exitCode, stdout, stderr };
}
