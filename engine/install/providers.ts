import { existsSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import semver from "semver";
import which from "which";
import { DEVELOPMENT, type Versioned } from "../../model/release.js";
import { InputError } from "../../support/errors.js";
import { ensureCached } from "./cache.js";
import { fetchRelease } from "./sources.js";
import { providerVendor } from "./vendors.js";

/** A real provider's binary. Its `product` is its source address without a host, as `hashicorp/random`. */
export interface Provider extends Versioned {
  readonly name: string;
  /** Absolute. */
  readonly path: string;
  /** What to give `--provider` for this very binary. */
  readonly spec: string;
}

/** Their resources touch nothing outside the engine's state, but for the files that `local` is told to write. */
const OFFLINE = ["random", "time", "tls", "null", "cloudinit", "local"].map((name) => `hashicorp/${name}`);

const NAME = "[a-z0-9][a-z0-9-]*";
const RELEASE = new RegExp(`^(${NAME})@(.*)$`);
const NAMED_PATH = new RegExp(`^(?:[^/=]+\\.[^/=]+/)?([a-z0-9][\\w-]*/${NAME})=(.+)$`, "is");
const BINARY = new RegExp(`^terraform-provider-(${NAME})(?:_v?(\\d+\\.\\d+\\.\\d+[^_]*)(?:_x\\d)?)?$`);

export function isOffline(source: string): boolean {
  return OFFLINE.includes(source);
}

export function nameOf(source: string): string {
  return source.slice(source.lastIndexOf("/") + 1);
}

/** As `random@3.9.0`. It tells nothing of where the binary is. */
export function providerTitle({ name, version }: Provider): string {
  return `${name}@${version}`;
}

/** Each spec is a path, `NAMESPACE/NAME=PATH` or `random@3.9.0`. `onInstall` hears of each download before it starts. */
export async function locateProviders(
  specs: readonly string[] = [],
  onInstall?: (name: string) => void,
  signal?: AbortSignal,
): Promise<Provider[]> {
  const providers: Provider[] = [];
  for (const spec of specs) {
    const provider = RELEASE.test(spec) ? await install(spec, onInstall, signal) : await findBuild(spec);
    if (providers.some(({ product }) => product === provider.product)) {
      throw new InputError(`--provider names ${provider.product} twice`);
    }
    providers.push(provider);
  }
  return providers;
}

/** The named provider that serves an address. A bare path or a release says nothing of a namespace, so its name is enough. */
export function providerFor(source: string, named: readonly Provider[]): Provider | undefined {
  return (
    named.find(({ product }) => product === source) ??
    named.find(({ name, product, spec }) => name === nameOf(source) && !spec.startsWith(`${product}=`))
  );
}

async function findBuild(spec: string): Promise<Provider> {
  const [, source, given = spec] = NAMED_PATH.exec(spec) ?? [];
  const path = resolve(given);
  if (!existsSync(path)) {
    throw new InputError(
      `the provider "${given}" does not exist. Give a binary's path, NAMESPACE/NAME=PATH, or a release such as random@3.9.0`,
    );
  }
  if (!(await which(path, { nothrow: true }))) throw new InputError(`the provider ${given} is not an executable file`);
  const [, name, version] = BINARY.exec(basename(path)) ?? [];
  const product = source?.toLowerCase() ?? (name && `hashicorp/${name}`);
  if (!product) throw new InputError(`${given} is not named terraform-provider-NAME. Give NAMESPACE/NAME=${given}`);
  const exact = source ? `${product}=${path}` : path;
  return { product, name: nameOf(product), version: semver.valid(version) ?? DEVELOPMENT, path, spec: exact };
}

async function install(spec: string, onInstall?: (name: string) => void, signal?: AbortSignal): Promise<Provider> {
  const [, name = "", written] = RELEASE.exec(spec) ?? [];
  const version = semver.valid(written);
  if (!version) throw new InputError(`"${spec}" names no release: give an exact one, such as random@3.9.0`);
  const vendor = providerVendor(name);
  const title = `${name}@${version}`;
  const path = await ensureCached(title, join("providers", `${name}-${version}`, vendor.program), (scratch) => {
    onInstall?.(title);
    return fetchRelease({ vendor, version, title, flag: "--provider" }, scratch, signal);
  });
  return { product: `hashicorp/${name}`, name, version, path, spec: title };
}
