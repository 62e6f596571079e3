import type { Symptom } from "../model/findings/violation.js";
import { breachBy, type Property } from "./property.js";

const ENDS = "Neither planning nor applying panics or hangs.";

/** Neither the engine nor a provider panics or hangs. */
export const noCrash: Property = {
  name: "no-crash",
  severity: "blocks",
  blame: "provider",
  kinds: {
    panics: {
      symptom: "panic in {}",
      rule: `${ENDS} The crash banner itself says that a panic is always a bug.`,
      blame: "engine",
    },
    "function-panics": {
      symptom: "panic in the function {}",
      rule: `${ENDS} A function refuses arguments that it can't take with an ordinary error, which has no stack trace.`,
      severity: "cosmetic",
      blame: "engine",
    },
    "provider-dies": { symptom: "the provider crashes", rule: ENDS },
    hangs: { symptom: "{} does not end", rule: ENDS },
    "empties-state": {
      symptom: "an interrupted apply leaves an empty state file",
      rule: "The engine answers one Ctrl-C by saying that it shuts down gracefully, and that data is safe if it may finish.",
      severity: "destroys",
      blame: "engine",
    },
    error: { symptom: "{}", rule: "The provider's SDK itself reports this error as a fault in the provider." },
  },
  judgesInvalid: true,
  applies: () => true,
  check: (step, { trace }) =>
    [step, ...((step === trace.steps.at(-1) && trace.sequel) || [])]
      .flatMap(({ failures }) => failures)
      .filter(({ kind }) => kind === "crash" || kind === "hang")
      .map((failure) => ({
        ...breachBy(
          failure,
          `the ${failure.phase === "apply" ? "apply" : "plan"} ends with a result or an ordinary error`,
        ),
        ...(failure.fatal && { about: undefined, ...failure.fatal }),
      })),
};

export function isCrash({ property }: Pick<Symptom, "property">): boolean {
  return property === noCrash.name;
}

export function isHang(symptom: Symptom): boolean {
  return isCrash(symptom) && symptom.code === "hangs";
}
