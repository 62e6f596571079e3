import type { Path } from "../values/path.js";
import type { Value } from "../values/value.js";

/** The name of a property, such as `idempotent`. A release may add more. */
export type PropertyName = string;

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
  /** What else holds of it, in fixed words. A signature may ask for these, and an id does not depend on them. */
  readonly circumstances?: readonly string[];
  readonly expected: Evidence;
  readonly observed: Evidence;
  /** What the place held along the way, such as in the configuration, the plan and the state, each with its label. */
  readonly history?: readonly (readonly [label: string, held: Evidence])[];
  /** The part of a real provider that is most likely wrong, such as `Update`. */
  readonly suspect?: string;
}

/** A value, or a phrase. */
export type Evidence = Value | string;

/** Ends the symptom of a command that outlasts the timeout. */
export const HANGS = "does not end";

export function isHang({ property, symptom }: Violation): boolean {
  return property === "no-crash" && symptom.endsWith(HANGS);
}

export const PROVIDER_DIES = "the provider crashes";

/** Begins the symptom of a panic that a function recovers from, before the function's name. */
export const FUNCTION_PANICS = "panic in the function ";

export function isFunctionPanic({ symptom }: Pick<Violation, "symptom">): boolean {
  return symptom.startsWith(FUNCTION_PANICS);
}
