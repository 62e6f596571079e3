import {
  childSlot,
  isPlumbing,
  type JsonType,
  type Rule,
  requiredNames,
  type Slot,
  sizeRange,
} from "../../hints/hint.js";
import { breach } from "../../hints/misfit.js";
import { withNeeded } from "../../hints/possible.js";
import { JSON_TYPE_OF } from "../../hints/read-value.js";
import { childExpressions, type Expression } from "../../model/scenario/expression.js";
import { fieldsOf, isBlock, kindOf } from "../../model/values/type.js";
import { InputError } from "../../support/errors.js";
import { lookup } from "../../support/records.js";
import { drawKey } from "../literals.js";
import type { Random } from "../random.js";
import { tryNumber, tryString } from "./scalar.js";

const TRIES = 40;
/** For what has no witness to fall back on. */
const MORE_TRIES = 1000;
/** The most elements that are drawn because a hint allows that many. */
const LARGEST = 20;

/** Few modules expect a null that their defaults don't have, and one is enough to have a case rejected. */
export const NULL_IN_MODULE = 0.003;

const NULL: Expression = { kind: "null" };

/** A known value that keeps the slot's hint. `near` is a value to stay close to, such as a variable's default. */
export function drawHinted(random: Random, slot: Slot, near?: Expression): Expression {
  for (let tries = 1; tries <= MORE_TRIES; tries++) {
    const rule = random.pick(slot.hint);
    const value = rule.witness && tries > TRIES ? rule.witness : tryValue(random, slot, rule, near);
    if (!breach(slot, rule, value)) return value;
  }
  throw new InputError(`${slot.hint[0]?.place?.() ?? "the schema"}: no valid value was found in ${MORE_TRIES} tries`);
}

/** An element of a collection, which may be null. */
export function drawHintedElement(random: Random, slot: Slot, near?: Expression): Expression {
  const isNull = !slot.isBlock && random.uses("null-elements", slot.inModule ? NULL_IN_MODULE : 0.2);
  return isNull && slot.hint.some((rule) => !breach(slot, rule, NULL)) ? NULL : drawHinted(random, slot, near);
}

export function drawHintedKey(random: Random, rule: Rule): string {
  const named = Object.keys(rule.children ?? {});
  if (named.length > 0 && random.chance(0.6)) return random.pick(named);
  const key = rule.keys?.length ? drawHinted(random, { type: "string", hint: rule.keys }) : undefined;
  return key?.kind === "string" ? key.value : drawKey(random);
}

/** The attributes of an object that may be drawn. */
export function drawableNames(random: Random, slot: Slot, rule: Rule): string[] {
  const fields = Object.entries(fieldsOf(slot.type));
  const names = fields.flatMap(([name, field]) => {
    const isWanted = !isPlumbing(name, field) || lookup(rule.children ?? {}, name);
    return isWanted && field.presence !== "computed" && (!field.writeOnly || random.has("write-only")) ? [name] : [];
  });
  const all = kindOf(slot.type) === "object" ? names : Object.keys(rule.children ?? {});
  return all.filter((name) => childSlot(slot, rule, name).hint.length > 0);
}

function tryValue(random: Random, slot: Slot, rule: Rule, near?: Expression): Expression {
  const listed =
    rule.references ?? rule.values ?? (rule.examples?.length && random.chance(0.6) ? rule.examples : undefined);
  if (listed) {
    const value = random.pick<Expression>(listed);
    return rule.unique && value.kind === "string" ? { ...value, unique: true } : value;
  }
  switch (JSON_TYPE_OF[kindOf(slot.type)] ?? chooseType(random, rule, near)) {
    case "string":
      return tryString(random, rule, near);
    case "boolean":
      return { kind: "bool", value: random.chance(0.5) };
    case "array":
      return trySequence(random, slot, rule, near);
    case "object":
      return tryMapping(random, slot, rule, near);
    case "null":
      return NULL;
    default:
      return tryNumber(random, rule, near);
  }
}

/** For a `dynamic` place. With nothing to go by it is a string, so that the elements of a collection agree. */
function chooseType(random: Random, rule: Rule, near?: Expression): JsonType {
  if (rule.types?.length) return random.pick(rule.types);
  if (rule.text) return "string";
  if (rule.minimum || rule.maximum || near?.kind === "number") return "number";
  if (rule.children || rule.keys || near?.kind === "mapping") return "object";
  if (rule.otherChildren || near?.kind === "sequence") return "array";
  return near?.kind === "bool" ? "boolean" : "string";
}

function drawSize(random: Random, slot: Slot, rule: Rule): number {
  const [least, most] = sizeRange(slot, rule);
  if (rule.otherChildren?.length === 0) return 0;
  const size = random.weighted([3, 0], [8, 1], [6, 2], [2, 3], [most <= LARGEST && 1, most]);
  return Math.min(most, Math.max(least, size));
}

/** The part of `near` under this key, or else any of its elements. */
function nearChild(slot: Slot, near: Expression | undefined, key: string | number): Expression | undefined {
  const children = near ? childExpressions(near) : [];
  const isUniform = !["object", "tuple"].includes(kindOf(slot.type));
  return (children.find(([at]) => at === key) ?? (isUniform ? children[0] : undefined))?.[1];
}

function trySequence(random: Random, slot: Slot, rule: Rule, near?: Expression): Expression {
  const { type } = slot;
  const length =
    typeof type !== "string" && type.kind === "tuple" ? type.elements.length : drawSize(random, slot, rule);
  const items = Array.from({ length }, (_, index) =>
    drawHintedElement(random, childSlot(slot, rule, index), nearChild(slot, near, index)),
  );
  return { kind: "sequence", items };
}

function tryMapping(random: Random, slot: Slot, rule: Rule, near?: Expression): Expression {
  const isObject = kindOf(slot.type) === "object";
  const free = isObject ? [] : Array.from({ length: drawSize(random, slot, rule) }, () => drawHintedKey(random, rule));
  const entries = [...new Set([...chooseNames(random, slot, rule), ...free])].flatMap((name) => {
    const child = childSlot(slot, rule, name);
    if (child.hint.length === 0) return [];
    const value = (isObject ? drawHinted : drawHintedElement)(random, child, nearChild(slot, near, name));
    const isGenerated = isBlock(child.field) && random.uses("dynamic-blocks", 0.2);
    return [[name, isGenerated ? { ...value, generated: true } : value]];
  });
  return { kind: "mapping", entries: Object.fromEntries(entries) };
}

/** Often few: each attribute is one more chance for a validator to refuse them all. */
function chooseNames(random: Random, slot: Slot, rule: Rule): string[] {
  const drawable = drawableNames(random, slot, rule);
  const required = requiredNames(slot.type, rule);
  const share = Math.min(0.7, random.weighted([2, 0.5], [4, 1.5], [3, 3], [1, 8]) / Math.max(1, drawable.length));
  let chosen = [...required, ...drawable.filter((name) => !required.includes(name) && random.chance(share))];
  for (const { names, least, most } of rule.groups ?? []) {
    const present = names.filter((name) => chosen.includes(name));
    if (present.length < least) chosen.push(random.pick(names));
    if (present.length <= most) continue;
    const kept = present.find((name) => required.includes(name)) ?? random.pick(present);
    chosen = chosen.filter((name) => name === kept || !names.includes(name));
  }
  const order = Object.keys(fieldsOf(slot.type));
  return withNeeded(rule, chosen).sort((a, b) => order.indexOf(a) - order.indexOf(b));
}
