import { type Dictionary, firstOf, lookup } from "../../support/records.js";
import { type CollectionType, fieldsOf, objectOf, sameType, type Type, typesIn } from "../values/type.js";
import { HIDE_ERRORS, READ_MARKS, reachOutside, unmarkedIn } from "./functions.js";
import {
  argsOf,
  callsIn,
  form,
  hasRightArity,
  isClosed,
  isForm,
  mapArgs,
  pairsOf,
  type Term,
  termsIn,
  variedIn,
} from "./term.js";

/** An expression, and other ways to write it that must give the same. */
export interface Formula {
  readonly term: Term;
  readonly twins: readonly Twin[];
  /**
   * Makes its one twin invalid. `undeclared-mark`: a root output has its result, and does not say that it is marked.
   * `false-condition`: its condition or validation is turned round.
   */
  readonly mistake?: (typeof FORMULA_MISTAKES)[number];
}

/** What becomes of the varied parts of an expression, and of its result. */
export interface Twin {
  /** They are unknown until apply: with their type, without, or with all that can be known of an unknown value. */
  readonly unknown?: (typeof UNKNOWNS)[number];
  readonly mark?: (typeof MARKS)[number];
  /** They pass through a local value, a child module, or a root variable that is set in one of three ways. */
  readonly route?: (typeof ROUTES)[number];
  /** The variable on their route has their type, and maybe a default that stands in for a part of them, or a validation. */
  readonly constraint?: (typeof CONSTRAINTS)[number];
  /** Where the result stands, if not in an output. A condition compares it with the plain one. */
  readonly use?: (typeof USES)[number];
}

export const FORMULA_MISTAKES = ["undeclared-mark", "false-condition"] as const;
export const UNKNOWNS = ["typed", "untyped", "refined"] as const;
export const MARKS = ["sensitive", "ephemeral"] as const;
export const ROUTES = ["local", "module", "default", "file", "flag"] as const;
export const CONSTRAINTS = ["type", "optional", "non-nullable", "validation"] as const;
export const CONDITIONS = ["output-precondition", "check", "precondition", "postcondition"] as const;
export const USES = ["argument", "ignored-argument", "count", "for-each", "dynamic-block", ...CONDITIONS] as const;

/** The output that has the expression as it is. */
export const PLAIN = "plain";

/** The message of a condition that is turned round. */
export const FALSE_CONDITION = "This is meant to fail.";

export const twinName = (at: number): string => `twin${at + 1}`;

export function isCondition({ use }: Twin): boolean {
  return CONDITIONS.some((condition) => condition === use);
}

export function hasResource({ use }: Twin): boolean {
  return use !== undefined && use !== "check" && use !== "output-precondition";
}

export function hasRootVariable({ route }: Twin): boolean {
  return route === "default" || route === "file" || route === "flag";
}

/** Whether a twin's marks rightly change its value. */
export function showsMarks({ term }: Formula, { mark }: Twin): boolean {
  return mark !== undefined && callsIn(term).some((name) => READ_MARKS.includes(name));
}

export function needsSyntheticProvider({ term, twins }: Formula): boolean {
  return (
    twins.some(({ use }) => use === "dynamic-block") || callsIn(term).some((name) => name.includes("::planfuzz::"))
  );
}

const CONVERSIONS: Dictionary<CollectionType["kind"]> = { tolist: "list", toset: "set", tomap: "map" };

/** The tuple or object in a term that is one, or that converts one to a collection. */
export function unconverted(term: Term): Term {
  const [inner] = argsOf(term);
  return term.kind === "call" && lookup(CONVERSIONS, term.name) && inner ? inner : term;
}

/** The type of a term that is plain data, as a variable can be given. */
export function typeOfData(term: Term): Type | undefined {
  if (term.kind === "null") return "dynamic";
  if (term.kind === "type") return undefined;
  if (!("args" in term)) return term.kind;
  if (term.kind === "call")
    return term.args.length === 1 && !term.expands ? collectionType(term.name, unconverted(term)) : undefined;
  const types = term.args.map(typeOfData);
  if (!types.every((type) => type !== undefined)) return undefined;
  if (term.name === "tuple") return { kind: "tuple", elements: types };
  const keys = pairsOf(term.args).map(([key]) => (key.kind === "string" && /^[a-z]$/.test(key.value) ? key.value : ""));
  if (term.name !== "object" || keys.includes("") || new Set(keys).size < keys.length) return undefined;
  return objectOf(Object.fromEntries(pairsOf(types).map(([, type], at) => [keys[at], type])));
}

