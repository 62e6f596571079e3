import type { Finding } from "../../model/findings/result.js";
import type { Violation } from "../../model/findings/violation.js";

/** Hand-written HCL has no twin, so this goes by the kind of violation. */
export function blameInModule({ property, symptom }: Violation): Finding["blame"] {
  if (property === "idempotent") return "module";
  if (property === "no-crash") return symptom.startsWith("panic in ") ? "engine" : "provider";
  return property === "empty-for-null" || /^Provider |^the new state/.test(symptom) ? "provider" : "engine";
}
