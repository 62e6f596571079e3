import type { Violation } from "../../model/findings/violation.js";
import { editValues, type Pass, resourcesOf, valuesOf } from "../../model/scenario/edit.js";
import {
  childExpressions,
  type Expression,
  mapChildExpressions,
  partsOfExpression,
  rewrite,
} from "../../model/scenario/expression.js";
import { isCollection } from "../../model/values/type.js";
import { uniqueBy } from "../../support/records.js";
import { formOfText } from "../module/forms.js";
import { atEachSite } from "./values.js";

/** Most of a module's faults need only the step that shows them, or that and the one before. */
export function focusOnStep({ step }: Violation): Pass {
  return () =>
    [step, Math.max(0, step - 1)].map((from) => (whole) => ({ ...whole, steps: whole.steps.slice(from, step + 1) }));
}

/** Up to this many elements, to take them out one by one is as quick. */
const SHORT = 8;

/** Cuts a long list or map down to a part of it, in every step. */
export const cutCollections: Pass = atEachSite(({ expression, type }) => {
  const keys = childExpressions(expression).map(([key]) => key);
  if (keys.length <= SHORT || !(isCollection(type) || type === "dynamic")) return [];
  const half = Math.ceil(keys.length / 2);
  const parts = [keys.slice(0, 2), keys.slice(-2), keys.slice(0, half), keys.slice(half)];
  return parts.map((part) => (whole) => {
    const kept = new Set(part);
    return mapChildExpressions(whole, (child, key) => (kept.has(key) ? child : undefined));
  });
});

/** Takes an element out of its list in every step, wherever it stands there. */
export const dropElements: Pass = (scenario) =>
  resourcesOf(scenario).flatMap(({ name }) => {
    const parts = valuesOf(scenario, name).flatMap(({ values }) => partsOfExpression(values));
    return uniqueBy(parts.flatMap((part) => (part.kind === "sequence" ? part.items : []))).map((element) => {
      const isOther = (item: Expression): boolean => JSON.stringify(item) !== JSON.stringify(element);
      return editValues(name, (values) =>
        rewrite(values, (part) => (part.kind === "sequence" ? { ...part, items: part.items.filter(isOther) } : part)),
      );
    });
  });

/** Gives awkward text a plain value. Words and such forms as a CIDR block stay, so that a real provider would take the input. */
export const plainerText: Pass = (scenario) =>
  resourcesOf(scenario).flatMap(({ name }) => {
    const parts = valuesOf(scenario, name).flatMap(({ values }) => partsOfExpression(values));
    const texts = uniqueBy(parts.flatMap((part) => (part.kind === "string" ? [part.value] : [])));
    const unused = [..."abcdefgh"].filter((letter) => !texts.includes(letter));
    const awkward = texts.filter((text) => !/^[a-z][a-z\d]{0,11}$/.test(text) && !formOfText(text));
    return awkward.map((text, index) =>
      editValues(name, (values) =>
        rewrite(values, (part) =>
          part.kind === "string" && part.value === text ? { ...part, value: unused[index] ?? "z" } : part,
        ),
      ),
    );
  });
