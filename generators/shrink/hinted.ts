import { editValues, type Pass, resourcesOf, valuesOf } from "../../model/scenario/edit.js";
import { unlessEmpty } from "../../model/scenario/removal.js";
import { sequelsOf } from "../../model/scenario/scenario.js";
import { heldAsIn, ordinaryValues } from "./changes.js";
import { atEachSite } from "./values.js";

// Passes for a real provider's attributes, whose types are not ours to change.

export const dropSequels: Pass = (whole) =>
  [sequelsOf(whole), ...sequelsOf(whole).map((sequel) => [sequel])].map((dropped) => (scenario) => ({
    ...scenario,
    sequels: unlessEmpty(sequelsOf(scenario).filter((sequel) => !dropped.includes(sequel))),
  }));

/** Gives a top-level field one of its values in every step. */
export const holdStill: Pass = (scenario) =>
  resourcesOf(scenario).flatMap(({ name }) =>
    valuesOf(scenario, name).flatMap(({ values }) => heldAsIn(values).map((change) => editValues(name, change))),
  );

export const leaveBoundaries: Pass = atEachSite(ordinaryValues);
