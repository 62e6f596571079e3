import { readdirSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { EnvironmentError } from "../../support/errors.js";
import { fetchBinary, fetchVersions } from "./archive.js";
import { createEnvironment, findInstaller, searchVersions } from "./conda.js";
import { type EngineVendor, mirrorOf, type Vendor } from "./vendors.js";

// Releases come from a mirror alone where one is set. Otherwise they come from conda-forge where an installer is on
// PATH, and from the vendor's archives for all that it does not give.

export interface WantedRelease {
  readonly vendor: Vendor;
  readonly version: string;
  /** What the user asked for, as `tofu@1.11.5`. */
  readonly title: string;
  /** The flag that takes the path of another build. */
  readonly flag: string;
}

export interface Listing {
  /** A source may list a version that it can't serve. */
  readonly versions: readonly string[];
  /** Why a source could not be asked, in which case some versions may be missing. */
  readonly failure?: string;
}

/** Puts a release's binary somewhere in `scratch`, and says where. */
export async function fetchRelease(wanted: WantedRelease, scratch: string, signal?: AbortSignal): Promise<string> {
  const installer = await installerFor(wanted.vendor);
  const sources = [
    ...(installer ? [() => fromCondaForge(installer, wanted, scratch, signal)] : []),
    () => fromArchive(wanted, scratch, signal),
  ];
  const failures: string[] = [];
  for (const source of sources) {
    try {
      return await source();
    } catch (error) {
      failures.push(causeOf(error));
      if (signal?.aborted) break;
    }
  }
  const advice = signal?.aborted ? "" : `. For a build of your own, pass ${wanted.flag} PATH`;
  throw new EnvironmentError(`can't install ${wanted.title}: ${failures.join(", and ")}${advice}`);
}

/** The versions that any of an engine's sources lists. */
export async function listReleases(vendor: EngineVendor, signal?: AbortSignal): Promise<Listing> {
  const installer = await installerFor(vendor);
  const answers = await Promise.allSettled([
    installer ? searchVersions(installer, packageOf(vendor), signal) : [],
    fetchVersions(vendor, signal),
  ]);
  const versions = answers.flatMap((answer) => (answer.status === "fulfilled" ? answer.value : []));
  const failures = answers.flatMap((answer) => (answer.status === "rejected" ? causeOf(answer.reason) : []));
  return failures.length > 0 ? { versions, failure: failures.join(", and ") } : { versions };
}

async function installerFor(vendor: Vendor): Promise<string | undefined> {
  return mirrorOf(vendor) ? undefined : findInstaller();
}

function packageOf({ program }: Vendor): string {
  return program === "tofu" ? "opentofu" : program;
}

async function fromCondaForge(
  installer: string,
  { vendor, version, title }: WantedRelease,
  scratch: string,
  signal?: AbortSignal,
): Promise<string> {
  const [name, prefix] = [packageOf(vendor), join(scratch, "env")];
  await createEnvironment(installer, { name, version, title }, prefix, signal);
  // Newer packages of providers have a mirror's layout under plugins/. All others have a file in bin/.
  const found = readdirSync(prefix, { recursive: true, encoding: "utf8" }).find(
    (file) => /^(plugins\/.+|bin)\/[^/]+$/.test(file) && basename(file).startsWith(vendor.program),
  );
  if (!found) throw new EnvironmentError(`conda-forge's ${name} ${version} holds no ${vendor.program}`);
  return join(prefix, found);
}

async function fromArchive({ vendor, version }: WantedRelease, scratch: string, signal?: AbortSignal): Promise<string> {
  const path = join(scratch, vendor.program);
  await writeFile(path, await fetchBinary(vendor, version, signal), { mode: 0o755 });
  return path;
}

/** Why a source failed. Any other error is thrown on. */
function causeOf(error: unknown): string {
  if (error instanceof EnvironmentError) return error.message;
  throw error;
}
