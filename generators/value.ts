import { type Expression, mapChildExpressions } from "../model/expression.js";
import { mapValues } from "../model/records.js";
import { type Field, isBlock, isCollection, type Type } from "../model/type.js";
import type { Dice } from "./dice.js";
import { drawKey, drawNumber, drawString } from "./literals.js";
import { drawConcreteType } from "./schema.js";

const NULL: Expression = { kind: "null" };

/** A known value of a declared type, or the body of a block. */
export function drawValue(dice: Dice, type: Type, areBlocks: boolean = false): Expression {
  if (type === "string") return { kind: type, value: drawString(dice) };
  if (type === "number") return { kind: type, value: drawNumber(dice) };
  if (type === "bool") return { kind: type, value: dice.chance(0.5) };
  if (type === "dynamic") return drawLiteral(dice, drawConcreteType(dice));
  if (type.kind === "object")
    return { kind: "mapping", entries: mapValues(type.fields, (one) => drawSetting(dice, one)) };
  if (type.kind === "tuple") return { kind: "sequence", items: type.elements.map((one) => drawElement(dice, one)) };
  return drawCollection(dice, type.kind, () => drawElement(dice, type.element, areBlocks));
}

/** What is written for a field, if anything is. */
export function drawSetting(dice: Dice, field: Field): Expression | undefined {
  if (field.presence === "computed") return undefined;
  if (field.presence !== "required" && dice.chance(field.presence ? 0.4 : 0.15)) {
    return !isBlock(field) && dice.chance(0.2) ? NULL : undefined;
  }
  const value = drawValue(dice, field.type, isBlock(field));
  return isBlock(field) && dice.uses("dynamic-blocks", 0.3) ? { ...value, generated: true } : value;
}

export function drawElement(dice: Dice, type: Type, isBlockBody: boolean = false): Expression {
  return !isBlockBody && dice.uses("null-elements", 0.25) ? NULL : drawValue(dice, type);
}

/** A value that has this type where no schema converts it. */
export function drawLiteral(dice: Dice, type: Type, exactly: boolean = false): Expression {
  if (typeof type === "string") return drawValue(dice, type === "dynamic" ? "string" : type);
  if (!isCollection(type)) {
    const part = (inner: Type): Expression =>
      !exactly && dice.uses("null-elements", 0.15) ? NULL : drawLiteral(dice, inner, exactly);
    return type.kind === "tuple"
      ? { kind: "sequence", items: type.elements.map(part) }
      : { kind: "mapping", entries: mapValues(type.fields, (field) => part(field.type)) };
  }
  const collection = drawCollection(dice, type.kind, () => drawLiteral(dice, type.element, true), exactly ? 1 : 0);
  const takesNulls = type.kind !== "map" && typeof type.element === "string";
  const withNulls = mapChildExpressions(collection, (element, key) =>
    takesNulls && key !== 0 && dice.uses("null-elements", 0.25) ? NULL : element,
  );
  return { ...withNulls, convert: type.kind } as Expression;
}

function drawCollection(dice: Dice, kind: string, element: () => Expression, least: number = 0): Expression {
  const items = Array.from({ length: Math.max(least, dice.weighted([1, 0], [3, 1], [4, 2], [1, 3])) }, element);
  if (kind !== "map") return { kind: "sequence", items };
  return { kind: "mapping", entries: Object.fromEntries(items.map((item) => [drawKey(dice), item])) };
}
