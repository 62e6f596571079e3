import BigNumber from "bignumber.js";
import { childExpressions, type Expression, type Mapping, type Reference } from "../model/scenario/expression.js";
import type { Path } from "../model/values/path.js";
import { kindOf } from "../model/values/type.js";
import { lookup } from "../support/records.js";
import { childSlot, type JsonType, type Rule, requiredNames, type Slot, sizeRange } from "./hint.js";
import { SUFFIXES } from "./text.js";

/** Why a value is outside its hint, and where inside it. */
interface Misfit {
  readonly path: Path;
  readonly problem: string;
}

/** How far a provider's number may go where its hint sets no bound: validators accept keys of a million bits. */
const SMALL = 100;

/** Marks other than `unique` make no difference. The value must have the slot's type. */
export function misfit(slot: Slot, expression: Expression): Misfit | undefined {
  let first: Misfit | undefined;
  for (const rule of slot.hint) {
    const found = breach(slot, rule, expression);
    if (!found) return undefined;
    first ??= found;
  }
  return first ?? { path: [], problem: "must not be set" };
}

export function breach(slot: Slot, rule: Rule, expression: Expression): Misfit | undefined {
  if (expression.kind === "null" && slot.field && !slot.inModule) return undefined;
  const problem = choiceProblem(slot, rule, expression) ?? kindProblem(slot, rule, expression);
  if (problem) return { path: [], problem };
  for (const [key, child] of childExpressions(expression)) {
    const found = misfit(childSlot(slot, rule, key), child);
    if (found) return { ...found, path: [key, ...found.path] };
  }
  return expression.kind === "mapping" ? attributesMisfit(slot, rule, expression) : undefined;
}

/** Equal for expressions that give the same value, whatever their marks and the order of their keys. */
export function fingerprint(expression: Expression): string {
  if (expression.kind === "reference") return `${expression.resource}.${expression.attribute}`;
  if (expression.kind === "number") return new BigNumber(expression.value).toString();
  if ("value" in expression) return JSON.stringify(expression.value) + (expression.unique ? "+" : "");
  const children = childExpressions(expression).map(([key, child]) => `${JSON.stringify(key)}:${fingerprint(child)}`);
  return `${expression.kind}(${children.sort().join()})`;
}

function choiceProblem(slot: Slot, rule: Rule, expression: Expression): string | undefined {
  const isAmong = (choices: readonly Expression[]): boolean =>
    choices.map(fingerprint).includes(fingerprint({ ...expression, unique: undefined }));
  if (rule.references) return isAmong(rule.references) ? undefined : `must refer to ${spell(rule.references)}`;
  if (rule.values && !isAmong(rule.values)) return "must be one of the values that the hint lists";
  if (rule.types && !jsonTypesOf(expression).some((type) => rule.types?.includes(type))) {
    return `must be of type ${rule.types.join(" or ")}`;
  }
  const isExcluded =
    rule.not && !misfit({ ...slot, hint: rule.not, inModule: true }, { ...expression, unique: undefined });
  return isExcluded ? 'is excluded by "not"' : undefined;
}

function spell(references: readonly Reference[]): string {
  return references.map(fingerprint).join(" or ");
}

function jsonTypesOf(expression: Expression): JsonType[] {
  switch (expression.kind) {
    case "number":
      return new BigNumber(expression.value).isInteger() ? ["integer", "number"] : ["number"];
    case "bool":
      return ["boolean"];
    case "sequence":
      return ["array"];
    case "mapping":
      return ["object"];
    case "null":
      return ["null"];
    default:
      return ["string"];
  }
}

function kindProblem(slot: Slot, rule: Rule, expression: Expression): string | undefined {
  if (expression.unique && !(rule.unique && expression.kind === "string")) return "must not be marked unique";
  switch (expression.kind) {
    case "reference":
      return rule.references && expression.via === "first" ? undefined : "must not be this reference";
    case "instance-key":
      return "must not be an instance's key";
    case "string": {
      if (rule.unique && !expression.unique) return "must be marked unique";
      const written = rule.unique ? SUFFIXES.map((suffix) => expression.value + suffix) : [expression.value];
      return written.map((text) => rule.text?.problem(text)).find(Boolean);
    }
    case "number":
      return numberProblem(slot, rule, expression.value);
    case "sequence":
    case "mapping":
      return collectionProblem(slot, rule, expression);
    default:
      return undefined;
  }
}

