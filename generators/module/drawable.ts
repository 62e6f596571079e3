import type { Hints, Rule } from "../../hints/hint.js";
import { VARIABLES } from "../../hints/hint.js";
import type { Expression, Mapping } from "../../model/scenario/expression.js";
import { settled } from "../../model/scenario/expression.js";
import { asMapping } from "../../model/scenario/variables.js";
import type { Schema } from "../../model/values/schema.js";
import { kindOf } from "../../model/values/type.js";
import type { Dictionary } from "../../support/records.js";
import { lookup, weaklyMemoized } from "../../support/records.js";
import type { Guide } from "./guide.js";
import { NO_GUIDE } from "./guide.js";
import type { Spot } from "./value.js";
import { childSpot, isShapeless } from "./value.js";

export interface ModuleTarget {
  readonly variables: Schema;
  readonly hints: Hints;
  readonly defaults?: Dictionary<Expression>;
  readonly guide?: Guide;
}

/** The variables for which no value can be guessed, of those that have a default or are `preset` by a file. */
export function shapelessVariables(target: ModuleTarget, preset: readonly string[]): string[] {
  const root = rootSpot(target);
  const isHeld = (name: string): boolean =>
    root.hint.every((rule) => isShapeless(variableSpot(root, rule, name)) && !rule.required?.includes(name));
  return Object.keys(target.variables.type.fields).filter(
    (name) => (lookup(target.defaults ?? {}, name) || preset.includes(name)) && isHeld(name),
  );
}

function rootSpot({ variables: { type }, hints, defaults = {}, guide = NO_GUIDE }: ModuleTarget): Spot {
  const shapes = Object.entries(guide.shapes ?? {}).flatMap(([name, values]) =>
    values.map((value) => ({ [name]: value })),
  );
  const models = [defaults, ...guide.starts.map(({ values }) => values), ...shapes].map((values) =>
    settled(asMapping(values)),
  );
  return { type, hint: hints.of(VARIABLES), isBlock: true, inModule: true, name: "", models };
}

/** Looks only at the variable's own models, so that it takes no longer in a module with many. */
export function variableSpot(root: Spot, rule: Rule, name: string): Spot {
  const models = root.models.flatMap((model) => {
    const own = lookup((model as Mapping).entries, name);
    return own ? [asMapping({ [name]: own })] : [];
  });
  return childSpot({ ...root, models }, rule, name);
}

/** What all the cases of a module have in common, under one rule of its hints. */
export interface Drawable {
  readonly root: Spot;
  readonly rule: Rule;
  /** Of the variables that may be set. */
  readonly spots: ReadonlyMap<string, Spot>;
  readonly names: readonly string[];
  readonly lists: readonly string[];
}

export const drawablesOf: (target: ModuleTarget) => Drawable[] = weaklyMemoized((target: ModuleTarget): Drawable[] => {
  const root = rootSpot(target);
  const held = new Set(target.guide?.shapeless);
  return root.hint.map((rule) => {
    const spots = Object.keys(target.variables.type.fields)
      .map((name) => [name, variableSpot(root, rule, name)] as const)
      .filter(([name, { hint }]) => hint.length > 0 && !held.has(name));
    const lists = spots.filter(([, { type }]) => kindOf(type) === "list").map(([name]) => name);
    return { root, rule, spots: new Map(spots), names: spots.map(([name]) => name), lists };
  });
});
