import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import semver from "semver";
import { type Product, type Release, releaseName } from "../../model/release.js";
import { cacheFolder, ensureCached } from "./cache.js";
import { fetchRelease, type Listing, listReleases } from "./sources.js";
import { ENGINE_VENDORS } from "./vendors.js";

/** The path of a release's binary in the user's cache, after installing it if it is not there yet. */
export function ensureInstalled(
  release: Release,
  onInstall?: (name: string) => void,
  signal?: AbortSignal,
): Promise<string> {
  const title = releaseName(release);
  return ensureCached(title, placeOf(release), (scratch) => {
    onInstall?.(title);
    const wanted = { vendor: ENGINE_VENDORS[release.product], version: release.version, title, flag: "--engine" };
    return fetchRelease(wanted, scratch, signal);
  });
}

/** The versions of a product that are in the cache or that a source lists: oldest first, without pre-releases. */
export async function installableVersions(product: Product, signal?: AbortSignal): Promise<Listing> {
  const listing = await listReleases(ENGINE_VENDORS[product], signal);
  const versions = new Set([...listing.versions, ...cachedVersions(product)]);
  return { ...listing, versions: semver.sort([...versions].filter(isFinal)) };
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
