import { locateEngines } from "../engine/install/locate.js";
import { locateProviders, nameOf } from "../engine/install/providers.js";
import { type Defect, providerOf } from "../model/findings/finding.js";
import { DEVELOPMENT, parseRelease, type Release, type Versioned } from "../model/release.js";
import { InputError } from "../support/errors.js";

export interface ReleaseFlags {
  readonly engine?: readonly string[];
  readonly provider?: readonly string[];
}

const PROVIDER_RELEASE = new RegExp(`^([\\w-]+)@(\\d+\\.\\d+\\.\\d+|${DEVELOPMENT})$`);

/**
 * Gives, of the releases that the flags name, those that a defect's statuses go by. A release is taken at its word, so
 * that nothing is installed. A binary is asked for its own.
 */
export async function releasesNamed({
  engine = [],
  provider = [],
}: ReleaseFlags): Promise<(defect: Defect) => Versioned[]> {
  const engines = await engineReleases(engine);
  const providers = [
    ...provider.flatMap((spec) => {
      const [, name, version] = PROVIDER_RELEASE.exec(spec) ?? [];
      return name && version ? [{ name, version }] : [];
    }),
    ...(await locateProviders(provider.filter((spec) => !PROVIDER_RELEASE.test(spec)))),
  ];
  return (defect) => {
    const product = providerOf(defect);
    if (!product) return engines;
    return providers.filter(({ name }) => name === nameOf(product)).map(({ version }) => ({ product, version }));
  };
}

export async function engineReleases(specs: readonly string[]): Promise<Release[]> {
  const binaries = specs.filter((spec) => !parseRelease(spec));
  const located = binaries.length > 0 ? await locateEngines(binaries) : [];
  return [...specs.flatMap((spec) => parseRelease(spec) ?? []), ...located.map(({ release }) => release)];
}

/** For a command that must have a release. */
export function missingRelease(defect: Defect): InputError {
  const product = providerOf(defect);
  const flag = product ? `--provider ${nameOf(product)}@VERSION` : "--engine";
  return new InputError(`name the release with ${flag}: the statuses of ${defect.id} go by that`);
}
