import { defaultOf } from "../model/values/made-up.js";
import type { Path } from "../model/values/path.js";
import type { Schema } from "../model/values/schema.js";
import { childType, isBlock, isComputed } from "../model/values/type.js";
import { childOf, isUnset, mapFields, nullOf, unknownOf, type Value, valueAt } from "../model/values/value.js";
import { isRespelling, replacePathsFor } from "./replacement.js";
import { isSame } from "./same.js";

export interface PlanInput {
  readonly prior: Value;
  readonly proposed: Value;
  readonly config: Value;
}

export interface Planned {
  readonly value: Value;
  readonly replacePaths: readonly Path[];
}

/**
 * Plans a change as a provider that keeps the contract does: it starts from the engine's proposal, and decides only
 * what the configuration leaves to it. Elements of a set can't be traced to the configuration, so there it only marks
 * missing computed values as unknown.
 */
export function planChange(schema: Schema, input: PlanInput): Planned {
  const { type } = schema;
  const { prior, config } = input;
  if (input.proposed.kind === "null") return { value: input.proposed, replacePaths: [] };

  const isNull = (path: Path): boolean => valueAt(config, path)?.kind === "null";
  const normalised = mapFields(type, input.proposed, (field, value, path) => {
    if (field.writeOnly) return nullOf(field.type);
    if (field.behaviour === "defaulted" && isNull(path)) return defaultOf(field);
    const earlier = valueAt(prior, path);
    if (isBlock(field) && isComputed(field) && isUnset(field, value)) return earlier ?? defaultOf(field);
    return earlier && isRespelling(field, value, earlier) ? earlier : value;
  });

  const changes = Object.keys(type.fields).filter(
    (name) => !isSame(childOf(prior, name), childOf(normalised, name), childType(type, name)),
  );
  const value = mapFields(type, normalised, (field, current, path) => {
    const isStale =
      (field.behaviour === "recomputed" && changes.length > 0) ||
      (prior.kind !== "null" && changes.includes(field.derivedFrom ?? ""));
    const isUndecided = current.kind === "null" || (isStale && isNull(path));
    return isComputed(field) && isUndecided ? unknownOf(field.type) : current;
  });

  return { value, replacePaths: prior.kind === "null" ? [] : replacePathsFor(schema, config, prior) };
}
