import { execa } from "execa";
import { unzipSync } from "fflate";
import { z } from "zod";
import type { Product } from "../../model/release.js";
import { InputError } from "../../support/errors.js";

/** How a product's maker publishes it. A mirror has the same layout under another address. */
export interface Vendor {
  /** The environment variable that names a mirror. */
  readonly setting: string;
  /** The address that holds a folder for each release. */
  readonly base: string;
  readonly index: string;
  /** Reads the versions out of the index. */
  readonly versions: z.ZodType<string[]>;
  readonly extension: string;
  folderOf(version: string): string;
  unpack(archive: Buffer): Promise<Uint8Array>;
}

const VENDORS: Readonly<Record<Product, Vendor>> = {
  terraform: {
    setting: "PLANFUZZ_TERRAFORM_MIRROR",
    base: "https://releases.hashicorp.com/terraform",
    index: "https://releases.hashicorp.com/terraform/index.json",
    versions: z.object({ versions: z.record(z.string(), z.unknown()) }).transform((all) => Object.keys(all.versions)),
    extension: "zip",
    folderOf: (version) => version,
    unpack: async (archive) => {
      const { terraform } = unzipSync(archive, { filter: ({ name }) => name === "terraform" });
      if (!terraform) throw new Error("it holds no file called terraform");
      return terraform;
    },
  },
  tofu: {
    setting: "PLANFUZZ_TOFU_MIRROR",
    base: "https://github.com/opentofu/opentofu/releases/download",
    index: "https://get.opentofu.org/tofu/api.json",
    versions: z
      .object({ versions: z.array(z.object({ id: z.string() })) })
      .transform((all) => all.versions.map(({ id }) => id)),
    // There is a zip too, but this is the one archive that OpenTofu's specification for mirrors requires.
    extension: "tar.gz",
    folderOf: (version) => `v${version}`,
    unpack: async (input) => {
      const options = { input, encoding: "buffer", stripFinalNewline: false, maxBuffer: 2 ** 30 } as const;
      return (await execa("tar", ["-xzOf", "-", "tofu"], options)).stdout;
    },
  },
};

export function vendorOf(product: Product): Vendor {
  return VENDORS[product];
}

/** The mirror that the user has set for a product, if any. */
export function mirrorOf(product: Product): Vendor | undefined {
  const vendor = VENDORS[product];
  const address = process.env[vendor.setting]?.trim();
  if (!address) return undefined;
  // Addresses appear in messages, so one that may hold a password or a token is refused, and not repeated.
  if (!/^https?:\/\/[^/@?#]+(\/[^?#]*)?$/i.test(address) || !URL.canParse(address)) {
    throw new InputError(`${vendor.setting} must be an http or https address, with no user name, password or query`);
  }
  const base = address.replace(/\/+$/, "");
  return { ...vendor, base, index: `${base}/${vendor.index.split("/").at(-1)}` };
}
