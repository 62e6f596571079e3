import type { Finding } from "../../model/findings/result.js";
import type { Violation } from "../../model/findings/violation.js";

/** These are about what a module does, so one place has one defect, whichever input shows it. */
export const OF_MODULES: readonly string[] = [
  "accepts-valid",
  "assertions-hold",
  "edits-stay-local",
  "upgrade-is-quiet",
  "upgrade-updates",
  "missing-validation",
  "changes-every-apply",
];

/** Hand-written HCL has no twin, so this goes by the kind of violation. */
export function blameInModule({ property, symptom }: Violation): Finding["blame"] {
  if (property === "idempotent" || OF_MODULES.includes(property)) return "module";
  if (property === "simulated-value") return undefined;
  if (property === "no-crash") return symptom.startsWith("panic in ") ? "engine" : "provider";
  return property === "empty-for-null" || /^Provider |^the new state/.test(symptom) ? "provider" : "engine";
}
