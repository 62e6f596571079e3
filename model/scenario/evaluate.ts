import { lookup, mapValues } from "../../support/records.js";
import { equivalent } from "../values/compare.js";
import { madeUp } from "../values/made-up.js";
import { childType, type Field, isBlock, isCollection, isComputed, type Type } from "../values/type.js";
import { holdsSensitive, mappingOf, nullOf, sequenceOf, stringOf, unknownOf, type Value } from "../values/value.js";
import { type Expression, effectiveType, type Reference } from "./expression.js";

/** Supplies what an expression does not say by itself. */
export interface Scope {
  readonly resolve?: (reference: Reference) => Value;
  readonly instanceKey?: string;
  /** The value of a field that is left out, if not null or empty. */
  readonly omitted?: (field: Field) => Value | undefined;
}

/** The value of an expression at plan time, converted to `declared`. */
export function evaluate(declared: Type, expression: Expression, scope: Scope = {}): Value {
  const type = effectiveType({ type: declared, expression });
  const unknown = expression.unknown === "untyped" ? unknownOf(declared) : unknownOf(type);
  const value = expression.unknown ? unknown : evaluateKnown(type, expression, scope);
  return expression.sensitive ? { ...value, sensitive: true } : value;
}

/** An object as a remote system would hold it: the computed fields that `expression` leaves out have values. */
export function evaluateStored(type: Type, expression: Expression, token: string): Value {
  let made = 0;
  const omitted = (field: Field): Value | undefined =>
    isComputed(field) ? madeUp(field, `${token}-${++made}`) : undefined;
  return evaluate(type, expression, { omitted });
}

function evaluateKnown(type: Type, expression: Expression, scope: Scope): Value {
  switch (expression.kind) {
    case "null":
      return nullOf(type);
    case "bool":
      return { kind: "bool", value: expression.value };
    case "number":
      return { kind: "number", value: expression.value };
    case "string":
      return stringOf(expression.value.normalize("NFC"));
    case "instance-key":
      return stringOf(scope.instanceKey ?? "");
    case "reference":
      return scope.resolve?.(expression) ?? unknownOf("string");
    case "sequence": {
      const items = expression.items.map((item, index) => evaluate(childType(type, index), item, scope));
      const value = sequenceOf(type, items);
      return value.kind === "set" ? { ...value, items: distinct(items) } : value;
    }
    case "mapping": {
      const { entries } = expression;
      if (typeof type === "string" || type.kind !== "object") {
        return mappingOf(
          type,
          mapValues(entries, (entry, key) => evaluate(childType(type, key), entry, scope)),
        );
      }
      const fields = mapValues(type.fields, (field, name) => {
        const entry = lookup(entries, name);
        return entry ? evaluate(field.type, entry, scope) : evaluateOmitted(field, scope);
      });
      return mappingOf(type, fields);
    }
  }
}

/** Of equal elements a sensitive one stays, since it makes its whole set sensitive. */
function distinct(items: readonly Value[]): Value[] {
  const marked = items.filter(holdsSensitive);
  return items
    .filter((item, index) => !items.slice(0, index).some((earlier) => equivalent(earlier, item)))
    .map((first) => marked.find((item) => equivalent(item, first)) ?? first);
}

function evaluateOmitted(field: Field, scope: Scope): Value {
  const { type } = field;
  if (field.syntax === "group") return evaluate(type, { kind: "mapping", entries: {} }, scope);
  if (isBlock(field) && isCollection(type)) return type.kind === "map" ? mappingOf(type, {}) : sequenceOf(type, []);
  return scope.omitted?.(field) ?? nullOf(type);
}
