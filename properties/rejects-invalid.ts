import type { Property } from "./property.js";
import { failingExpression } from "./shared/expressions.js";

/** A configuration with a documented mistake is refused by the plan: not later, and not never. */
export const rejectsInvalid: Property = {
  name: "rejects-invalid",
  standsAlone: true,
  severity: "misleads",
  detect: () => ({ kind: "planned", phase: "plan", rightRefusal: "Error: " }),
  kinds: {
    planned: { symptom: "an invalid configuration is planned: {}" },
  },
  rule: "The documentation of the block or meta-argument that this configuration misuses says that planning then fails.",
  judgesInvalid: true,
  exemptions: [failingExpression],
  applies: (step, { isExempt }) =>
    step.declared?.expect === "refused" && !step.declared.leaks && !isExempt(step, failingExpression),
  check: ({ plan, declared }) =>
    plan
      ? [{ code: "planned", about: declared?.mistake, expected: "the plan is refused", observed: "the plan succeeds" }]
      : [],
};
