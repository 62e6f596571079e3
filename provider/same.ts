import type { Type } from "../model/values/type.js";
import { bareType, childType } from "../model/values/type.js";
import type { Value } from "../model/values/value.js";
import { childrenOf, typeOf } from "../model/values/value.js";

// The oracle compares values with other code. Share none with it, or both could be wrong together.

/** Whether a provider sees no change. An unknown is always one, and so is another type where `declared` is `dynamic`. */
export function isSame(a: Value | undefined, b: Value | undefined, declared?: Type): boolean {
  const [left, right] = [a, b].map((value) => value && spelling(value, declared));
  return left !== undefined && left === right;
}

/** Equal values have one spelling. What is not wholly known has none. */
function spelling(value: Value, declared?: Type): string | undefined {
  if (value.kind === "unknown") return undefined;
  if (value.kind === "null") return "null";
  const isOrdered = "items" in value && value.kind !== "set";
  const children = childrenOf(value).map(([key, child]) => {
    const text = spelling(child, declared && childType(declared, key));
    return text && ("entries" in value ? `${JSON.stringify(key)}:${text}` : text);
  });
  if (children.includes(undefined)) return undefined;
  const type = declared === "dynamic" ? JSON.stringify(bareType(typeOf(value))) : "";
  if ("value" in value) return `${value.kind}${JSON.stringify(value.value)}`;
  return `${type}${"entries" in value ? "{" : "["}${isOrdered ? children : children.sort()})`;
}
