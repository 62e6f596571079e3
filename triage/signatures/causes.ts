import { anywhere } from "../../features/traits.js";
import type { Defect, Signature } from "../../model/findings/finding.js";
import { isPrivate } from "../../properties/all.js";
import { allows, idOf } from "./signature.js";

/** A shrunk hit has far fewer, and each one more doubles the work. */
const MAX_TRAITS = 12;

/**
 * Whether a shrunk hit is a form of a defect, though no signature of that explains it. Only a shrunk hit can be judged
 * so: it needs each of its traits, and so vanishes with the defect's cause taken away.
 */
export function isFormOf({ id, property, signatures, causes = [] }: Defect, shrunk: Signature): boolean {
  const traits = anywhere(shrunk.needs);
  // A leak is never put down to a lesser defect, and one that is withheld has only its id, which hashes its signature.
  if (isPrivate({ property }) || isPrivate(shrunk)) {
    const isWithheld = signatures.length === 0 && property === shrunk.property && traits.length <= MAX_TRAITS;
    return isWithheld && subsetsOf(traits).some((needs) => idOf({ ...shrunk, needs }) === id);
  }
  const hasSymptom = signatures.some((signature) => allows(signature, shrunk));
  return hasSymptom && causes.some((cause) => cause.every((trait) => traits.includes(trait)));
}

function subsetsOf(traits: readonly string[]): string[][] {
  return traits.reduce<string[][]>((subsets, trait) => subsets.flatMap((one) => [one, [...one, trait]]), [[]]);
}
