import type { Violation } from "../model/findings/violation.js";
import { isPrivate, kindOfSymptom } from "../properties/all.js";
import type { Phrase } from "../properties/property.js";
import { leading } from "../properties/shared/words.js";

/** What should happen and what does, each as a clause. */
export function inWords(violation: Violation): { readonly expected: Phrase; readonly observed: Phrase } {
  const evidence = [violation.expected, violation.observed] as const;
  const sides = evidence.some((one) => typeof one !== "string")
    ? (kindOfSymptom(violation).sides ?? leading("it is ", "it is "))
    : undefined;
  const [expected, observed] = sides?.(...evidence) ?? [[evidence[0]], [evidence[1]]];
  return { expected, observed };
}

/** It is never withheld, so it says nothing of what may be a security matter. */
export function inBrief({ property, symptom, resource, step }: Violation): string | undefined {
  const place = [`step ${step + 1}`, resource].filter(Boolean).join(", ");
  return isPrivate({ property }) ? undefined : `${symptom} (${property}, ${place})`;
}
