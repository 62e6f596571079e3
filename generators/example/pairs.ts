import { FEATURES, type Feature } from "../../features/features.js";
import { isAllowedAt, rewritten } from "../../hcl/edit/rewrites.js";
import { blocksOfStep, type ExprSite, exprsOfStep } from "../../hcl/edit/sites.js";
import { isHarmlessSetting } from "../../hcl/read/harmless.js";
import { sets } from "../../hcl/tree/block.js";
import { parseExpr } from "../../hcl/tree/json.js";
import { isAtLeast, type Product, type Release } from "../../model/release.js";
import {
  type EditOf,
  type ExampleScenario,
  isOneOf,
  REWRITES,
  type Rewrite,
  type Setting,
  SPOILINGS,
} from "../../model/scenario/example.js";
import { groupBy, uniqueBy } from "../../support/records.js";

/** A valid configuration to start from. */
export interface Example extends Pick<ExampleScenario, "name" | "steps"> {
  /** It runs a command, or the like, so none of its values may change. */
  readonly actsOnWorld?: boolean;
}

/** A rewrite that fits one site of an example, from the first step that has that site. */
export interface Pair {
  readonly example: Example;
  readonly edit: EditOf<"rewrite">;
  readonly place: string;
  /** The place takes any expression. */
  readonly isOpen: boolean;
}

/** The first release of each engine that has something. */
export type Since = Readonly<Partial<Record<Product, string>>>;

const sinceOf = (feature: Feature): Since => FEATURES[feature].since as Since;

const SINCE: Partial<Record<Rewrite | Setting | "enabled" | "exclude", Since>> = {
  function: sinceOf("provider-functions"),
  ephemeral: sinceOf("ephemeral-values"),
  "ephemeral-unknown": sinceOf("ephemeral-values"),
  deprecated: { terraform: "1.15.0", tofu: "1.10.0" },
  "never-destroyed": { tofu: "1.12.0" },
  enabled: sinceOf("enabled"),
  exclude: sinceOf("exclude"),
};

export function isSince(release: Release, since: Since): boolean {
  const version = since[release.product];
  return version !== undefined && isAtLeast(release, version);
}

export function canUse(release: Release, construct: string): boolean {
  const since = SINCE[construct as keyof typeof SINCE];
  return !since || isSince(release, since);
}

export function pairName(as: Rewrite, place: string): string {
  return `${as} in ${place}`;
}

export function pairsIn(example: Example, release: Release): Pair[] {
  const sites = example.steps.flatMap((written, step) => exprsOfStep(written).map((site) => ({ site, step })));
  // A provider can't be configured with its own function's result.
  const configures = example.steps
    .flatMap(blocksOfStep)
    .some(({ block }) => block.type === "provider" && !sets(block, "alias"));
  const rewrites = REWRITES.filter(
    (as) =>
      canUse(release, as) && !(configures && as === "function") && !(example.actsOnWorld && isOneOf(SPOILINGS, as)),
  );
  return uniqueBy(sites, ({ site }) => JSON.stringify(site.at)).flatMap(({ site, step }) =>
    rewrites
      .filter((as) => fits(site, as, example))
      .map((as) => ({
        example,
        edit: { kind: "rewrite", step, at: site.at, as } as const,
        place: site.place,
        isOpen: isAllowedAt(site, as),
      })),
  );
}

/** No edit makes a harmless provisioner into one that needs consent. */
function fits(site: ExprSite, as: Rewrite, { actsOnWorld }: Example): boolean {
  const [replacement] = rewritten(site, as, "edit")?.replacements ?? [];
  if (!replacement || replacement.text === site.expr.text) return false;
  if (actsOnWorld || site.at.part > 0 || !site.place.includes("provisioner.")) return true;
  const value = parseExpr(replacement.text, replacement);
  return value !== undefined && isHarmlessSetting(site.attribute.name, value);
}

/** The pairs with the same rewrite in the same kind of place. */
export function alike(pairs: readonly Pair[]): Pair[][] {
  return [...groupBy(pairs, ({ edit, place }) => pairName(edit.as, place)).values()];
}