function collectionType(name: string, inner: Term): Type | undefined {
  const kind = lookup(CONVERSIONS, name);
  const whole = kind && isForm(inner, kind === "map" ? "object" : "tuple") ? typeOfData(inner) : undefined;
  if (!kind || typeof whole !== "object") return undefined;
  const [element, ...rest] =
    whole.kind === "tuple" ? whole.elements : Object.values(fieldsOf(whole)).map(({ type }) => type);
  const isUniform = element && !typesIn(element).includes("dynamic") && rest.every((type) => sameType(type, element));
  return isUniform ? { kind, element } : undefined;
}

/**
 * A term with its own varied parts or their others, each converted to a type that the two share. A mark hides a value and not
 * its type, so a result that differs only by a part's type, as `tolist([1, part])[0]` does, need not be marked.
 */
export function withOneType(term: Term, isOwn: boolean): Term {
  const { other, ...own } = term;
  if (!other) return mapArgs(term, (arg) => withOneType(arg, isOwn));
  const [ownType, otherType] = [own, other].map(typeOfData);
  if (ownType && otherType && sameType(ownType, otherType)) return isOwn ? own : other;
  return form("conditional", { kind: "bool", value: isOwn }, own, other);
}

/** Why a formula is unfit to judge an engine by, if it is. An ordinary error in its expression is no flaw. */
export function formulaFlaw(formula: Formula): string | undefined {
  const { term, twins, mistake } = formula;
  const parts = termsIn(term);
  if (!parts.every(hasRightArity) || ![term, ...variedIn(term)].every(isClosed)) return "a malformed expression";
  if (twins.length > 0 && variedIn(term).length === 0) return "twins with nothing to vary";
  if (variedIn(term).some((part) => part.kind === "type")) return "a type that is varied";
  return reachOutside(term) ?? firstOf(twins, (twin) => twinFlaw(formula, twin)) ?? (mistake && mistakeFlaw(formula));
}

function twinFlaw(formula: Formula, twin: Twin): string | undefined {
  const { unknown, mark, route, constraint, use } = twin;
  const hasVariable = hasRootVariable(twin) || route === "module";
  if (constraint ? !hasVariable : route === "flag") return "a constraint on no variable, or a flag with no type";
  if ((constraint || hasRootVariable(twin)) && !variedIn(formula.term).every(typeOfData))
    return "a variable that is given no plain data";
  if (route && isLazy(formula.term) && !variedIn(formula.term).every(typeOfData))
    return "a part that may fail where it was not evaluated";
  // Its other result could make what is around it fail.
  const inner = argsOf(formula.term).flatMap(callsIn);
  if (mark && inner.some((name) => READ_MARKS.includes(name) && name !== "nonsensitive"))
    return "a test for marks inside an expression";
  if (mark === "ephemeral" && (hasVariable || !(isCondition(twin) || formula.mistake)))
    return "an ephemeral value that is kept";
  if (use === "count" && (unknown || mark || callsIn(formula.term).includes("sensitive")))
    return "a count that is unknown or marked";
  return showsMarks(formula, twin) && isCondition(twin) && use !== "check"
    ? "a condition that tells marks apart"
    : undefined;
}

/** Whether an error in a part of it may go unnoticed. */
function isLazy(term: Term): boolean {
  const isSkipping = (part: Term): boolean =>
    part.kind === "form" && /^(for-|conditional|template-if|&&|\|\|)/.test(part.name);
  return termsIn(term).some(isSkipping) || callsIn(term).some((name) => HIDE_ERRORS.includes(name));
}

function mistakeFlaw(formula: Formula): string | undefined {
  const [twin, second] = formula.twins;
  if (!twin || second || showsMarks(formula, twin)) return "a mistake that may not show";
  const shows =
    formula.mistake === "undeclared-mark"
      ? twin.mark &&
        !twin.use &&
        !(twin.unknown && hasRootVariable(twin)) &&
        unmarkedIn(formula.term).flatMap(variedIn).length === 0 &&
        !callsIn(formula.term).some((name) => HIDE_ERRORS.includes(name))
      : twin.mark !== "ephemeral" && twin.use !== "check" && (twin.constraint === "validation") !== isCondition(twin);
  return shows ? undefined : "a mistake that may not show";
}
