import { isDeepStrictEqual } from "node:util";
import { type Defect, SEVERITIES, type StatusRange } from "../model/findings/finding.js";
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
  const latest = <Key extends "note" | "severity">(key: Key): Defect[Key] =>
    ours[key] === base?.[key] ? current[key] : (ours[key] ?? current[key]);
  return {
    ...ours,
    ...current,
    note: latest("note"),
    severity: latest("severity"),
    upstream: linksOf(current, ours),

    cure: ours.cure === base?.cure ? current.cure : ours.cure,
    signatures: uniqueBy([...current.signatures, ...ours.signatures]),
    statuses: mergeRanges([...ours.statuses.filter(isNews), ...current.statuses]),
  };
}

/** A defect that takes in the hits, links and worst severity of its duplicates. Their statuses count only where it has none. */
export function joined(defect: Defect, duplicates: readonly Defect[]): Defect {
  const ranges = duplicates.flatMap(({ statuses }) => statuses);
  const isNews = ({ product, from }: StatusRange): boolean => !statusOn(defect, { product, version: from });
  return {
    ...defect,
    severity: SEVERITIES.find((severity) => [defect, ...duplicates].some((one) => one.severity === severity)),
    upstream: linksOf(defect, ...duplicates),

    signatures: uniqueBy([defect, ...duplicates].flatMap(({ signatures }) => signatures)),
    statuses: mergeRanges([...defect.statuses, ...ranges.filter(isNews)]),
  };
}

function linksOf(...defects: readonly Defect[]): Defect["upstream"] {
  const links = uniqueBy(defects.flatMap(({ upstream = [] }) => upstream));
  return links.length > 0 ? links : undefined;
}
