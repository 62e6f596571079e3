import { isDeepStrictEqual } from "node:util";
import { type Dictionary, lookup, mapValues } from "../../support/records.js";
import type { Expression } from "../scenario/expression.js";
import type { Scenario } from "../scenario/scenario.js";

/**
 * What takes the cause of a module's finding out of an input: for each variable that the finding needs, another value,
 * or null to leave it unset. A finding that shows with any input has an empty one.
 */
export type Cure = Dictionary<Expression | null>;

export function withCure(scenario: Scenario, cure: Cure): Scenario {
  if (scenario.kind !== "module") return scenario;
  const steps = scenario.steps.map((inputs) => mapValues({ ...inputs, ...cure }, (value) => value ?? undefined));
  return { ...scenario, steps };
}

/** Whether a scenario has nothing that the cure would change. */
export function isCured(scenario: Scenario, cure: Cure): boolean {
  return (
    scenario.kind !== "module" ||
    scenario.steps.every((step) =>
      Object.entries(cure).every(([name, value]) => isDeepStrictEqual(lookup(step, name) ?? null, value)),
    )
  );
}

/**
 * The cure for a finding that has shown in spite of `first`, and there needed `second`. Where that names no other
 * variable, no input is known to avoid the finding.
 */
export function bothCures(first: Cure, second: Cure): Cure {
  return Object.keys(second).some((name) => !Object.hasOwn(first, name)) ? { ...second, ...first } : {};
}

/** Whether two findings need the same variables, and so may have one cause. One that needs none has no cure. */
export function haveSameCure(a: Cure | undefined, b: Cure | undefined): boolean {
  const [left, right] = [a, b].map((cure) =>
    Object.keys(cure ?? {})
      .sort()
      .join(),
  );
  return left !== "" && left === right;
}

/** Whether each of two findings needs variables, and none that the other does. */
export function areUnrelated(a: Cure | undefined = {}, b: Cure | undefined = {}): boolean {
  const [left, right] = [Object.keys(a), Object.keys(b)];
  return left.length > 0 && right.length > 0 && !left.some((name) => right.includes(name));
}
