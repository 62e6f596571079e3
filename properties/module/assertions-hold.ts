import type { Property } from "../property.js";
import { blamed, breachOf, checkOfInput, implausibleInput, madeUpValue } from "./errors.js";

/** The postconditions and `check` blocks of a module, and the assertions beside it, hold for every input that it accepts. */
export const assertionsHold: Property = {
  name: "assertions-hold",
  severity: "misleads",
  isOfModules: true,
  kinds: {
    error: { symptom: "{}" },
  },
  rule:
    "By the documentation of custom conditions, validations and preconditions state what a module assumes, and " +
    "postconditions and checks what it guarantees. So those hold for every input that it accepts.",
  exemptions: [implausibleInput, madeUpValue, checkOfInput],
  applies: ({ module, declared }) => module !== undefined && declared?.hasAssertions === true,
  check: (step, whole) =>
    blamed(step, "assertion", whole).map((error) =>
      breachOf(error, "error", `the condition is true${error.condition ? `: ${error.condition}` : ""}`, error.summary),
    ),
};
