import { childExpressions, type Expression, referencesIn } from "../../model/scenario/expression.js";
import { jsonOf } from "../../model/scenario/variables.js";
import { fieldsOf, isCollection, kindOf, type Type } from "../../model/values/type.js";
import { type Dictionary, lookup, mapValues, uniqueBy } from "../../support/records.js";
import { fingerprint } from "../misfit.js";
import { neededBy } from "../prerequisites.js";
import type { LearntHint } from "../starter.js";
import type { Choices } from "./choices.js";
import { reachesOut } from "./guesses.js";
import type { Recipe } from "./recipes.js";
import type { Shown } from "./trials.js";

/** A type's hint from what was shown, over what its validators say. `all` are its attributes, whether or not they are set. */
export function hintFrom(shown: Shown, validated: LearntHint, choices: Choices, all: readonly string[]): LearntHint {
  const { forms, needed, free, accepted, refused } = shown;
  const [base, ...others] = forms;
  const fields = choices.fields(base.type);
  const said = (name: string): LearntHint =>
    (lookup((validated.properties ?? {}) as LearntHint, name) || {}) as LearntHint;
  const isFixed = (value: Expression | undefined): boolean =>
    value !== undefined && (value.unique === true || referencesIn(value).length > 0);
  const isFree = (name: string): boolean =>
    free.includes(name) && !(lookup(accepted, name) ?? []).some(({ parents }) => parents);

  const inBase = mapValues(fields, ({ type }, name): unknown => {
    const own = lookup(base.values, name);
    if (own?.unique) return { ...said(name), unique: true };
    if (isFree(name)) {
      const examples = choices.written(base.type, name).map(jsonOf);
      const isSigned = !lookup(refused, name)?.some(({ value }) => value.kind === "number");
      return {
        ...(!isSigned && { minimum: 0 }),
        ...said(name),
        ...(examples.length > 0 && type !== "bool" && { examples }),
      };
    }
    const values = [...(own ? [own] : []), ...(lookup(accepted, name) ?? []).map(({ value }) => value)];
    // What there was no room to ask about is as its validators say.
    if (values.length === 0) return lookup(refused, name)?.length || reachesOut(name) ? false : said(name);
    return among(type, values);
  });
  const properties = Object.fromEntries(
    all.map((name) => [
      name,
      lookup(inBase, name) ?? (lookup(base.values, name) ? { const: jsonOf(base.values[name] as Expression) } : false),
    ]),
  );

  const branch = ({ values }: Recipe): LearntHint => ({
    properties: mapValues(fields, ({ type }, name) => {
      const own = lookup(values, name);
      return own?.unique || (isFree(name) && !isFixed(own)) ? undefined : own ? among(type, [own]) : false;
    }),
    required: Object.keys(values).filter((name) => !isFree(name) || isFixed(lookup(values, name))),
  });
  const first = {
    required: uniqueBy([...needed, ...Object.keys(base.values).filter((name) => isFixed(lookup(base.values, name)))]),
  };
  return { ...validated, properties, ...(others.length > 0 ? { anyOf: [first, ...others.map(branch)] } : first) };
}

/** The hint for one of some values. A list may have any of their elements, and an object any of their attributes. */
function among(type: Type, values: readonly Expression[]): LearntHint {
  const references = uniqueBy(values.flatMap(referencesIn).map(fingerprint));
  if (references.length > 0 && type === "string") return { reference: references };
  if (kindOf(type) === "object") return amongObjects(type, values);
  const literal = values.filter((value) => referencesIn(value).length === 0);
  const whole = { enum: uniqueBy(literal, fingerprint).map(jsonOf) };
  const elements = values.flatMap((value) => childExpressions(value).map(([, element]) => element));
  if (!isCollection(type) || type.kind === "map" || elements.length === 0) return whole;
  const items = among(type.element, elements);
  if (typeof type.element === "string") {
    const sizes = values.map((value) => childExpressions(value).length);
    return { items, minItems: Math.min(1, ...sizes), uniqueItems: true };
  }
  // Two objects that were made up might agree in what the server takes for their key.
  const single = { items, minItems: 1, maxItems: 1 };
  return literal.length > 0 ? { anyOf: [whole, single] } : single;
}

function amongObjects(type: Type, values: readonly Expression[]): LearntHint {
  const givenTo = (name: string): Expression[] =>
    values.flatMap((value) => childExpressions(value).flatMap(([key, child]) => (key === name ? child : [])));
  const settable = mapValues(fieldsOf(type), (field) => (field.presence === "computed" ? undefined : field));
  return {
    properties: mapValues(settable, (field, name) => givenTo(name).length > 0 && among(field.type, givenTo(name))),
    required: Object.keys(settable).filter((name) => givenTo(name).length === values.length),
  };
}

/** The prerequisites that the hint of a type refers to, as a hints file has them. */
export function prerequisitesOf({ forms, accepted }: Shown): Dictionary<unknown> {
  const holders = [
    ...forms.flatMap(({ values, parents }) => Object.values(values).map((value) => ({ value, parents }))),
    ...Object.values(accepted).flat(),
  ];
  const parents = holders.flatMap(({ value, parents = [] }) => neededBy([{ config: value }], parents));
  return Object.fromEntries(parents.map(({ name, type, config }) => [name, { type, config: jsonOf(config) }]));
}
