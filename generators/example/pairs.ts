import { FEATURES, type Feature } from "../../features/features.js";
import { isAllowedAt, rewritten } from "../../hcl/edit/rewrites.js";
import { withSetting } from "../../hcl/edit/settings.js";
import { type BlockSite, blocksOfStep, type ExprSite, exprsOfStep, MODULE_SOURCE } from "../../hcl/edit/sites.js";
import { validityOf } from "../../hcl/edit/validity.js";
import { isHarmlessSetting } from "../../hcl/read/harmless.js";
import { sets } from "../../hcl/tree/block.js";
import { parseExpr } from "../../hcl/tree/json.js";
import { isAtLeast, type Product, type Release } from "../../model/release.js";
import {
  type EditOf,
  type ExampleEdit,
  type ExampleScenario,
  type ExampleStep,
  isOneOf,
  REWRITES,
  type Rewrite,
  SETTINGS,
  type Setting,
  SPOILINGS,
} from "../../model/scenario/example.js";
import { groupBy, uniqueBy } from "../../support/records.js";

/** A valid configuration to start from. */
export interface Example extends Pick<ExampleScenario, "name" | "steps"> {
  /** It runs a command, or the like, so none of its values may change. */
  readonly actsOnWorld?: boolean;
}

/** An edit that fits one site of an example, from the first step that has that site. */
export interface Pair {
  readonly example: Example;
  readonly edit: EditOf<"rewrite" | "set" | "drop" | "repeat">;
  readonly place: string;
  /** The place takes any expression, or the block that setting. */
  readonly isOpen: boolean;
}

/** The first release of each engine that has something. */
export type Since = Readonly<Partial<Record<Product, string>>>;

const sinceOf = (feature: Feature): Since => FEATURES[feature].since as Since;

const SINCE: Partial<Record<Rewrite | Setting | "exclude", Since>> = {
  function: sinceOf("provider-functions"),
  ephemeral: sinceOf("ephemeral-values"),
  "ephemeral-unknown": sinceOf("ephemeral-values"),
  constant: { terraform: "1.15.0", tofu: "1.12.0" },
  deprecated: { terraform: "1.15.0", tofu: "1.10.0" },
  "never-destroyed": { tofu: "1.12.0" },
  "action-trigger": { terraform: "1.14.0" },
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

export function pairName(edit: ExampleEdit, place: string): string {
  return `${edit.kind === "rewrite" ? edit.as : edit.kind === "set" ? edit.setting : edit.kind} in ${place}`;
}

export function pairsIn(example: Example, release: Release): Pair[] {
  return [...rewritesIn(example, release), ...blockEditsIn(example, release)];
}

/** Each site once, with the first step that has it. */
function sitesIn<Site extends BlockSite>(
  { steps }: Example,
  sitesOf: (step: ExampleStep) => readonly Site[],
): { site: Site; step: number }[] {
  const all = steps.flatMap((written, step) => sitesOf(written).map((site) => ({ site, step })));
  return uniqueBy(all, ({ site }) => JSON.stringify(site.at));
}

function blockEditsIn(example: Example, release: Release): Pair[] {
  return sitesIn(example, blocksOfStep).flatMap(({ site, step }) => {
    const { at, block } = site;
    const settings = SETTINGS.filter((one) => canUse(release, one) && withSetting(block, one, "edit", step));
    const edits: Pair["edit"][] = [
      ...settings.map((setting) => ({ kind: "set", step, at, setting }) as const),
      // planfuzz reads a `terraform` block itself.
      ...(block.type === "terraform" ? [] : (["drop", "repeat"] as const).map((kind) => ({ kind, step, at }))),
    ];
    return edits
      .map((edit) => ({ example, edit, place: block.type, isOpen: validityOf({ edit, site }) === "valid" }))
      .filter(({ isOpen }) => isOpen || !example.actsOnWorld);
  });
}

function rewritesIn(example: Example, release: Release): Pair[] {
  // A provider can't be configured with its own function's result.
  const configures = example.steps
    .flatMap(blocksOfStep)
    .some(({ block }) => block.type === "provider" && !sets(block, "alias"));
  const rewrites = REWRITES.filter(
    (as) =>
      canUse(release, as) && !(configures && as === "function") && !(example.actsOnWorld && isOneOf(SPOILINGS, as)),
  );
  return sitesIn(example, exprsOfStep).flatMap(({ site, step }) =>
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

/** No edit makes a harmless provisioner into one that needs consent, or leaves a module call with no folder. */
function fits(site: ExprSite, as: Rewrite, { actsOnWorld }: Example): boolean {
  const [replacement] = rewritten(site, as, "edit")?.replacements ?? [];
  if (!replacement || replacement.text === site.expr.text) return false;
  if (site.place === MODULE_SOURCE && (as === "omitted" || as === "another")) return false;
  if (actsOnWorld || as === "omitted" || site.at.part > 0 || !site.place.includes("provisioner.")) return true;
  const value = parseExpr(replacement.text, replacement);
  return value !== undefined && isHarmlessSetting(site.attribute.name, value);
}

/** The pairs with the same edit in the same kind of place. */
export function alike(pairs: readonly Pair[]): Pair[][] {
  return [...groupBy(pairs, ({ edit, place }) => pairName(edit, place)).values()];
}
