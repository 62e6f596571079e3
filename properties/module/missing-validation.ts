import type { Property } from "../property.js";

/** An input that nobody would expect to work is refused by a validation, and not by an expression deep in the module. */
export const missingValidation: Property = {
  name: "missing-validation",
  severity: "cosmetic",
  isOfModules: true,
  kinds: {
    null: { symptom: "a null ends in a raw error" },
    form: { symptom: "text of another form ends in a raw error" },
    shape: { symptom: "a value of another shape ends in a raw error" },
    size: { symptom: "too few elements, or too large a number, ends in a raw error" },
    repeat: { symptom: "two objects of one name end in a raw error" },
    unknown: { symptom: "a value that is unknown until apply ends in a raw error" },
    refused: { symptom: "the provider refuses what the module makes of a value" },
  },
  rule: "A `validation` block, a type or `nullable = false` tells a module's user what is wrong in the author's words.",
  isNotice: true,
  applies: ({ module }) => module !== undefined,
  check: ({ module }) =>
    (module?.errors ?? []).flatMap(({ excuse, message, source }) =>
      excuse && "advice" in excuse
        ? [
            {
              code: excuse.cause,
              resource: excuse.variable,
              expected: excuse.advice,
              observed: message,
              facts: { source },
            },
          ]
        : [],
    ),
};
