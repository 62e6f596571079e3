import type { Failure } from "../model/trace/trace.js";
import { breachBy, type Property } from "./property.js";

/** A generated configuration is valid, so the engine plans it. */
export const acceptsValid: Property = {
  name: "accepts-valid",
  rule:
    "This configuration keeps to the documentation of the language, and its values fit the provider's schema. " +
    "By the page on types and values, an unknown value can stand wherever a known one can, " +
    "but in `count`, `for_each` and the like. So it is planned without an error.",
  applies: (_, { scenario }) => scenario !== undefined,
  check: ({ failures }) =>
    failures
      .filter(isRefusedPlan)
      .map((error) => breachBy(error, "the plan succeeds", `a valid configuration is refused: ${error.summary}`)),
};

function isRefusedPlan({ kind, phase }: Failure): boolean {
  return kind === "refusal" && phase === "plan";
}
