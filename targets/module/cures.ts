import { moduleTraits } from "../../features/named-traits.js";
import type { ModuleTarget } from "../../generators/module/drawable.js";
import { customaryVariables } from "../../generators/module/guide.js";
import { sampleValues, withoutFields } from "../../generators/module/input-drawer.js";
import { leaveBoundaries } from "../../generators/shrink/module.js";
import { sitesAt } from "../../hcl/read/sites.js";
import { fingerprint } from "../../hints/misfit.js";
import type { Cure } from "../../model/findings/cure.js";
import type { Violation } from "../../model/findings/violation.js";
import type { Expression } from "../../model/scenario/expression.js";
import { settled } from "../../model/scenario/expression.js";
import type { ModuleScenario } from "../../model/scenario/scenario.js";
import { variablesSet } from "../../model/scenario/variables.js";
import { lookup, uniqueBy } from "../../support/records.js";

const OTHER_VALUES = 5;

/** For each variable that a scenario sets: to leave it unset or, where it is required, to give it other values. */
export function possibleCures(scenario: ModuleScenario, { facts }: Violation, inputs: Required<ModuleTarget>): Cure[] {
  const { aims } = inputs.guide;
  // An input keeps its customary variables, whether or not they have a part in the violation.
  const read = aims && facts?.source && aims.readBy(sitesAt(facts.source, aims.tree)).variables;
  const idle = read ? customaryVariables(inputs.guide, inputs.defaults).filter((name) => !read.includes(name)) : [];
  return variablesSet(scenario)
    .filter((name) => !idle.includes(name))
    .flatMap((name): Cure[] => {
      if (!isRequired(scenario, name)) return [{ [name]: null }];
      const written = inputs.guide.starts
        .flatMap(({ values }) => lookup(values, name) ?? [])
        .slice(0, 1)
        .map((value) => withoutFields(settled(value), lookup(inputs.guide.heldFields ?? {}, name)));
      const values = uniqueBy([...written, ...sampleValues(inputs, name, OTHER_VALUES)], fingerprint);
      return values.map((value) => ({ [name]: value }));
    });
}

/**
 * Shrinking has tried a witness without each optional variable, and with an ordinary value in place of each empty, zero
 * or negative one. What is still there is needed.
 */
export function impliedCure(scenario: ModuleScenario): Cure {
  const ordinary = leaveBoundaries(scenario)
    .map((edit) => edit(scenario))
    .filter((other) => moduleTraits(other).length < moduleTraits(scenario).length);
  const entries = variablesSet(scenario).flatMap((name): [string, Expression | null][] => {
    if (!isRequired(scenario, name)) return [[name, null]];
    const valuesIn = ({ steps }: ModuleScenario): Expression[] => steps.flatMap((step) => lookup(step, name) ?? []);
    const own = valuesIn(scenario).map(fingerprint);
    const other = ordinary.flatMap(valuesIn).find((value) => !own.includes(fingerprint(value)));
    return other ? [[name, other]] : [];
  });
  return Object.fromEntries(entries);
}

function isRequired({ variables }: ModuleScenario, name: string): boolean {
  return lookup(variables.fields, name)?.presence === "required";
}
