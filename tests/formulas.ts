import { call, form } from "../model/language/term.js";
import { expressionScenario } from "../model/scenario/scenario.js";

// Expressions in few words. Plain JavaScript values stand for literals.

export function term(value) {
  if (value === null) return { kind: "null" };
  if (value.kind) return value;
  if (Array.isArray(value)) return form("tuple", ...value.map(term));
  if (typeof value === "object") return form("object", ...Object.entries(value).flat().map(term));
  return typeof value === "boolean" ? { kind: "bool", value } : { kind: typeof value, value: String(value) };
}

export const fn = (name, ...args) => call(name, ...args.map(term));
export const varied = (value, other = "other") => ({ ...term(value), other: term(other) });

export const formula = (value, twins = [], mistake) => expressionScenario({ term: term(value), twins, mistake });
