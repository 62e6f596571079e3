import { traitsOf } from "../../features/traits.js";
import * as hinted from "../../generators/shrink/hinted.js";
import * as structure from "../../generators/shrink/structure.js";
import * as types from "../../generators/shrink/types.js";
import * as values from "../../generators/shrink/values.js";
import * as variants from "../../generators/shrink/variants.js";
import { type Edit, inTurn, type Pass } from "../../model/scenario/edit.js";
import { flawOf } from "../../model/scenario/flaws.js";
import type { Scenario } from "../../model/scenario/scenario.js";
import { uniqueBy } from "../../support/records.js";

/** Passes that only take away, those that take the most first. */
export const REDUCTIONS: readonly Pass[] = [
  structure.dropSteps,
  structure.dropResources,
  types.dropTopFields,
  structure.dropSurroundings,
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

/** The same for a real provider or a module, whose types stay as they are. */
export const HINTED_REDUCTIONS: readonly Pass[] = [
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
export const VARIANTS: readonly Pass[] = [
  variants.applyInsteadOfEvents,
  variants.plainerReplacement,
  variants.plainerGraph,
  variants.plainerIgnores,
  variants.plainerSyntax,
  variants.plainerPresence,
  variants.plainerSensitivity,
  variants.declareTypes,
  variants.plainerCollections,
];

/** Anything that holds a scenario which is known to fail. */
export interface Failing {
  readonly scenario: Scenario;
}

/** Runs candidates, and gives something for each that still fails in the same way. */
export type Trial<T extends Failing> = (candidates: readonly Scenario[]) => Promise<(T | undefined)[]>;

export interface ShrinkOptions<T extends Failing> {
  readonly passes: readonly Pass[];
  readonly trial: Trial<T>;
  /** How many candidates go into one trial. */
  readonly width: number;
  /** Why a candidate must not run, beyond the flaws of any scenario. */
  readonly objection?: (candidate: Scenario) => string | undefined;
}

/**
 * The smallest failing scenario that the passes lead to, or nothing if none makes `start` smaller. They take turns
 * in a circle, so that edits which did not work are not tried again before the others have had their chance.
 */
export async function shrink<T extends Failing>(start: Scenario, options: ShrinkOptions<T>): Promise<T | undefined> {
  const { passes, trial, width, objection } = options;
  const tried = new Set<string>();
  let smallest: T | undefined;
  let current = start;
  let turn = 0;

  function* proposals(): Generator<Edit> {
    for (const end = turn + passes.length; turn < end; turn++) yield* passes[turn % passes.length]?.(current) ?? [];
  }
  const choose = (edits: Iterable<Edit>): Edit[] => {
    const chosen: Edit[] = [];
    const size = sizeOf(current);
    for (const edit of edits) {
      const candidate = edit(current);
      const text = JSON.stringify(candidate);
      if (tried.has(text)) continue;
      tried.add(text);
      if (!flawOf(candidate) && sizeOf(candidate) < size && !objection?.(candidate) && chosen.push(edit) === width)
        break;
    }
    return chosen;
  };
  const attempt = async (edits: readonly Edit[]): Promise<(T | undefined)[]> =>
    edits.length > 0 ? trial(edits.map((edit) => edit(current))) : [];

  for (let edits = choose(proposals()); edits.length > 0; edits = choose(proposals())) {
    const singly = await attempt(edits);
    const harmless = edits.filter((_, index) => singly[index]);
    const together = await attempt(choose(combinations(harmless, current)));
    const failing = [...singly, ...together].filter((result) => result !== undefined);
    smallest = failing.sort((a, b) => sizeOf(a.scenario) - sizeOf(b.scenario))[0] ?? smallest;
    current = smallest?.scenario ?? start;
  }
  return smallest;
}

/** Edits that each keep the failure usually keep it together: all of them, and in case not, ever fewer. */
function combinations(edits: readonly Edit[], start: Scenario): Edit[] {
  // Dropping a step renumbers the rest, so those edits, which come first, are made last.
  const compatible: Edit[] = [];
  let smallest = start;
  for (const edit of edits) {
    const combined = inTurn(edit, ...compatible)(start);
    if (flawOf(combined) || sizeOf(combined) >= sizeOf(smallest)) continue;
    compatible.unshift(edit);
    smallest = combined;
  }
  const counts = uniqueBy([1, 0.7, 0.4].map((share) => Math.ceil(compatible.length * share)));
  return counts.map((count) => inTurn(...compatible.slice(-count)));
}

/** Where two traits can stand in for each other, the cheaper is the one that a finding is reported in. */
const COSTS: Partial<Record<string, number>> = {
  list: 8,
  "nested-attribute": 9,
  count: 9,
  "sensitive-call": 9,
  "replace-option": 9,
  "optional-computed": 9,
  tuple: 9,
  unknown: 4,
};
const USUAL_COST = 10;

/** Fewer and plainer traits come first, and then less text. */
function sizeOf(scenario: Scenario): number {
  const cost = traitsOf(scenario).reduce((sum, trait) => sum + (COSTS[trait] ?? USUAL_COST), 0);
  return cost * 2 ** 24 + JSON.stringify(scenario).length;
}
