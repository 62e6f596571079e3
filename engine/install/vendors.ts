import { execa } from "execa";
import { unzipSync } from "fflate";
import { z } from "zod";
import type { Product } from "../../model/release.js";
import { InputError } from "../../support/errors.js";

/** How a program's maker publishes it. A mirror has the same layout under another address. */
export interface Vendor {
  /** The name of the binary, with which the names of its archives start. */
  readonly program: string;
  /** The environment variable that names a mirror. */
  readonly setting: string;
  /** The address that a mirror stands for. */
  readonly base: string;
  readonly extension: string;
  /** Where below `base` a release's files are. */
  folderOf(version: string): string;
  unpack(archive: Buffer): Promise<Uint8Array>;
}

/** An engine's releases are also listed, for `bisect`. */
export interface EngineVendor extends Vendor {
  readonly index: string;
  /** Reads the versions out of the index. */
  readonly versions: z.ZodType<string[]>;
}

const HASHICORP = "https://releases.hashicorp.com";

export const ENGINE_VENDORS: Readonly<Record<Product, EngineVendor>> = {
  terraform: {
    program: "terraform",
    setting: "PLANFUZZ_TERRAFORM_MIRROR",
    base: `${HASHICORP}/terraform`,
    index: `${HASHICORP}/terraform/index.json`,
    versions: z.object({ versions: z.record(z.string(), z.unknown()) }).transform((all) => Object.keys(all.versions)),
    extension: "zip",
    folderOf: (version) => version,
    unpack: (archive) => unzipProgram("terraform", archive),
  },
  tofu: {
    program: "tofu",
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

/** Of a provider in HashiCorp's namespace, such as `random`. */
export function providerVendor(name: string): Vendor {
  const program = `terraform-provider-${name}`;
  return {
    program,
    setting: "PLANFUZZ_PROVIDER_MIRROR",
    base: HASHICORP,
    extension: "zip",
    folderOf: (version) => `${program}/${version}`,
    unpack: (archive) => unzipProgram(program, archive),
  };
}

/** The address of the mirror that the user has set in a vendor's place, if any. */
export function mirrorOf({ setting }: Vendor): string | undefined {
  const address = process.env[setting]?.trim();
  if (!address) return undefined;
  // Addresses appear in messages, so one that may hold a password or a token is refused, and not repeated.
  if (!/^https?:\/\/[^/@?#]+(\/[^?#]*)?$/i.test(address) || !URL.canParse(address)) {
    throw new InputError(`${setting} must be an http or https address, with no user name, password or query`);
  }
  return address.replace(/\/+$/, "");
}

/** A provider's file has its version after its name, as `terraform-provider-random_v3.9.0_x5`. */
async function unzipProgram(program: string, archive: Buffer): Promise<Uint8Array> {
  const files = unzipSync(archive, { filter: ({ name }) => name === program || name.startsWith(`${program}_v`) });
  const [binary] = Object.values(files);
  if (!binary) throw new Error(`it holds no file called ${program}`);
  return binary;
}
