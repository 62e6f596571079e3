import { breachBy, type Property } from "./property.js";

/** Neither the engine nor a provider panics or hangs. */
export const noCrash: Property = {
  name: "no-crash",
  rule: "Neither planning nor applying panics or hangs. The crash banner itself says that a panic is always a bug.",
  judgesInvalid: true,
  applies: () => true,
  check: (step, { trace }) =>
    [step, ...((step === trace.steps.at(-1) && trace.sequel) || [])]
      .flatMap(({ failures }) => failures)
      .filter(({ kind }) => kind === "crash" || kind === "hang")
      .map((failure) =>
        breachBy(failure, `the ${failure.phase === "apply" ? "apply" : "plan"} ends, with or without an error`),
      ),
};
