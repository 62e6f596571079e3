import type { Constraint } from "../model/values/constraint.js";
import { childType, type ObjectType } from "../model/values/type.js";
import { type Dictionary, lookup, mapValues } from "../support/records.js";
import { derivedHint, readDerived } from "./derived.js";
import { childSlot, type Hints, type Rule, VARIABLES } from "./hint.js";

/** Hints for all of a module's variables, cut down to those in `type`. The others have their values from elsewhere. */
export function narrowedTo(type: ObjectType, hints: Hints): Hints {
  const isFuzzed = (name: string): boolean => lookup(type.fields, name) !== undefined;
  const all = hints.schemas[VARIABLES]?.type.fields ?? {};
  const never = mapValues(all, (_, name) => (isFuzzed(name) ? undefined : []));
  return {
    ...withRules(hints, (rule) => ({
      ...rule,
      children: { ...rule.children, ...never },
      required: rule.required?.filter(isFuzzed),
    })),
    schemas: { [VARIABLES]: { type } },
  };
}

/** With the hints that the module's own constraints give, for each variable that has none and may be drawn. */
export function withDerived(type: ObjectType, hints: Hints, constraints: Dictionary<Constraint>): Hints {
  const derived = mapValues(type.fields, (_, name) => {
    const written = derivedHint(lookup(constraints, name) ?? [], childType(type, name));
    return written && readDerived(written, childType(type, name));
  });
  return withRules(hints, (rule) => {
    const isDrawn = (name: string): boolean => childSlot({ type, hint: [rule] }, rule, name).hint.length > 0;
    const beneath = mapValues(derived, (hint, name) => (isDrawn(name) ? hint : undefined));
    return { ...rule, children: { ...beneath, ...rule.children } };
  });
}

function withRules(hints: Hints, change: (rule: Rule) => Rule): Hints {
  const hint = hints.of(VARIABLES).map(change);
  return { ...hints, of: () => hint };
}
