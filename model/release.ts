import semver from "semver";

export const PRODUCTS = ["tofu", "terraform"] as const;
export type Product = (typeof PRODUCTS)[number];

/** A version of an engine, or of a provider, whose `product` is its source address. */
export interface Versioned {
  readonly product: string;
  readonly version: string;
}

/** The version of a provider's build that names none. It counts as newer than every release. */
export const DEVELOPMENT = "dev";

/** A version of an engine. */
export interface Release extends Versioned {
  readonly product: Product;
}

export function releaseName({ product, version }: Versioned): string {
  return `${product}@${version}`;
}

/** Reads `tofu@1.11.5`. */
export function parseRelease(text: string): Release | undefined {
  const product = PRODUCTS.find((name) => text.startsWith(`${name}@`));
  const version = product && semver.valid(text.slice(product.length + 1));
  return product && version ? { product, version } : undefined;
}

/** OpenTofu's versions continue Terraform's from 1.6, so one number serves for what both have. */
export function isAtLeast(release: Versioned, version: string): boolean {
  return release.version === DEVELOPMENT || semver.gte(semver.coerce(release.version) ?? release.version, version);
}
