import { isDeepStrictEqual } from "node:util";
import type { Defect, StatusRange } from "../model/findings/finding.js";
import { uniqueBy } from "../support/records.js";
import { mergeRanges, statusOn } from "./status.js";

/** One defect from two of its files. Where both speak, `above` wins. */
export function overlay(below: Defect, above: Defect): Defect {
  return {
    ...below,
    ...above,
    signatures: uniqueBy([...below.signatures, ...above.signatures]),
    statuses: mergeRanges([...above.statuses, ...below.statuses]),
  };
}

/** What we changed since we read `base`, made on what the file holds now. Finding a defect again never reopens it. */
export function rebase(ours: Defect, base: Defect | undefined, current: Defect): Defect {
  const isNews = (range: StatusRange): boolean =>
    !base?.statuses.some((old) => isDeepStrictEqual(old, range)) &&
    (range.status !== "new" || statusOn(current, { product: range.product, version: range.from }) === undefined);
  return {
    ...ours,
    ...current,
    note: ours.note === base?.note ? current.note : (ours.note ?? current.note),
    signatures: uniqueBy([...current.signatures, ...ours.signatures]),
    statuses: mergeRanges([...ours.statuses.filter(isNews), ...current.statuses]),
  };
}
