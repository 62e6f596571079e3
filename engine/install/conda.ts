import { execa } from "execa";
import which from "which";
import { z } from "zod";
import { EnvironmentError } from "../../support/errors.js";

const INSTALLERS = ["micromamba", "mamba", "conda"];
const CHANNEL = ["--override-channels", "-c", "conda-forge"];
const TIMEOUT_MS = 15 * 60_000;

/** How the installers say that a channel has no such version. */
const NO_SUCH_VERSION = /does not exist \(perhaps|nothing provides requested|PackagesNotFound/;

const PACKAGES = z.array(z.object({ version: z.string() }));
/** What `search --json` prints: micromamba's form, then conda's. */
const FOUND = z.union([
  z.object({ result: z.object({ pkgs: PACKAGES }) }).transform(({ result }) => result.pkgs),
  z.record(z.string(), PACKAGES).transform((byName) => Object.values(byName).flat()),
]);

export const NO_INSTALLER =
  "none of micromamba, mamba and conda is on PATH. Install one (`brew install micromamba`, or " +
  "https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html)";

export interface CondaPackage {
  readonly name: string;
  readonly version: string;
  /** What the user asked for, as `tofu@1.11.5`. */
  readonly title: string;
}

export async function findInstaller(): Promise<string | undefined> {
  for (const name of INSTALLERS) {
    const path = await which(name, { nothrow: true });
    if (path) return path;
  }
  return undefined;
}

/** Installs one package from conda-forge under `prefix`. */
export async function createEnvironment(
  installer: string,
  { name, version, title }: CondaPackage,
  prefix: string,
  signal?: AbortSignal,
): Promise<void> {
  const args = ["create", "-y", "-p", prefix, ...CHANNEL, `${name}==${version}`];
  const { all, failure } = await ask(installer, args, signal);
  if (!failure) return;
  if (NO_SUCH_VERSION.test(all)) throw new EnvironmentError(`conda-forge has no ${name} ${version} for this platform`);
  throw new EnvironmentError(`${installer} could not install ${title}: ${failure}`);
}

/** The version of each build that conda-forge lists of a package, for this platform. */
export async function searchVersions(installer: string, name: string, signal?: AbortSignal): Promise<string[]> {
  const { stdout, failure } = await ask(installer, ["search", "--json", ...CHANNEL, name], signal);
  try {
    return FOUND.parse(JSON.parse(stdout)).map(({ version }) => version);
  } catch {
    throw new EnvironmentError(`${installer} could not list ${name}: ${failure ?? "it printed no list of packages"}`);
  }
}

async function ask(
  installer: string,
  args: readonly string[],
  cancelSignal: AbortSignal | undefined,
): Promise<{ readonly stdout: string; readonly all: string; readonly failure?: string }> {
  const { failed, timedOut, isCanceled, stdout, all } = await execa(installer, args, {
    reject: false,
    all: true,
    stdin: "ignore",
    timeout: TIMEOUT_MS,
    cancelSignal,
  });
  if (!failed) return { stdout, all };
  const lastWords = all.trim().split("\n").slice(-3).join(" ").replace(/\s+/g, " ") || "it gave no reason";
  return { stdout, all, failure: isCanceled ? "it was interrupted" : timedOut ? "it timed out" : lastWords };
}
