import type { Edges } from "../../support/graph.js";
import { addressOf } from "../scenario/address.js";
import { sureDependencies } from "../scenario/dependencies.js";
import type { Scenario } from "../scenario/scenario.js";
import { findResource } from "../scenario/scenario.js";
import type { Violation, WrongOrder } from "./violation.js";

/** The step whose dependencies set the order. A destroy goes by the state, and so by the step before. */
export function orderingStep(step: number, { early, awaited }: WrongOrder): number {
  return early.action === "delete" && early.address !== awaited.address ? Math.max(step - 1, 0) : step;
}

/** What each resource depends on, for a violation of order. One that moves has the address that it moves to. */
export function dependenciesBehind(scenario: Scenario, violation: Violation): Edges | undefined {
  if (scenario.kind === "module" || scenario.kind === "example") return undefined;
  const order = violation.facts?.order;
  const step = order && scenario.steps[orderingStep(violation.step, order)];
  if (!step) return undefined;
  const addressesOf = (name: string): string[] => {
    const resource = findResource(scenario.steps[violation.step], name) ?? findResource(step, name);
    return resource ? [addressOf(scenario, resource)] : [];
  };
  return Object.fromEntries(
    step.resources.map((one) => [addressesOf(one.name)[0], sureDependencies(step, one).flatMap(addressesOf)]),
  );
}
