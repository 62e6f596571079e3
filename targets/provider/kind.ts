import { isOffline, providerTitle } from "../../engine/install/providers.js";
import { placeTrait, providerTraits } from "../../features/named-traits.js";
import { oneView } from "../../features/traits.js";
import { PROVIDER_SHRINKING, SYNTHETIC_SHRINKING } from "../../generators/shrink/shrinking.js";
import { writeScenario } from "../../hcl/write/scenario.js";
import type { Violation } from "../../model/findings/violation.js";
import { resourceAt } from "../../model/scenario/address.js";
import type { Scenario } from "../../model/scenario/scenario.js";
import { schemaOf } from "../../model/scenario/scenario.js";
import type { Field } from "../../model/values/type.js";
import { lookup, mapValues } from "../../support/records.js";
import type { TargetKind } from "../target.js";

export const realProvider: TargetKind = {
  describe: writeScenario,
  viewsFrom: (scenario, violation) => oneView([...providerTraits(scenario), ...placeOf(scenario, violation)]),
  placeOf,
  shrinking: PROVIDER_SHRINKING,
  mayBeSlow: true,
  syntheticTwins,
  blame: (_, provider) => (provider ? { provider: providerTitle(provider), blame: "provider" } : {}),
  isValidation: ({ resource }) => Boolean(resource),
  exportObstacle: ({ provider = "" }) =>
    isOffline(provider)
      ? undefined
      : `${provider} is not known to be offline, so a script would make real objects and its log could hold ` +
        "credentials. Run `planfuzz replay` on the file with --out: the draft that it writes has the HCL and the output",
  servedSchemas: () => undefined,
};

/** Which of a resource's computed attributes go wrong depends on the values, so those count as the resource. */
function placeOf(scenario: Scenario, { resource, path = [], step }: Violation): string[] {
  const owner = resourceAt(scenario, step, resource);
  if (!owner) return [];
  const { real, type } = schemaOf(scenario, owner.type);
  const field = lookup(type.fields, String(path[0]));
  return [placeTrait(field && field.presence !== "computed" ? `${real}.${path[0]}` : `${real}`)];
}

/** A schema does not say what forces replacement, so there is a twin in which nothing does and one in which all does. */
function syntheticTwins({ schemas, steps }: Scenario): Scenario[] {
  const twins = [undefined, true as const].map((forcesReplace) => ({
    steps,
    schemas: mapValues(schemas, ({ type }) => {
      const id: Field = { type: "string", presence: "computed" };
      const fields = mapValues(type.fields, (field) =>
        field.presence === "computed" ? field : { ...field, forcesReplace },
      );
      return { type: { ...type, fields: { id, ...fields } } };
    }),
  }));
  return twins.filter((twin) => !SYNTHETIC_SHRINKING.flaw(twin));
}
