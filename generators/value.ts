import { type Expression, mapChildExpressions } from "../model/scenario/expression.js";
import { type Field, isBlock, isCollection, type Type } from "../model/values/type.js";
import { mapValues } from "../support/records.js";
import { drawKey, drawNumber, drawString } from "./literals.js";
import type { Random } from "./random.js";
import { drawConcreteType } from "./synthetic/schema.js";

const NULL: Expression = { kind: "null" };

/** A known value of a declared type, or the body of a block. */
export function drawValue(random: Random, type: Type, areBlocks: boolean = false): Expression {
  if (type === "string") return { kind: type, value: drawString(random) };
  if (type === "number") return { kind: type, value: drawNumber(random) };
  if (type === "bool") return { kind: type, value: random.chance(0.5) };
  if (type === "dynamic") return drawLiteral(random, drawConcreteType(random));
  if (type.kind === "object")
    return { kind: "mapping", entries: mapValues(type.fields, (one) => drawSetting(random, one)) };
  if (type.kind === "tuple") return { kind: "sequence", items: type.elements.map((one) => drawElement(random, one)) };
  return drawCollection(random, type.kind, () => drawElement(random, type.element, areBlocks));
}

/** What is written for a field, if anything is. */
export function drawSetting(random: Random, field: Field): Expression | undefined {
  if (field.presence === "computed") return undefined;
  if (field.presence !== "required" && random.chance(field.presence ? 0.4 : 0.15)) {
    return !isBlock(field) && random.chance(0.2) ? NULL : undefined;
  }
  const value = drawValue(random, field.type, isBlock(field));
  return isBlock(field) && random.uses("dynamic-blocks", 0.3) ? { ...value, generated: true } : value;
}

export function drawElement(random: Random, type: Type, isBlockBody: boolean = false): Expression {
  return !isBlockBody && random.uses("null-elements", 0.25) ? NULL : drawValue(random, type);
}

/** A value that has this type where no schema converts it. */
export function drawLiteral(random: Random, type: Type, exactly: boolean = false): Expression {
  if (typeof type === "string") return drawValue(random, type === "dynamic" ? "string" : type);
  if (!isCollection(type)) {
    const part = (inner: Type): Expression =>
      !exactly && random.uses("null-elements", 0.15) ? NULL : drawLiteral(random, inner, exactly);
    return type.kind === "tuple"
      ? { kind: "sequence", items: type.elements.map(part) }
      : { kind: "mapping", entries: mapValues(type.fields, (field) => part(field.type)) };
  }
  const collection = drawCollection(random, type.kind, () => drawLiteral(random, type.element, true), exactly ? 1 : 0);
  const takesNulls = type.kind !== "map" && typeof type.element === "string";
  const withNulls = mapChildExpressions(collection, (element, key) =>
    takesNulls && key !== 0 && random.uses("null-elements", 0.25) ? NULL : element,
  );
  return { ...withNulls, convert: type.kind } as Expression;
}

function drawCollection(random: Random, kind: string, element: () => Expression, least: number = 0): Expression {
  const items = Array.from({ length: Math.max(least, random.weighted([1, 0], [3, 1], [4, 2], [1, 3])) }, element);
  if (kind !== "map") return { kind: "sequence", items };
  return { kind: "mapping", entries: Object.fromEntries(items.map((item) => [drawKey(random), item])) };
}
