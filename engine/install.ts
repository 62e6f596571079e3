import { join } from "node:path";
import { EnvironmentError } from "../model/errors.js";
import { type Product, type Release, releaseName } from "../model/release.js";
import { ensureCached } from "./cache.js";
import { createEnvironment, findInstaller, NO_INSTALLER } from "./conda.js";

const PACKAGES: Readonly<Record<Product, string>> = { tofu: "opentofu", terraform: "terraform" };

/** The path of a release's binary in the user's cache, after installing it if it is not there yet. */
export function ensureInstalled(release: Release, onInstall?: (name: string) => void): Promise<string> {
  const { product, version } = release;
  const title = releaseName(release);
  return ensureCached(title, join("engines", `${product}-${version}`, product), async (scratch) => {
    const installer = await findInstaller();
    if (!installer) {
      throw new EnvironmentError(
        `can't install ${title}: ${NO_INSTALLER}, or install an engine yourself ` +
          "(https://opentofu.org/docs/intro/install/) and pass --engine PATH",
      );
    }
    onInstall?.(title);
    const prefix = join(scratch, "env");
    await createEnvironment(installer, { name: PACKAGES[product], version, title, flag: "--engine" }, prefix);
    return join(prefix, "bin", product);
  });
}
