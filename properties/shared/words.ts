import type { Dictionary } from "../../support/records.js";
import { lookup } from "../../support/records.js";
import type { Kind } from "../property.js";

const ACTIONS: Dictionary<string> = {
  "no-op": "no change",
  create: "a new object",
  read: "a read during the apply",
  update: "an update",
  replace: "a replacement",
  delete: "a destroy",
  forget: "a removal from the state",
  "forget-and-create": "a removal from the state and a new object",
};

export function isPlanned(action: string = "no-op"): string {
  return `${lookup(ACTIONS, action)} is planned`;
}

/** For an old value and a new one. */
export function changing(expectation: string, subject: string): NonNullable<Kind["sides"]> {
  return (was, is) => [[expectation], [`${subject} changes it from `, was, " to ", is]];
}

export function leading(expectation: string, observation: string): NonNullable<Kind["sides"]> {
  return (expected, observed) => [
    [expectation, expected],
    [observation, observed],
  ];
}
