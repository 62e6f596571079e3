import type { Violation } from "../../model/findings/violation.js";
import { editValues, type Pass, resourcesOf, valuesOf } from "../../model/scenario/edit.js";
import { type Expression, partsOfExpression, rewrite } from "../../model/scenario/expression.js";
import { uniqueBy } from "../../support/records.js";
import { formOfText } from "../module/forms.js";

/** Most of a module's faults need only the step that shows them, or that and the one before. */
export function focusOnStep({ step }: Violation): Pass {
  return () =>
    [step, Math.max(0, step - 1)].map((from) => (whole) => ({ ...whole, steps: whole.steps.slice(from, step + 1) }));
}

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
