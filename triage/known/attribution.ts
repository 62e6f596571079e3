import { inAnyUse } from "../../features/expressions.js";
import { isPlaceTrait } from "../../features/named-traits.js";
import { anywhere } from "../../features/traits.js";
import { haveSameCure } from "../../model/findings/cure.js";
import type { Defect, Signature } from "../../model/findings/finding.js";
import { sameSymptom } from "../../model/findings/violation.js";
import { isPrivate, mayShareCause, severityOf } from "../../properties/all.js";
import { weaklyMemoized } from "../../support/records.js";
import { targetKindOf } from "../../targets/pick.js";
import type { Minimum } from "../shrink/minimise.js";
import { bestFit, explains, idOf, signatureOf } from "../signatures/signature.js";
import { cureOf } from "./cures.js";

// Which defect a shrunk hit is, though no signature explains it. Such a hit needs each of its traits, so it goes with
// any edit that takes one of them away.

/** A shrunk hit has far fewer, and each one more doubles the work. */
const MOST_TRAITS = 12;

/** What a defect's own witness needs, wherever. */
const witnessedNeeds = weaklyMemoized(({ witness, signatures }: Defect): Signature | undefined =>
  witness ? signatureOf(witness.scenario, witness.violation) : signatures[0],
);

/**
 * The signatures whose traits are a cure: whatever goes with each of them is this defect, in any symptom. Traits that
 * another defect's witness has too are too broad for that, as are those that count only in some circumstances.
 */
export function curesOf(defect: Defect, all: readonly Defect[]): Signature[] {
  const others = all.flatMap((other) => (other.id === defect.id ? [] : (witnessedNeeds(other) ?? [])));
  // The place of a whole resource type says nothing of a cause.
  const isTelling = (trait: string): boolean => !isPlaceTrait(trait) || trait.includes(".");
  return defect.signatures.filter(
    (cure) =>
      !cure.when &&
      cure.needs.some(isTelling) &&
      !others.some((other) => mayShareCause(cure, other) && needsAll(other, cure)),
  );
}

export function needsAll(hit: Signature, { needs }: Signature): boolean {
  const traits = anywhere(hit.needs).map(inAnyUse);
  return anywhere(needs).every((trait) => traits.includes(inAnyUse(trait)));
}

/** The first of `defects` that has the same cause as a hit. `all` are those that a cure must tell it from. */
export function sameCause(minimum: Minimum, defects: readonly Defect[], all: readonly Defect[]): Defect | undefined {
  const { scenario, violation, signature, cure, others = [], nearby = [] } = minimum;
  if (isPrivate(signature)) return defects.find((defect) => isWithheldForm(defect, signature));
  if (cure) {
    const alike = defects.filter((defect) => haveSameCure(cureOf(defect), cure));
    return bestFit(alike, ...others.map((other) => signatureOf(scenario, other)))?.defect;
  }
  const general = targetKindOf(scenario).generalNeeds?.(scenario, violation) ?? [];
  const hit = { ...signature, needs: [...signature.needs, ...general] };
  const isNeeded = (one: Signature): boolean => one.needs.length > 0 && mayShareCause(one, hit) && needsAll(hit, one);
  // What destroys is never put down to a lesser defect that somebody has rated.
  const isAsBad = ({ severity, signatures, statuses }: Defect): boolean =>
    severityOf(violation) !== "destroys" ||
    (severity ?? "destroys") === "destroys" ||
    signatures.some((one) => sameSymptom(one, hit)) ||
    statuses.every(({ status }) => status === "new");
  const possible = defects.filter((defect) => defect.signatures.some(isNeeded) && isAsBad(defect));
  return (
    possible.find(({ signatures }) =>
      signatures.some((one) => isNeeded(one) && nearby.some((view) => explains(one, view))),
    ) ?? possible.find((defect) => curesOf(defect, all).some(isNeeded))
  );
}

/** A defect that is withheld has only its id, which hashes its signature. */
function isWithheldForm({ id, property, signatures }: Defect, shrunk: Signature): boolean {
  const traits = anywhere(shrunk.needs);
  if (signatures.length > 0 || property !== shrunk.property || traits.length > MOST_TRAITS) return false;
  const subsets = traits.reduce<string[][]>((sofar, trait) => sofar.flatMap((one) => [one, [...one, trait]]), [[]]);
  return subsets.some((needs) => idOf({ ...shrunk, needs }) === id);
}
