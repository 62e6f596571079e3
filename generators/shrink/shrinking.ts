import { flawOf } from "../../features/features.js";
import { providerTraits } from "../../features/named-traits.js";
import { syntheticTraits } from "../../features/traits.js";
import type { Pass } from "../../model/scenario/edit.js";
import { schemaFlaw } from "../../model/scenario/flaws.js";
import type { ResourceScenario } from "../../model/scenario/scenario.js";
import * as formula from "./formula.js";
import * as hinted from "./hinted.js";
import * as structure from "./structure.js";
import * as types from "./types.js";
import * as values from "./values.js";
import * as variants from "./variants.js";

/** How the scenarios of one kind of target get smaller. */
export interface Shrinking<S = ResourceScenario> {
  readonly reductions: readonly Pass<S>[];
  readonly variants: readonly Pass<S>[];
  /** The passes that can take one trait away and leave the rest, the gentlest first. */
  readonly removals: readonly Pass<S>[];
  /** Everything that a scenario uses, sorted. */
  traits(scenario: S): string[];
  flaw(scenario: S): string | undefined;
}

const FORMULA_REDUCTIONS: readonly Pass[] = [
  formula.plainerTwins,
  formula.hoistTerms,
  formula.dropArguments,
  formula.guessValues,
  formula.varyLess,
];

/** Passes that only take away, those that take the most first. */
const REDUCTIONS: readonly Pass[] = [
  ...FORMULA_REDUCTIONS,
  structure.dropSteps,
  structure.dropResources,
  types.dropTopFields,
  structure.dropSurroundings,
  structure.dropFeatures,
  structure.dropOptions,
  structure.dropIgnoredPaths,
  values.dropAllMarks,
  types.dropInnerFields,
  types.dropFlags,
  types.hoist,
  types.flatten,
  structure.dropInstances,
  structure.dropFromOneStep,
  values.shiftLists,
  values.dropValues,
  values.simplifyValues,
  values.simplifyLiterals,
  values.simplifyKeys,
];

/** The same for a real provider, whose types stay as they are. */
const HINTED_REDUCTIONS: readonly Pass[] = [
  hinted.dropSequels,
  structure.dropSteps,
  types.dropTopFields,
  structure.dropResources,
  structure.dropOptions,
  structure.dropIgnoredPaths,
  values.dropAllMarks,
  hinted.holdStill,
  structure.dropFromOneStep,
  values.dropValues,
  values.simplifyValues,
  hinted.leaveBoundaries,
  values.simplifyLiterals,
  values.simplifyKeys,
];

/** Passes that trade one trait for a plainer one. */
const VARIANTS: readonly Pass[] = [
  formula.unknownInsteadOfVariable,
  variants.applyInsteadOfEvents,
  variants.targetInsteadOfExclude,
  variants.plainerReplacement,
  variants.plainerGraph,
  variants.plainerDependencies,
  variants.plainerIgnores,
  variants.plainerSyntax,
  variants.plainerPresence,
  variants.plainerSensitivity,
  variants.declareTypes,
  variants.plainerCollections,
];

const REMOVALS: readonly Pass[] = [
  ...FORMULA_REDUCTIONS,
  types.dropFlags,
  values.dropAllMarks,
  structure.dropOptions,
  structure.dropSurroundings,
  structure.dropFeatures,
  structure.dropIgnoredPaths,
  variants.plainerIgnores,
  variants.plainerSyntax,
  variants.declareTypes,
  variants.plainerCollections,
  values.simplifyValues,
  values.simplifyLiterals,
  structure.dropResources,
];

export const SYNTHETIC_SHRINKING: Shrinking = {
  reductions: REDUCTIONS,
  variants: VARIANTS,
  removals: REMOVALS,
  traits: syntheticTraits,
  flaw: (scenario) => schemaFlaw(scenario) ?? flawOf(scenario),
};

export const PROVIDER_SHRINKING: Shrinking = {
  reductions: HINTED_REDUCTIONS,
  variants: [],
  removals: HINTED_REDUCTIONS.toReversed(),
  traits: providerTraits,
  flaw: flawOf,
};

/** Where two traits can stand in for each other, the cheaper is the one that a finding is reported in. */
const COSTS: Partial<Record<string, number>> = {
  list: 8,
  "nested-attribute": 9,
  count: 9,
  "module-count": 9,
  "depends-on": 12,
  "module-depends-on": 14,
  "sensitive-call": 9,
  "replace-option": 9,
  "optional-computed": 9,
  targeted: 9,
  tuple: 9,
  unknown: 4,
  "unknown-argument": 4,
  "untyped-argument": 4,
};
const USUAL_COST = 10;

/** Fewer and plainer traits come first, and then less text. */
export function sizeOf<S>(scenario: S, { traits }: Shrinking<S>): number {
  const cost = traits(scenario).reduce((sum, trait) => sum + (COSTS[trait] ?? USUAL_COST), 0);
  return cost * 2 ** 24 + JSON.stringify(scenario).length;
}

/** Tells the candidates that may take a scenario's place: those that are valid and smaller. */
export function stepDownFrom<S>(
  scenario: S,
  shrinking: Shrinking<S>,
  objection?: (candidate: S) => string | undefined,
): (candidate: S) => boolean {
  const size = sizeOf(scenario, shrinking);
  return (candidate) => !shrinking.flaw(candidate) && sizeOf(candidate, shrinking) < size && !objection?.(candidate);
}
