import type { Dictionary } from "../../support/records.js";
import type { Milestone } from "./trace.js";

/** By the words of an apply's progress lines. */
export const MILESTONES: Dictionary<Omit<Milestone, "printedAddress">> = {
  "Creating...": { action: "create", is: "begun" },
  "Modifying...": { action: "update", is: "begun" },
  "Destroying...": { action: "delete", is: "begun" },
  "Reading...": { action: "read", is: "begun" },
  "Creation complete": { action: "create", is: "complete" },
  "Modifications complete": { action: "update", is: "complete" },
  "Destruction complete": { action: "delete", is: "complete" },
  "Read complete": { action: "read", is: "complete" },
};
/** How the line starts that tells of a current object's milestone. */
export function progressLine({ printedAddress, action, is }: Milestone): string {
  const [words] = Object.entries(MILESTONES).find(([, one]) => one.action === action && one.is === is) ?? [];
  return `${printedAddress}: ${words}`;
}
