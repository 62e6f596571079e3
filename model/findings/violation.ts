import type { Path } from "../values/path.js";
import type { Value } from "../values/value.js";

/** The name of a property, such as `idempotent`. A release may add more. */
export type PropertyName = string;

/** Which way a property is broken. It has no name or value of the case, and never changes once it is released. */
export interface Symptom {
  readonly property: PropertyName;
  readonly code: string;
  /** For a code that stands for many: the engine's heading, a function's name or the like. */
  readonly about?: string;
}

/** One place where a trace breaks a property. */
export interface Violation extends Symptom {
  /** The code in words. Like `expected`, `observed` and `suspect`, it is for people, and no code reads it. */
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
  readonly facts?: Facts;
}

/** What exports and reports need to know of a violation. */
export interface Facts {
  /** Of the one instance that it is about, as the engine prints it. */
  readonly address?: string;
  /** What is planned for that, where that is the fault. */
  readonly action?: string;
  /** The operations that were planned for it, and those that were done, in alphabetical order. */
  readonly operations?: { readonly planned: readonly string[]; readonly done: readonly string[] };
  readonly order?: WrongOrder;
  /** What the engine's message says, where that is what was observed. */
  readonly message?: readonly string[];
  readonly secret?: string;
  /** Where it is in a module, from that module's folder. */
  readonly source?: { readonly file: string; readonly line: number };
  /** What a module's test can assert in order to fail by it. */
  readonly condition?: string;
  /** The form of the id that imports the object, as `{zone}/{id}`. */
  readonly importForm?: string;
  /** The arguments of its data source, each with the attribute of the resource that it takes. */
  readonly lookup?: readonly (readonly [argument: string, attribute: string])[];
  /** The plan after the apply changes it. */
  readonly isPlannedAgain?: boolean;
  /** Other attributes of its resource. If one of them goes wrong too, this only follows from that. */
  readonly followsFrom?: readonly string[];
}

/** The operation `early` had to wait for `awaited`, and did not. The addresses have their keys. */
export type WrongOrder = Readonly<Record<"early" | "awaited", { readonly action: string; readonly address: string }>>;

/** A value, or a phrase. */
export type Evidence = Value | string;

/** The evidence for a place that one side lacks. */
export const ABSENT = "absent";

/** Nobody means to configure one. */
export function isBlankString(evidence: Evidence): boolean {
  return typeof evidence !== "string" && evidence.kind === "string" && evidence.value.trim() === "";
}

export function sameSymptom(a: Symptom, b: Symptom): boolean {
  return a.property === b.property && a.code === b.code && a.about === b.about;
}

export function symptomOf({ property, code, about }: Symptom): Symptom {
  return { property, code, about };
}
