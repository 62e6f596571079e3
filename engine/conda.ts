import { execa } from "execa";
import which from "which";
import { EnvironmentError } from "../model/errors.js";

const INSTALLERS = ["micromamba", "mamba", "conda"];
const INSTALL_TIMEOUT_MS = 15 * 60_000;

/** How the installers say that a channel has no such version. */
const NO_SUCH_VERSION = /does not exist \(perhaps|nothing provides requested|PackagesNotFound/;

export const NO_INSTALLER =
  "none of micromamba, mamba and conda is on PATH. Install one (`brew install micromamba`, or " +
  "https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html)";

export interface CondaPackage {
  readonly name: string;
  readonly version: string;
  /** What the user asked for, as `tofu@1.11.5`. */
  readonly title: string;
  /** The flag that takes the path of another build. */
  readonly flag: string;
}

export async function findInstaller(): Promise<string | undefined> {
  for (const name of INSTALLERS) {
    const path = await which(name, { nothrow: true });
    if (path) return path;
  }
  return undefined;
}

/** Installs one package from conda-forge under `prefix`. */
export async function createEnvironment(installer: string, wanted: CondaPackage, prefix: string): Promise<void> {
  const { name, version, title, flag } = wanted;
  const { failed, timedOut, all } = await execa(
    installer,
    ["create", "-y", "-p", prefix, "--override-channels", "-c", "conda-forge", `${name}==${version}`],
    { reject: false, all: true, stdin: "ignore", timeout: INSTALL_TIMEOUT_MS },
  );
  if (!failed) return;
  if (NO_SUCH_VERSION.test(all)) {
    throw new EnvironmentError(
      `conda-forge has no ${name} ${version} for this platform. \`${installer} search -c conda-forge ${name}\` ` +
        `shows what it has; for any other build, pass ${flag} PATH`,
    );
  }
  const cause = timedOut ? "it timed out" : all.trim().split("\n").slice(-3).join(" ").replace(/\s+/g, " ");
  throw new EnvironmentError(`${installer} could not install ${title}: ${cause || "it gave no reason"}`);
}
