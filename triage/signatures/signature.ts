import { createHash } from "node:crypto";
import { keyOfSymptom } from "../../corpus/format-1/symptoms.js";
import { isPlaceTrait } from "../../features/named-traits.js";
import type { Defect, Signature } from "../../model/findings/finding.js";
import { sameSymptom, symptomOf, type Violation } from "../../model/findings/violation.js";
import { withoutMoves } from "../../model/scenario/address.js";
import type { Scenario } from "../../model/scenario/scenario.js";
import { isNotice, symptomInWords } from "../../properties/all.js";
import { matchesOracle } from "../../properties/matches-oracle.js";
import { targetKindOf } from "../../targets/pick.js";

export function signatureOf(scenario: Scenario, violation: Violation): Signature {
  return {
    ...symptomOf(violation),
    needs: targetKindOf(scenario).viewsFrom(scenario, violation).pooled,
    when: violation.circumstances,
  };
}

/** A hit as seen from each field that it may be in. One field must have a defect's whole trigger for it to be that. */
export function viewsOf(scenario: Scenario, violation: Violation): Signature[] {
  return targetKindOf(scenario)
    .viewsFrom(scenario, violation)
    .each.map((needs) => ({ ...symptomOf(violation), needs, when: violation.circumstances }));
}

/** Whether a hit goes wrong in the same way as a defect does, and has all that the defect needs. */
export function explains(defect: Signature, hit: Signature): boolean {
  return allows(defect, hit) && defect.needs.every((trait) => hit.needs.includes(trait));
}

/** Whether a hit has a defect's symptom, in the circumstances that the defect asks for. */
export function allows(defect: Signature, hit: Signature): boolean {
  return sameSymptom(defect, hit) && (defect.when ?? []).every((circumstance) => hit.when?.includes(circumstance));
}

/** A defect, and the signature by which it explains a hit. */
export interface Fit {
  readonly defect: Defect;
  readonly signature: Signature;
}

/** Of the defects that explain the first view that any does, the one that needs the most of what it has. */
export function bestFit(defects: readonly Defect[], ...views: readonly Signature[]): Fit | undefined {
  const fits = defects.flatMap((defect) => defect.signatures.map((signature) => ({ defect, signature })));
  const bestFor = (view: Signature): Fit | undefined =>
    fits
      .filter(({ signature }) => explains(signature, view))
      .sort((a, b) => b.signature.needs.length - a.signature.needs.length)[0];
  return views.flatMap((view) => bestFor(view) ?? [])[0];
}

export function idOf(signature: Signature): string {
  const digest = createHash("sha256").update(
    JSON.stringify([signature.property, keyOfSymptom(signature), signature.needs]),
  );
  return `${signature.property}-${digest.digest("hex").slice(0, 8)}`;
}

/** Hand-written HCL has no traits, so its findings go by their places. */
export function idAtPlace(violation: Violation): string {
  return idOf({ ...violation, needs: [violation.resource ?? "", String(violation.path?.[0] ?? "")] });
}

export function summaryOf({ needs, ...rest }: Signature): string {
  const symptom = symptomInWords(rest);
  return needs.length > 0 ? `${symptom} (needs: ${needs.join(", ")})` : symptom;
}

/** The violation by which a defect shows in a run of its scenario, if it does. */
export function violationOf({ signatures, witness }: Defect, violations: readonly Violation[]): Violation | undefined {
  const symptoms = [...(witness ? [witness.violation] : []), ...signatures];
  // In a real provider or a module, the same symptom at another place than those on record is another defect.
  const placeOf = (violation: Violation): string[] =>
    witness ? targetKindOf(witness.scenario).placeOf(witness.scenario, violation) : [];
  const traits = [...(witness ? placeOf(witness.violation) : []), ...signatures.flatMap(({ needs }) => needs)];
  const places = traits.filter(isPlaceTrait);
  const here = violations.filter(
    (violation) => places.length === 0 || placeOf(violation).every((place) => places.includes(place)),
  );
  return symptoms.flatMap((symptom) => here.filter((violation) => sameSymptom(violation, symptom)))[0];
}

/** The violation that `violation` merely follows from, or else itself. `all` is in a verdict's order. */
export function rootOf(violation: Violation, all: readonly Violation[]): Violation {
  const follows = (cause: Violation): boolean =>
    cause.step === violation.step || violation.property === matchesOracle.name || sameSymptom(cause, violation);
  const places = [violation, ...(violation.facts?.followsFrom ?? []).map((name) => ({ ...violation, path: [name] }))];
  // A notice is reported as no finding, so nothing that is one may hide behind it.
  const earlier = all.slice(0, all.indexOf(violation)).filter((other) => isNotice(violation) || !isNotice(other));
  const cause = earlier.find((other) => places.some((place) => isSamePlace(other, place)) && follows(other));
  return cause ? rootOf(cause, all) : violation;
}

/** One fault usually breaks several properties at one place. This keeps the most telling for each place. */
export function rootViolations(all: readonly Violation[]): Violation[] {
  return all.filter((violation) => rootOf(violation, all) === violation);
}

export function isSamePlace(a: Violation, b: Violation): boolean {
  if (!a.resource || !b.resource) return !a.resource && !b.resource && sameSymptom(a, b);
  return withoutMoves(a.resource) === withoutMoves(b.resource) && (!a.path || !b.path || a.path[0] === b.path[0]);
}
