import { isAtLeast, type Release } from "../model/release.js";
import { InputError } from "../support/errors.js";

interface FeatureInfo {
  /** Always available, whatever `--features` says. */
  readonly core?: true;
  /** Breaks the provider contract, so `all` leaves it out. */
  readonly faulty?: true;
  /** The first engine version that has it. */
  readonly since?: string;
  /** The share of scenarios that switch it on. A random subset each time brings up rare combinations. */
  readonly share: number;
}

const TABLE = {
  ignore: { core: true, share: 0.8 },
  unknowns: { core: true, share: 0.5 },
  drift: { core: true, share: 0.3 },
  blocks: { core: true, share: 0.4 },
  "nested-attributes": { core: true, since: "1.1.0", share: 0.4 },
  "dynamic-types": { core: true, share: 0.4 },
  computed: { core: true, share: 0.5 },
  "forces-replace": { core: true, share: 0.3 },
  "sensitive-attributes": { core: true, share: 0.25 },
  // The 0.12 and 0.13 builds on conda-forge call a correct plan invalid when a set holds numbers.
  "numbers-in-sets": { core: true, since: "0.14.0", share: 1 },
  "protocol-5": { core: true, share: 0.15 },

  "third-step": { share: 0.3 },
  references: { share: 0.25 },
  count: { share: 0.2 },
  "for-each": { share: 0.12 },
  "dynamic-blocks": { since: "1.0.0", share: 0.4 },
  "data-sources": { since: "0.14.0", share: 0.3 },
  outputs: { since: "0.14.0", share: 0.2 },
  modules: { share: 0.3 },

  "create-before-destroy": { share: 0.25 },
  "replace-triggered-by": { since: "1.2.0", share: 0.3 },
  "changing-ignores": { share: 0.15 },
  moved: { since: "1.1.0", share: 0.1 },
  import: { since: "1.5.0", share: 0.08 },
  "replace-option": { since: "0.15.2", share: 0.08 },
  "no-refresh": { share: 1 },
  "refresh-only": { since: "0.15.4", share: 1 },
  destroy: { share: 1 },

  "planted-state": { share: 0.15 },
  tainted: { share: 0.08 },
  deposed: { share: 0.08 },
  "schema-upgrade": { share: 0.08 },
  "failed-apply": { share: 0.1 },

  "sensitive-values": { since: "0.15.0", share: 0.25 },
  "type-changes": { share: 0.4 },
  "untyped-unknowns": { share: 0.7 },
  "refined-unknowns": { share: 0.4 },
  "null-elements": { share: 0.25 },
  "write-only": { since: "1.11.0", share: 0.15 },
  "odd-numbers": { share: 0.2 },
  "odd-strings": { share: 0.2 },
  "path-spellings": { share: 0.25 },

  "provider-behaviours": { share: 0.35 },
  "legacy-sdk": { share: 0.12 },
  "side-effects": { share: 0.2 },
  "contested-fields": { faulty: true, share: 0.1 },
} as const satisfies Record<string, FeatureInfo>;

/** A part of the language or of the provider protocol that scenarios can use. */
export type Feature = keyof typeof TABLE;

export const FEATURES: Readonly<Record<Feature, FeatureInfo>> = TABLE;

const ALL = Object.keys(FEATURES) as Feature[];

/** The features that `names` asks for and the engine has: the core, and what is named beside it, or `all`. */
export function selectFeatures(names: readonly string[], release: Release): Feature[] {
  const stranger = names.find((name) => !["core", "all", ...ALL].includes(name));
  if (stranger !== undefined) {
    const choices = ["core", "all", ...ALL.filter((feature) => !FEATURES[feature].core)];
    throw new InputError(`there is no feature "${stranger}". Choose from: ${choices.join(", ")}`);
  }
  return ALL.filter((feature) => {
    const { core, faulty, since } = FEATURES[feature];
    return (
      (core || (names.includes("all") && !faulty) || names.includes(feature)) && (!since || isAtLeast(release, since))
    );
  });
}
