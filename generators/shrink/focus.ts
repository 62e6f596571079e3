import { DEFINITIONS } from "../../features/features.js";
import type { Violation } from "../../model/findings/violation.js";
import { resourceAt } from "../../model/scenario/address.js";
import { type Edit, editSteps, inTurn, type Pass, resourcesOf } from "../../model/scenario/edit.js";
import { placesOf } from "../../model/scenario/places.js";
import { dropOptions, dropResource } from "./structure.js";
import { dropPlace } from "./types.js";

/**
 * A few bold cuts down to where a violation is. They usually keep it, and spare the other passes from running dozens
 * of candidates that are nearly as large as the original.
 */
export function focusOn({ step, resource: address, path }: Violation): Pass {
  return (scenario) => {
    const owner = resourceAt(scenario, step, address);
    if (!owner) return [];
    const others = resourcesOf(scenario).filter((one) => one.name !== owner.name);
    const siblings = placesOf(scenario).filter(
      ({ schema, route }) => schema === owner.type && route.length === 1 && path && route[0] !== path[0],
    );
    const steps =
      (from: number): Edit =>
      (whole) => ({ ...whole, steps: whole.steps.slice(Math.max(0, from), step + 1) });
    const place = inTurn(...others.map(dropResource), ...siblings.map(dropPlace));
    const plainly = inTurn(
      editSteps((one) => ({ ...one, outputs: undefined })),
      ...dropOptions(
        scenario,
        DEFINITIONS.filter(({ option }) => option !== "ignore"),
      ),
    );
    const uneventful = editSteps((one) => ({ ...one, mode: "normal", events: undefined }));
    return [
      inTurn(place, plainly, uneventful, steps(step - 1)),
      inTurn(place, plainly, uneventful, steps(0)),
      inTurn(place, plainly, steps(0)),
      inTurn(place, steps(0)),
    ];
  };
}
