import type { Path } from "../values/path.js";
import type { Value } from "../values/value.js";

/** Most telling first: where several properties fail at one place, the first names the finding. */
export const PROPERTY_NAMES = [
  "no-crash",
  "sensitive-hidden",
  "ignored-never-diffed",
  "plan-equals-apply",
  "idempotent",
  "ignored-hidden-from-provider",
  "matches-oracle",
  "ignored-drift",
  "empty-for-null",
] as const;

export type PropertyName = (typeof PROPERTY_NAMES)[number];

/** Properties that engines or the legacy SDK break by design. They are listed, and count as findings only on request. */
export const NOTICES: readonly PropertyName[] = ["ignored-drift", "empty-for-null"];

/** One place where a trace breaks a property. */
export interface Violation {
  readonly property: PropertyName;
  /** What went wrong, in words that hold no name or value of the case. Part of a finding's identity: don't reword. */
  readonly symptom: string;
  /** Counted from 0. */
  readonly step: number;
  /** The address of the resource, without keys, if the fault has a place. */
  readonly resource?: string;
  readonly path?: Path;
  readonly expected: Evidence;
  readonly observed: Evidence;
}

/** A value, or a phrase. */
export type Evidence = Value | string;

/** Ends the symptom of a command that outlasts the timeout. */
export const HANGS = "does not end";

export function isHang({ property, symptom }: Violation): boolean {
  return property === "no-crash" && symptom.endsWith(HANGS);
}

export const PROVIDER_DIES = "the provider crashes";
