import type { Violation } from "../model/findings/violation.js";
import { GENERATED_FILE } from "../model/scenario/scenario.js";
import { type Failure, ownRefusal } from "../model/trace/trace.js";
import { blamed, breachOf, implausibleInput, madeUpValue, passedThrough } from "./module/errors.js";
import { breachBy, type Concern, type Exemption, type Property } from "./property.js";
import { clause, hclHas, not } from "./shared/clauses.js";
import { OF_EDITS } from "./shared/edited.js";
import { failingExpression, infiniteResult, isMeantToFail, shortCircuit } from "./shared/expressions.js";
import { circumstancesOfRefusal } from "./shared/unification.js";

const IN_MODULE = "the module works with this input, or refuses it with a validation or a precondition";

const protectedObject: Exemption<Failure> = {
  name: "protected-object",
  rule: "With `prevent_destroy`, a plan that would destroy one of the resource's objects is refused.",
  covers: ({ codes, resource = "" }, { declared }) =>
    codes.includes("protected") &&
    declared?.expect === undefined &&
    (declared?.structure?.protected ?? []).includes(resource),
};

const blamesModule: Concern = ({ blame }) => blame === "module";

/** A generated configuration is valid, as is one whose `step.json` says so, so the engine plans it. */
export const acceptsValid: Property = {
  name: "accepts-valid",
  severity: "blocks",
  isOfModules: true,
  kinds: {
    "generated-invalid": { symptom: "a valid configuration is refused: what the engine generated is invalid" },
    refused: { symptom: "a valid configuration is refused: {}" },
    "odd-value": {
      symptom: "a value gives a syntax error, where a plainer one works",
      rule: "A provider either sends a value as it is meant, or refuses it. It does not let the value change its request.",
    },
    siblings: {
      symptom: "objects on one parent fail when they are applied together",
      rule: "The engine applies resources that don't depend on each other at the same time, and a provider must allow for that.",
    },
    "provider-fails": { symptom: "the provider fails on values that the hints call valid: {}" },
  },
  rule: [
    clause(
      "This configuration keeps to the documentation of the language, and its values fit the provider's schema.",
      not(blamesModule),
    ),
    clause(
      "By the page on types and values, an unknown value can stand wherever a known one can, but in `count`, `for_each` and the like.",
      not(blamesModule),
      hclHas(/\.id\b/),
    ),
    clause("For a module, an input is valid if it passes the module's own validations.", blamesModule),
    clause("So it is planned without an error."),
  ],
  exemptions: [
    protectedObject,
    ...OF_EDITS,
    failingExpression,
    shortCircuit,
    infiniteResult,
    implausibleInput,
    madeUpValue,
    passedThrough,
  ],
  applies: (step, { isExempt }) =>
    (step.declared?.isValid || step.declared?.expect === "accepted") && !isExempt(step, failingExpression),
  check: (step, whole) =>
    step.module
      ? blamed(step, "raw", whole).map((error) => breachOf(error, "refused", IN_MODULE, error.summary))
      : step.failures
          .filter(({ kind, phase, isIncomplete }) => kind === "refusal" && phase === "plan" && !isIncomplete)
          .filter(
            (error) =>
              !isMeantToFail(error, step) &&
              !whole.isExempt(error, shortCircuit, infiniteResult, protectedObject, ...OF_EDITS),
          )
          .map((error) => ({
            ...breachBy(error, "the plan succeeds", "refused"),
            // One fault in writing a file sets off any number of errors in reading it.
            ...(error.range?.file === GENERATED_FILE && { code: "generated-invalid", about: undefined }),
            circumstances: step.declared?.twins && circumstancesOfRefusal(error),
          })),
};

/** Whether the engine refuses a plan, as opposed to a real provider that fails its apply. */
export function isRefusal({ property, code }: Violation): boolean {
  return property === acceptsValid.name && ["refused", "generated-invalid"].includes(code);
}

/** The engine's error behind a violation of this property. */
export function refusalBehind({ about, symptom, observed, resource }: Violation): Failure {
  return { ...ownRefusal(about ?? symptom, String(observed)), resource };
}
