import { equivalent, mismatches, type Pair } from "../model/values/compare.js";
import { defaultOf } from "../model/values/made-up.js";
import type { Path } from "../model/values/path.js";
import { fieldsAlong, fieldsIn, isComputed, sameType, type Type, typeAt } from "../model/values/type.js";
import { isUnset, isWhollyKnown, typeOf, type Value } from "../model/values/value.js";

// What a configuration asks of an object under the synthetic provider's rules. The provider decides that with code of
// its own, so that a mistake in either shows as a disagreement.

/** Where the configuration asks for something other than the prior state has. */
export function configuredChanges(type: Type, config: Value, prior: Value): Path[] {
  return mismatches(config, prior, {
    type,
    judge: (pair) => fieldRule(pair) ?? (changesType(pair) ? false : undefined),
  });
}

/** Where a planned object is not what the configuration asks for. */
export function departuresFromConfig(type: Type, config: Value, planned: Value): Path[] {
  const judge = (pair: Pair): boolean | undefined =>
    fieldRule(pair) ?? (pair.expected.kind === "unknown" ? !isWhollyKnown(pair.actual) : undefined);
  return mismatches(config, planned, { type, judge });
}

/** Whether a change at `path` needs a new object: a field above it, at it or inside it forces replacement. */
export function forcesReplacement(type: Type, path: Path): boolean {
  return [...fieldsAlong(type, path), ...fieldsIn(typeAt(type, path))].some((field) => field?.forcesReplace);
}

function sameIgnoringCase(a: Value, b: Value): boolean {
  return a.kind === "string" && b.kind === "string" && a.value.toLowerCase() === b.value.toLowerCase();
}

function fieldRule({ field, expected: config, actual }: Pair): boolean | undefined {
  if (!field) return undefined;
  if (field.writeOnly) return actual.kind === "null";
  if (field.presence === "computed") return true;
  if (isUnset(field, config) && isComputed(field)) {
    return field.behaviour !== "defaulted" || equivalent(defaultOf(field), actual);
  }
  return field.behaviour === "case-insensitive" && sameIgnoringCase(config, actual) ? true : undefined;
}

/** Whether two known values at a `dynamic` place have different types, which is a change even if they read the same. */
function changesType({ expected, actual, type }: Pair): boolean {
  if (type !== "dynamic" || expected.kind === "null" || actual.kind === "null") return false;
  return isWhollyKnown(expected) && isWhollyKnown(actual) && !sameType(typeOf(expected), typeOf(actual));
}
