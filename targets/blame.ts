import { type Provider, providerTitle } from "../engine/install/providers.js";
import { type Defect, providerOf } from "../model/findings/finding.js";
import type { Finding } from "../model/findings/result.js";
import type { Violation } from "../model/findings/violation.js";
import type { Scenario } from "../model/scenario/scenario.js";
import type { Field } from "../model/values/type.js";
import { mapValues } from "../support/records.js";

/**
 * A real provider's scenario on the synthetic one, which keeps the contract: what shows there too is the engine's.
 * A schema does not say what forces replacement, so there is a twin in which nothing does and one in which all does.
 */
export function syntheticTwins({ schemas, steps }: Scenario): Scenario[] {
  return [undefined, true as const].map((forcesReplace) => ({
    steps,
    schemas: mapValues(schemas, ({ type }) => {
      const id: Field = { type: "string", presence: "computed" };
      const fields = mapValues(type.fields, (field) =>
        field.presence === "computed" ? field : { ...field, forcesReplace },
      );
      return { type: { ...type, fields: { id, ...fields } } };
    }),
  }));
}

/**
 * What a finding says of its target. A run on the synthetic provider has no need to, unless that
 * was asked to break the contract.
 */
export function aimOf(defect: Defect, provider: Provider | undefined): Pick<Finding, "provider" | "blame"> {
  if (defect.witness?.scenario.module) return { blame: blameInModule(defect.witness.violation) };
  if (Object.values(defect.witness?.scenario.schemas ?? {}).some(({ fault }) => fault)) return { blame: "provider" };
  return provider ? { provider: providerTitle(provider), blame: providerOf(defect) ? "provider" : "engine" } : {};
}

/** Hand-written HCL has no twin, so this goes by the kind of violation. */
export function blameInModule({ property, symptom }: Violation): Finding["blame"] {
  if (property === "idempotent") return "module";
  if (property === "no-crash") return symptom.startsWith("panic in ") ? "engine" : "provider";
  return property === "empty-for-null" || /^Provider |^the new state/.test(symptom) ? "provider" : "engine";
}
