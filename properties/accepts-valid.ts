import type { Violation } from "../model/findings/violation.js";
import { GENERATED_FILE } from "../model/scenario/scenario.js";
import type { Restriction } from "../model/trace/declared.js";
import { isPartial } from "../model/trace/declared.js";
import type { MessageCode } from "../model/trace/message.js";
import { says } from "../model/trace/message.js";
import { type Failure, ownRefusal } from "../model/trace/trace.js";
import { blamed, breachOf, implausibleInput, madeUpValue, passedThrough } from "./module/errors.js";
import { breachBy, type Concern, type Exemption, type Property } from "./property.js";
import { clause, hclHas, not } from "./shared/clauses.js";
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

const RESTRICTED: Record<Restriction, MessageCode> = {
  unknown: "unknown-value",
  sensitive: "sensitive-value",
  ephemeral: "ephemeral-value",
};

const restrictedValue: Exemption<Failure> = {
  name: "restricted-value",
  rule:
    "By their pages, `count`, `for_each`, `enabled`, `import`, root outputs and most arguments each refuse some of the values that are " +
    "unknown, sensitive or ephemeral. The error must say which, and the example must have such a value.",
  covers: (error, { declared, mode }) =>
    (declared?.isEdited?.restricted ?? []).some(
      (kind) => says(error, RESTRICTED[kind]) && (kind !== "unknown" || mode !== "destroy"),
    ),
};

const untargetedMove: Exemption<Failure> = {
  name: "untargeted-move",
  rule: "A targeted plan must include every object that moves.",
  covers: (error, { declared }) =>
    declared?.isEdited !== undefined && isPartial(declared) && says(error, "untargeted-move"),
};

const goneBeforeImport: Exemption<Failure> = {
  name: "gone-before-import",
  rule: "An `import` block fails once an earlier step has destroyed its object.",
  covers: (error, { declared, index }) =>
    declared?.isEdited !== undefined && index > 0 && says(error, "nothing-to-import"),
};

const OF_EDITS = [restrictedValue, untargetedMove, goneBeforeImport];

const blamesModule: Concern = ({ blame }) => blame === "module";

/** A generated configuration is valid, as is one whose `step.json` says so, so the engine plans it. */
export const acceptsValid: Property = {
  name: "accepts-valid",
  severity: "blocks",
  isOfModules: true,
  kinds: {
    "generated-invalid": { symptom: "a valid configuration is refused: what the engine generated is invalid" },
    refused: { symptom: "a valid configuration is refused: {}" },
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

export function isRefusal({ property }: Violation): boolean {
  return property === acceptsValid.name;
}

/** The engine's error behind a violation of this property. */
export function refusalBehind({ about, symptom, observed, resource }: Violation): Failure {
  return { ...ownRefusal(about ?? symptom, String(observed)), resource };
}
