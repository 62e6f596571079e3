import { isDeepStrictEqual } from "node:util";
import { isPlaceTrait } from "../../features/named-traits.js";
import type { Cure } from "../../model/findings/cure.js";
import type { Defect } from "../../model/findings/finding.js";
import { weaklyMemoized } from "../../support/records.js";
import { targetKindOf } from "../../targets/pick.js";

/** The cure of a defect that is otherwise known only by its places, unless it shows with any input. */
export const cureOf: (defect: Defect) => Cure | undefined = weaklyMemoized((defect) => {
  const cure = defect.cure ?? impliedCure(defect) ?? {};
  const isByPlace = defect.signatures.every(({ needs }) => needs.every(isPlaceTrait));
  return isByPlace && Object.keys(cure).length > 0 ? cure : undefined;
});

/** Only a stored witness is a shrunk one, and it says nothing of the duplicates that were joined to it. */
function impliedCure({ witness, signatures, statuses }: Defect): Cure | undefined {
  if (!witness || statuses.length === 0 || signatures.length > 1) return undefined;
  return targetKindOf(witness.scenario).impliedCure?.(witness.scenario);
}

/** The cure for defects that are made one, where they are in a module. */
export function joinedCure(defects: readonly Defect[]): Cure | undefined {
  const cures = defects.map(cureOf);
  if (cures.every((cure) => cure !== undefined)) return Object.assign({}, ...cures.toReversed());
  return defects.some(({ cure }) => cure) ? {} : undefined;
}

/** The defects that a hit can still be, after it has shown in spite of these cures. */
export function notRuledOut(defects: readonly Defect[], survived: readonly Cure[] = []): readonly Defect[] {
  if (survived.length === 0) return defects;
  return defects.filter((defect) => !survived.some((cure) => isDeepStrictEqual(cure, cureOf(defect))));
}
