import { existsSync, readdirSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import semver from "semver";
import { type Product, type Release, releaseName } from "../../model/release.js";
import { EnvironmentError } from "../../support/errors.js";
import { fetchBinary, fetchVersions } from "./archive.js";
import { cacheFolder, ensureCached } from "./cache.js";
import { createEnvironment, findInstaller, searchVersions } from "./conda.js";
import { mirrorOf, type Vendor, vendorOf } from "./vendors.js";

const PACKAGES: Readonly<Record<Product, string>> = { tofu: "opentofu", terraform: "terraform" };

/** Where a product's releases come from. */
interface Source {
  versions(): Promise<string[]>;
  /** Puts the binary somewhere in `scratch`, and says where. */
  fetch(release: Release, scratch: string): Promise<string>;
}

export interface Listing {
  /** Oldest first, without pre-releases. A source may list a version that it can't serve. */
  readonly versions: readonly string[];
  /** Why the source could not be asked, in which case the versions are those in the cache. */
  readonly failure?: string;
}

/** The path of a release's binary in the user's cache, after installing it if it is not there yet. */
export function ensureInstalled(
  release: Release,
  onInstall?: (name: string) => void,
  signal?: AbortSignal,
): Promise<string> {
  return ensureCached(releaseName(release), placeOf(release), async (scratch) => {
    const source = await sourceOf(release.product, signal);
    onInstall?.(releaseName(release));
    return source.fetch(release, scratch);
  });
}

/** The versions of a product that are in the cache, or that its source lists. */
export async function installableVersions(product: Product, signal?: AbortSignal): Promise<Listing> {
  const withCached = (listed: readonly string[]): string[] =>
    semver.sort([...new Set([...listed, ...cachedVersions(product)])].filter(isFinal));
  try {
    return { versions: withCached(await (await sourceOf(product, signal)).versions()) };
  } catch (error) {
    if (!(error instanceof EnvironmentError)) throw error;
    return { versions: withCached([]), failure: error.message };
  }
}

async function sourceOf(product: Product, signal?: AbortSignal): Promise<Source> {
  const mirror = mirrorOf(product);
  if (mirror) return archives(mirror, signal);
  const installer = await findInstaller();
  return installer ? condaForge(installer, PACKAGES[product], signal) : archives(vendorOf(product), signal);
}

function archives(vendor: Vendor, signal?: AbortSignal): Source {
  return {
    versions: () => fetchVersions(vendor, signal),
    fetch: async (release, scratch) => {
      const path = join(scratch, release.product);
      await writeFile(path, await fetchBinary(vendor, release, signal), { mode: 0o755 });
      return path;
    },
  };
}

function condaForge(installer: string, name: string, signal?: AbortSignal): Source {
  return {
    versions: () => searchVersions(installer, name, signal),
    fetch: async (release, scratch) => {
      const prefix = join(scratch, "env");
      const wanted = { name, version: release.version, title: releaseName(release), flag: "--engine" };
      await createEnvironment(installer, wanted, prefix, signal);
      return join(prefix, "bin", release.product);
    },
  };
}

function placeOf({ product, version }: Release): string {
  return join("engines", `${product}-${version}`, product);
}

function cachedVersions(product: Product): string[] {
  const engines = join(cacheFolder(), "engines");
  return (existsSync(engines) ? readdirSync(engines) : [])
    .map((name) => name.slice(`${product}-`.length))
    .filter((version) => existsSync(join(cacheFolder(), placeOf({ product, version }))));
}

function isFinal(version: string): boolean {
  return semver.valid(version) === version && !semver.prerelease(version);
}
