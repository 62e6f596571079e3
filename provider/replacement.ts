import { defaultOf } from "../model/values/made-up.js";
import type { Path } from "../model/values/path.js";
import type { Schema } from "../model/values/schema.js";
import {
  childType,
  type Field,
  fieldsIn,
  fieldsOf,
  isBlock,
  isComputed,
  sameType,
  type Type,
} from "../model/values/type.js";
import { childOf, childrenOf, isUnset, typeOf, type Value } from "../model/values/value.js";
import { lookup } from "../support/records.js";
import { isSame } from "./same.js";

// The oracle decides the same with other code. Share none with it, or both could be wrong together.

/** The places at which an existing object can't be made to fit its configuration by an update. */
export function replacePathsFor({ type, fault }: Schema, config: Value, prior: Value): Path[] {
  return misfits({ type }, config, prior, fault === "always-replaces");
}

/** Whether a field that ignores case is asked for the string that it has. */
export function isRespelling({ behaviour }: Field, asked: Value, held: Value): boolean {
  if (behaviour !== "case-insensitive" || asked.kind !== "string" || held.kind !== "string") return false;
  return asked.value.toLowerCase() === held.value.toLowerCase();
}

/** Walks down the schema as a provider's SDK does. `isFixed` says that a field further up forces replacement. */
function misfits(field: Field, asked: Value | undefined, held: Value | undefined, isFixed: boolean): Path[] {
  const { type, forcesReplace = false } = field;
  const whole = isFixed || forcesReplace || fieldsIn(type).some((inner) => inner.forcesReplace) ? [[]] : [];
  if (whole.length === 0 || !asked || !held) return whole;
  const below = asked.kind === "unknown" && !isFixed && !forcesReplace ? heldBelow(type, held) : [];
  if (below.length > 0) return below;
  const fits = fitsAsAWhole(field, asked, held);
  if (fits !== undefined) return fits ? [] : whole;
  const keys = new Set([asked, held].flatMap(childrenOf).map(([key]) => key));
  return [...keys].flatMap((key) => {
    const child = lookup(fieldsOf(type), key) ?? { type: childType(type, key) };
    const inside = misfits(child, childOf(asked, key), childOf(held, key), isFixed || forcesReplace);
    return inside.map((path) => [key, ...path]);
  });
}

/** The prior object's attributes that force replacement. An SDK names these below a block that is unknown, too. */
function heldBelow(type: Type, held: Value): Path[] {
  return (held.kind === "set" ? [] : childrenOf(held)).flatMap(([key, child]) =>
    lookup(fieldsOf(type), key)?.forcesReplace
      ? [[key]]
      : heldBelow(childType(type, key), child).map((path) => [key, ...path]),
  );
}

/** Undefined where the parts decide. A provider can't name a place inside a set or a `dynamic` value. */
function fitsAsAWhole(field: Field, asked: Value, held: Value): boolean | undefined {
  if (field.writeOnly) return held.kind === "null";
  if (field.presence === "computed" || isRespelling(field, asked, held)) return true;
  if (isBlock(field) && isComputed(field) && isUnset(field, asked)) return true;
  if (asked.kind === "null") {
    if (!isComputed(field)) return held.kind === "null";
    return field.behaviour !== "defaulted" || isSame(defaultOf(field), held);
  }
  if (field.type === "dynamic") return isSame(asked, held) && sameType(typeOf(asked), typeOf(held));
  if (asked.kind === "set" && held.kind === "set") {
    return canPair({ type: childType(field.type, 0) }, asked.items, held.items);
  }
  return [asked, held].every((side) => "items" in side || "entries" in side) ? undefined : isSame(asked, held);
}

/** Whether each element that is asked for fits an element of its own, and none is left over. */
function canPair(element: Field, [first, ...rest]: readonly Value[], held: readonly Value[]): boolean {
  if (!first) return held.length === 0;
  return held.some(
    (one, at) => misfits(element, first, one, true).length === 0 && canPair(element, rest, held.toSpliced(at, 1)),
  );
}
