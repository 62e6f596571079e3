import { both, type Constraint, type Shape, UNCONSTRAINED } from "../model/values/constraint.js";
import { childType, isCollection, kindOf, type Type } from "../model/values/type.js";
import { InputError } from "../support/errors.js";
import { type Dictionary, mapValues } from "../support/records.js";
import type { Hint } from "./hint.js";
import { Json } from "./json.js";
import { Prerequisites } from "./prerequisites.js";
import { escaped, fromRe2 } from "./re2.js";
import { HintReader } from "./read-hint.js";
import { JSON_TYPE_OF } from "./read-value.js";

/** A hint as a file would have it. */
export type Written = Dictionary<unknown>;

/** More elements that all differ are seldom hit by chance. */
const MOST_DISTINCT = 4;

/** The hint for a constraint on a value of this type, less the parts that nothing can be drawn for. */
export function derivedHint(constraint: Constraint, type: Type): Written | undefined {
  const hints = constraint
    .map((shape) => defined(keywordsOf(shape, type)) ?? {})
    .filter((hint) => readDerived(hint, type));
  if (hints.length > 1) return { anyOf: hints };
  return defined(hints[0] ?? { type: constraint[0]?.isNull === false ? typeOf({ isNull: false }, type) : undefined });
}

/** `undefined` if a hints file with it would be refused. */
export function readDerived(hint: Written, type: Type): Hint | undefined {
  const reader = new HintReader(new Map(), new Prerequisites(new Map(), {}));
  try {
    const json = Json.parse({ file: "the module's validation", text: JSON.stringify(hint), isShipped: false });
    return reader.hint([json], { type, inModule: true, depth: 0 });
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

function keywordsOf(shape: Shape, type: Type): Written {
  if (shape.isNull) return { const: null };
  const { values, minimum, maximum, excluded = [], excludedPatterns = [] } = shape;
  const isOpen = (bound: number | undefined): boolean => bound !== undefined && excluded.includes(bound);
  const others = values ? [] : excluded.filter((value) => value !== minimum && value !== maximum);
  const barred = [
    ...(others.length > 0 ? [{ enum: others }] : []),
    ...excludedPatterns.map((pattern) => ({ pattern: fromRe2(pattern) })),
    ...(type === "dynamic" && shape.isNull === false && !values ? [{ type: "null" }] : []),
  ].filter((hint) => readDerived(hint, type));
  return {
    type: values ? undefined : typeOf(shape, type),
    enum: values?.filter((value) => !excluded.includes(value)),
    pattern: patternOf(shape),
    format: shape.format,
    [isOpen(minimum) ? "exclusiveMinimum" : "minimum"]: minimum,
    [isOpen(maximum) ? "exclusiveMaximum" : "maximum"]: maximum,
    not: barred.length > 1 ? { anyOf: barred } : barred[0],
    ...sizeKeywords(shape, type),
    ...childKeywords(shape, type),
  };
}

/** It keeps null out. Numbers are whole, as they are without a hint, unless their bounds suggest fractions. */
function typeOf({ isNull, isWhole, minimum = -1, maximum = 2 ** 32 }: Shape, type: Type): string | undefined {
  if (isNull !== false) return undefined;
  const hasFractions = maximum - minimum <= 1 || ![minimum, maximum].every(Number.isInteger);
  return type === "number" && (isWhole || !hasFractions) ? "integer" : JSON_TYPE_OF[kindOf(type)];
}

/** A string is drawn from one pattern, and one that is anchored says most. */
function patternOf({ patterns = [], prefix, suffix }: Shape): string | undefined {
  const all = patterns.map(fromRe2);
  const ends = (prefix ?? suffix) && `^${escaped(prefix ?? "")}.*${escaped(suffix ?? "")}$`;
  return all.find((pattern) => /^\^.*\$$/.test(pattern)) ?? (ends || all[0]);
}

function sizeKeywords({ minLength, maxLength }: Shape, type: Type): Written {
  const least = Math.min(minLength ?? 0, MOST_DISTINCT) || undefined;
  switch (kindOf(type)) {
    case "string":
      return { minLength, maxLength };
    case "list":
      return { minItems: minLength, maxItems: maxLength };
    case "set":
      return { minItems: least, maxItems: maxLength };
    case "map":
      return { minProperties: least, maxProperties: maxLength };
    default:
      return {};
  }
}

function childKeywords(
  { attributes = {}, elements = UNCONSTRAINED, keys = UNCONSTRAINED }: Shape,
  type: Type,
): Written {
  const kind = kindOf(type);
  const each = isCollection(type) ? derivedHint(elements, type.element) : undefined;
  if (kind === "list" || kind === "set") return { items: each };
  if (kind !== "map" && kind !== "object") return {};
  const named = Object.entries(attributes);
  const required = named.flatMap(([name, shapes]) => (shapes.every(({ isNull }) => isNull === false) ? [name] : []));
  return {
    properties: defined(mapValues(attributes, (own, name) => derivedHint(both(own, elements), childType(type, name)))),
    required: required.length > 0 ? required : undefined,
    additionalProperties: each,
    propertyNames: kind === "map" ? derivedHint(keys, "string") : undefined,
  };
}

function defined(hint: Written): Written | undefined {
  const entries = Object.entries(hint).filter(([, value]) => value !== undefined);
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}
