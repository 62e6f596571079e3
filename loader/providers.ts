import { nameOf, type Provider, providerFor } from "../engine/install/providers.js";
import { BUILT_IN, type Requirement } from "../hcl/read/requirements.js";
import { InputError } from "../support/errors.js";
import { fetchedProvider } from "./fetched.js";

const SYNTHETIC = /^planfuzz5?$/;

/** Finds the binaries for a configuration's providers: those that were named, else those that `init` fetched. */
export class FolderProviders {
  /** Each with the first thing that needs it. */
  readonly used: Map<Provider, string> = new Map();
  private readonly missing: Map<string, string> = new Map();

  /** `roots` are the folders in which the user may have run `init`. */
  constructor(
    private readonly named: readonly Provider[],
    private readonly roots: readonly string[],
  ) {}

  /** A module's `required_providers`, with no version and no host, pointed at the providers that are here. */
  settingsFor(requirements: readonly Requirement[]): object {
    const entries = requirements.flatMap((requirement) => {
      const { name, aliases } = requirement;
      const source = this.sourceFor(requirement);
      return source ? [[name, { source, ...(aliases.length > 0 && { configuration_aliases: aliases }) }]] : [];
    });
    return Object.fromEntries(entries);
  }

  /** Refuses a configuration of which any provider was not found. */
  requireAll(): void {
    if (this.missing.size === 0) return;
    const needs = [...this.missing].map(([source, user]) => `${user} needs the provider ${source}`);
    const flags = [...this.missing.keys()].map(
      (source) => `--provider ${source.startsWith("hashicorp/") ? `${nameOf(source)}@VERSION` : `${source}=PATH`}`,
    );
    throw new InputError(
      `${needs.join("; ")}. Nothing is downloaded unasked. Run \`init\` in ${this.roots[0]} first, or pass ${flags.join(" ")}`,
    );
  }

  private sourceFor({ name, source, user, isDeclared }: Requirement): string | undefined {
    // Its resources need no entry, but its functions do.
    if (source === BUILT_IN) return isDeclared ? `terraform.io/${BUILT_IN}` : undefined;
    const synthetic = [nameOf(source), name].find((candidate) => SYNTHETIC.test(candidate));
    if (synthetic) return `hashicorp/${synthetic}`;
    if (user === undefined) return undefined;
    const provider = this.find(source);
    if (!provider) {
      if (!this.missing.has(source)) this.missing.set(source, user);
      return undefined;
    }
    if (!this.used.has(provider)) this.used.set(provider, user);
    return provider.product;
  }

  private find(source: string): Provider | undefined {
    const known = providerFor(source, [...this.named, ...this.used.keys()]);
    return known ?? this.roots.flatMap((root) => fetchedProvider(root, source) ?? [])[0];
  }
}
