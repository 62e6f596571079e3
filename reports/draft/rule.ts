import type { Finding } from "../../model/findings/result.js";
import { kindOfSymptom, propertyNamed } from "../../properties/all.js";

/** The documented rule of a finding's property, without the clauses that don't concern the finding. */
export function ruleFor(finding: Finding): string {
  const rule = propertyNamed(finding.property)?.rule ?? [];
  const general =
    typeof rule === "string" ? [rule] : rule.flatMap(({ text, concerns }) => (concerns(finding) ? text : []));
  return [...general, finding.violation && kindOfSymptom(finding.violation).rule].filter(Boolean).join(" ");
}
