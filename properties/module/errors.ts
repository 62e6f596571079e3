import type { Excuse, ModuleError } from "../../model/trace/module.js";
import type { StepTrace } from "../../model/trace/trace.js";
import type { Breach, Case, Exemption } from "../property.js";

const excused = (name: string, rule: string, ...causes: Excuse["cause"][]): Exemption<ModuleError> => ({
  name,
  rule,
  covers: ({ excuse }) => excuse !== undefined && causes.includes(excuse.cause),
});

export const implausibleInput: Exemption<ModuleError> = excused(
  "implausible-input",
  "An input that is no supported use, such as an explicit null or text of another form, is left to `missing-validation`.",
  "null",
  "form",
  "shape",
  "size",
  "repeat",
  "unknown",
  "refused",
);

export const madeUpValue: Exemption<ModuleError> = excused(
  "made-up-value",
  "The expression reads a value that the simulation made up, so it is left to the notice `simulated-value`.",
  "simulated",
);

export const passedThrough: Exemption<ModuleError> = excused(
  "passed-through",
  "What the provider refuses is a value of the input, or is handed on as it is, so the refusal tells the caller what is wrong.",
  "passed-through",
);

export const checkOfInput: Exemption<ModuleError> = excused(
  "check-of-input",
  "A `check` that reads nothing but variables warns the module's user of an input, and claims nothing of the module.",
  "check-of-input",
);

/** A module's errors of one kind that no exemption covers. */
export function blamed({ module }: StepTrace, kind: ModuleError["kind"], { isExempt }: Case): ModuleError[] {
  return (module?.errors ?? []).filter(
    (error) => error.kind === kind && !isExempt(error, implausibleInput, madeUpValue, passedThrough, checkOfInput),
  );
}

export function breachOf(
  { resource, path, message, source, condition }: ModuleError,
  code: string,
  expected: string,
  about?: string,
): Breach {
  return { code, about, resource, path, expected, observed: message, facts: { source, condition } };
}
