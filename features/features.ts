import { isAtLeast, type Release } from "../model/release.js";
import { structuralFlaw } from "../model/scenario/flaws.js";
import type { Resource, ResourceScenario, Step } from "../model/scenario/scenario.js";
import { InputError } from "../support/errors.js";
import { firstOf } from "../support/records.js";
import { BLOCK_FEATURES } from "./blocks.js";
import { CORE_FEATURES } from "./core.js";
import type { FeatureDefinition } from "./definition.js";
import { EXPRESSION_FEATURES } from "./expressions.js";
import { GRAPH_FEATURES } from "./graph.js";
import { LIFECYCLE_FEATURES } from "./lifecycle.js";
import { MODULE_TREE_FEATURES } from "./modules.js";
import { PROVIDER_FEATURES } from "./provider.js";
import { REFACTORING_FEATURES } from "./refactoring.js";
import { SAFEGUARD_FEATURES } from "./safeguards.js";
import { STATE_FEATURES } from "./state.js";
import { VALUE_FEATURES } from "./values.js";

/** The order is that of the draws, so it decides what a seed means. */
const TABLE = {
  ...CORE_FEATURES,
  ...GRAPH_FEATURES,
  ...LIFECYCLE_FEATURES,
  ...STATE_FEATURES,
  ...VALUE_FEATURES,
  ...PROVIDER_FEATURES,
  ...MODULE_TREE_FEATURES,
  ...SAFEGUARD_FEATURES,
  ...REFACTORING_FEATURES,
  ...BLOCK_FEATURES,
  ...EXPRESSION_FEATURES,
  /** The shipped examples, with edits. */
  examples: { since: "1.5.0" },
};

/** A part of the language or of the provider protocol that scenarios can use. */
export type Feature = keyof typeof TABLE;

export const FEATURES: Readonly<Record<Feature, FeatureDefinition>> = TABLE;

export const DEFINITIONS: readonly FeatureDefinition[] = Object.values(FEATURES);

const ALL = Object.keys(FEATURES) as Feature[];

/** The features that `names` asks for and the engine has: the core, and what is named beside it, or `all`. `graphs` and `expressions` stand for all that those can have. */
export function selectFeatures(names: readonly string[], release: Release): Feature[] {
  const stranger = names.find((name) => !["core", "all", ...ALL].includes(name));
  if (stranger !== undefined) {
    const choices = ["core", "all", ...ALL.filter((feature) => !FEATURES[feature].core)];
    throw new InputError(`there is no feature "${stranger}". Choose from: ${choices.join(", ")}`);
  }
  const families = ALL.filter((feature) => names.includes(feature)).map(familyOf);
  return ALL.filter((feature) => {
    const { core, faulty, graphShare, inExpressions } = FEATURES[feature];
    const since = firstVersionWith(feature, release);
    return (
      (core ||
        (names.includes("all") && !faulty) ||
        names.includes(feature) ||
        (graphShare && names.includes("graphs")) ||
        (inExpressions && names.includes("expressions")) ||
        families.some((family) => family === feature)) &&
      since !== undefined &&
      isAtLeast(release, since)
    );
  });
}

/** None if this engine does not have it at all. */
export function firstVersionWith(feature: Feature, { product }: Release): string | undefined {
  const { since = "0.0.0" } = FEATURES[feature];
  return typeof since === "string" ? since : since[product];
}

/** The kinds of scenario on the synthetic provider. */
export type Family = "values" | "graphs" | "expressions" | "examples";

/** The one that a feature needs. Graphs have some features of values too. */
function familyOf(feature: Feature): Family {
  const { share, inExpressions } = FEATURES[feature];
  if (feature === "examples") return feature;
  return inExpressions ? "expressions" : share === undefined ? "graphs" : "values";
}

/** Why a scenario is unfit to judge an engine by, if it is. */
export function flawOf(scenario: ResourceScenario): string | undefined {
  const inResource = (resource: Resource, step: Step): string | undefined =>
    firstOf(DEFINITIONS, ({ flaw }) => flaw?.(resource, step, scenario));
  const inStep = (step: Step): string | undefined =>
    firstOf(DEFINITIONS, ({ stepFlaw }) => stepFlaw?.(step, scenario.steps.indexOf(step), scenario)) ??
    firstOf(step.resources, (one) => inResource(one, step));
  return structuralFlaw(scenario) ?? firstOf(scenario.steps, inStep);
}
