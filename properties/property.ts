import type { PropertyName, Violation } from "../model/findings/violation.js";
import type { Scenario } from "../model/scenario/scenario.js";
import type { Failure, StepTrace, Trace } from "../model/trace/trace.js";
import type { Path } from "../model/values/path.js";
import { type Value, valueAt } from "../model/values/value.js";
import type { Expectation } from "../oracle/expect.js";

/** One case after it ran. */
export interface Case {
  readonly trace: Trace;
  /** Absent for hand-written HCL. */
  readonly scenario?: Scenario;
  /** The oracle's, by step. None for hand-written HCL. */
  readonly expectations: readonly (readonly Expectation[])[];
  /** The strings that no step may print. */
  readonly secrets: readonly string[];
}

export type Breach = Omit<Violation, "property" | "step">;

/** A rule that every step keeps. To add one, add its file and list it in `all.ts`. */
export interface Property {
  readonly name: PropertyName;
  /** What the documentation says, in Markdown, for a maintainer who reads an issue draft. */
  readonly rule: string;
  /** Engines or the legacy SDK break it by design. It is listed, and counts as a finding only on request. */
  readonly isNotice?: true;
  /** Whether the step gives the rule anything to check. */
  applies(step: StepTrace, whole: Case): boolean;
  /** Asked only where the rule applies. */
  check(step: StepTrace, whole: Case): Breach[];
}

export function breachBy(failure: Failure, expected: string, symptom: string = failure.summary): Breach {
  const { resource, attribute, detail } = failure;
  return { symptom, resource, path: attribute === undefined ? undefined : [attribute], expected, observed: detail };
}

/** A breach where two values of a resource differ. */
export function breachAt(
  { resource }: { readonly resource: string },
  path: Path,
  symptom: string,
  expected: Value,
  observed: Value,
): Breach {
  return {
    symptom,
    resource,
    path,
    expected: valueAt(expected, path) ?? "absent",
    observed: valueAt(observed, path) ?? "absent",
  };
}