function numberProblem({ inModule }: Slot, rule: Rule, text: string): string | undefined {
  if (!/^-?\d+(\.\d+)?$/.test(text)) return "must be a decimal number";
  const number = new BigNumber(text);
  const { minimum, maximum, multipleOf, values = [], examples = [] } = rule;
  if (minimum && (minimum.exclusive ? number.lte(minimum.value) : number.lt(minimum.value))) {
    return `must be ${minimum.exclusive ? "above" : "at least"} ${minimum.value.toFixed()}`;
  }
  if (maximum && (maximum.exclusive ? number.gte(maximum.value) : number.gt(maximum.value))) {
    return `must be ${maximum.exclusive ? "below" : "at most"} ${maximum.value.toFixed()}`;
  }
  if (multipleOf && !number.mod(multipleOf).isZero()) return `must be a multiple of ${multipleOf.toFixed()}`;
  if (inModule || [...values, ...examples].map(fingerprint).includes(number.toString())) return undefined;
  const [least, most] = numberRange(rule);
  return number.gte(least) && number.lte(most) ? undefined : "must be small, since its hint sets no bound";
}

/** The rule's bounds, with small ones in place of those that it lacks. */
export function numberRange({ minimum, maximum, multipleOf }: Rule): [least: BigNumber, most: BigNumber] {
  const reach = BigNumber.max(SMALL, multipleOf ?? 0);
  return [
    minimum?.value ?? BigNumber.min(0, maximum?.value ?? 0).minus(reach),
    maximum?.value ?? BigNumber.max(0, minimum?.value ?? 0).plus(reach),
  ];
}

function collectionProblem(slot: Slot, rule: Rule, expression: Expression): string | undefined {
  if (kindOf(slot.type) === "object") return undefined;
  const children = childExpressions(expression);
  const distinct = new Set(children.map(([, child]) => fingerprint(child))).size;
  const [least, most] = sizeRange(slot, rule);
  if ((kindOf(slot.type) === "set" ? distinct : children.length) < least) return `must have at least ${least} elements`;
  if (children.length > most) return `must have at most ${most} elements`;
  if (rule.uniqueItems && distinct < children.length) return "must not have equal elements";
  const shared = rule.uniqueBy?.find((name) => {
    const values = children.flatMap(([, child]) =>
      child.kind === "mapping" ? (lookup(child.entries, name) ?? []) : [],
    );
    return new Set(values.map(fingerprint)).size < values.length;
  });
  if (shared !== undefined) return `must not have two elements with the same ${shared}`;
  const { keys } = rule;
  const badKey =
    keys && children.find(([key]) => misfit({ type: "string", hint: keys }, { kind: "string", value: String(key) }));
  return badKey && `must not have the key ${JSON.stringify(badKey[0])}`;
}

function attributesMisfit(slot: Slot, rule: Rule, mapping: Mapping): Misfit | undefined {
  const has = (name: string): boolean => isPresent(slot, rule, mapping, name);
  const missing = requiredNames(slot.type, rule).find((name) => !has(name));
  if (missing !== undefined) return { path: [missing], problem: "must be set" };
  for (const { names, least, most } of rule.groups ?? []) {
    const { length } = names.filter(has);
    if (length < least) return { path: [], problem: `must set one of ${names.join(", ")}` };
    if (length > most) return { path: [], problem: `must set only one of ${names.join(", ")}` };
  }
  for (const name of Object.keys(mapping.entries).filter(has)) {
    const lacking = lookup(rule.needs ?? {}, name)?.find((other) => !has(other));
    if (lacking !== undefined) return { path: [lacking], problem: `must be set along with ${name}` };
    const terms = childSlot(slot, rule, name).hint.find(({ atLeastSumOf }) => atLeastSumOf)?.atLeastSumOf;
    if (terms && sumOf(mapping, [name]).lt(sumOf(mapping, terms))) {
      return { path: [name], problem: `must be at least ${terms.join(" + ")}` };
    }
  }
  return undefined;
}

/** A run of no blocks writes nothing. */
function isPresent(slot: Slot, rule: Rule, mapping: Mapping, name: string): boolean {
  const entry = lookup(mapping.entries, name);
  const isNoBlocks = childSlot(slot, rule, name).isBlock && entry?.kind === "sequence" && entry.items.length === 0;
  return entry !== undefined && entry.kind !== "null" && !isNoBlocks;
}

function sumOf({ entries }: Mapping, names: readonly string[]): BigNumber {
  const terms = names.map((name) => lookup(entries, name));
  return BigNumber.sum(0, ...terms.map((term) => (term?.kind === "number" ? term.value : 0)));
}
