import { cpSync, mkdtempSync, statSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { EnvironmentError, messageOf } from "../support/errors.js";
import { PACKAGE_ROOT, VERSION } from "../support/package.js";

export const PACKAGE_FILE: string = `planfuzz-${VERSION}.tgz`;

/** Run in the exported folder, where the script then finds planfuzz. */
export const INSTALL: string = `npm install --prefix . ./${PACKAGE_FILE}`;

/** Writes this very planfuzz as a package for npm. It has no corpus, since a checkout's may hold private findings. */
export async function writePackage(dir: string, scratch: string): Promise<void> {
  const staging = mkdtempSync(join(scratch, "package-"));
  const filter = (path: string): boolean =>
    statSync(path).isDirectory() ? !/dist[\\/](bench|examples|scripts)$/.test(path) : !path.endsWith(".d.ts");
  try {
    for (const name of ["package.json", "LICENSE", "dist", join("hints", "shipped")]) {
      cpSync(join(PACKAGE_ROOT, name), join(staging, "package", name), { recursive: true, filter });
    }
    await execa("tar", ["--numeric-owner", "-czf", join(dir, PACKAGE_FILE), "-C", staging, "package"]);
  } catch (error) {
    throw new EnvironmentError(`can't put planfuzz into the folder, which takes tar: ${messageOf(error)}`);
  }
}
