import { FALSE_CONDITION, PLAIN } from "../../model/language/formula.js";
import { says } from "../../model/trace/message.js";
import type { Failure, StepTrace } from "../../model/trace/trace.js";
import type { Exemption } from "../property.js";

/** Whether planning fails in the block of a root output. */
export function failsIn(output: string, { failures }: StepTrace): boolean {
  return failures.some(({ phase, range }) => phase === "plan" && range?.block === `output "${output}"`);
}

/** Whether a step has twins of an expression that can't be evaluated at all. */
export function hasFailingExpression(step: StepTrace): boolean {
  return step.declared?.twins !== undefined && failsIn(PLAIN, step);
}

export const failingExpression: Exemption<unknown> = {
  name: "failing-expression",
  rule: "An expression may be given arguments that its functions refuse. Where the plain one is refused, so may its twins be.",
  covers: (_, step) => hasFailingExpression(step),
};

/** Whether an error is that of the condition which the step has in order to fail. */
export function isMeantToFail({ detail }: Failure, { declared }: StepTrace): boolean {
  return declared?.mustFail === true && detail.includes(FALSE_CONDITION);
}

export const shortCircuit: Exemption<Failure> = {
  name: "short-circuit",
  rule: "Newer releases drop an error in one operand of `&&` or `||` where the other decides the result, which an unknown one can't.",
  covers: (_, { declared }) => declared?.mayShortCircuit === true,
};

export const infiniteResult: Exemption<Failure> = {
  name: "infinite-result",
  rule: "A twin in a condition or in `count` is compared through `jsonencode`, and JSON has no infinite number.",
  covers: (error, { declared }) =>
    declared?.twins !== undefined && says(error, "infinity") && says(error, "evaluation"),
};
