import { isOffline, providerTitle } from "../../engine/install/providers.js";
import { placeTrait, providerTraits } from "../../features/named-traits.js";
import { oneView } from "../../features/traits.js";
import { PROVIDER_SHRINKING, SYNTHETIC_SHRINKING } from "../../generators/shrink/shrinking.js";
import { FUZZED } from "../../hints/hint.js";
import { SUFFIXES } from "../../hints/text.js";
import type { Violation } from "../../model/findings/violation.js";
import { resourceAt } from "../../model/scenario/address.js";
import { rewrite } from "../../model/scenario/expression.js";
import type { ProviderScenario, Resource, ResourceScenario, SyntheticScenario } from "../../model/scenario/scenario.js";
import { schemaOf } from "../../model/scenario/schemas.js";
import type { Field } from "../../model/values/type.js";
import { emptyForNull } from "../../properties/empty-for-null.js";
import { isCrash } from "../../properties/no-crash.js";
import { updatesApply } from "../../properties/provider/updates-apply.js";
import { lookup, mapValues } from "../../support/records.js";
import type { TargetKind } from "../target.js";
import { describeWithSequels } from "./life/describe.js";
import { focusOnAttribute, narrowed, needsSequel } from "./life/narrow.js";

export const realProvider: TargetKind<ResourceScenario> = {
  describe: describeWithSequels,
  viewsFrom(scenario, violation) {
    const traits = [...providerTraits(scenario), ...placeOf(scenario, violation)];
    const general = generalNeeds(scenario, violation) ?? [];
    return { ...oneView(traits), each: oneView([...traits, ...general]).each };
  },
  placeOf,
  generalNeeds,
  summarise,
  narrowed,
  shrinking: PROVIDER_SHRINKING,
  focus: focusOnAttribute,
  mayBeSlow: true,
  syntheticVersions: (scenario, violation) =>
    needsSequel(scenario, violation) || violation.property === emptyForNull.name ? [] : syntheticVersions(scenario),
  blame: (_, provider) => (provider ? { provider: providerTitle(provider), blame: "provider" } : {}),
  isValidation: ({ resource }) => Boolean(resource),
  exportObstacle({ provider, sequels }: ProviderScenario) {
    const test = "Give --go-test with --provider and the run's other flags, for an acceptance test";
    if (sequels) return `a folder of steps can't import an object, or plan from a second state. ${test}`;
    return isOffline(provider)
      ? undefined
      : `${provider} is not known to be offline, so a script would make real objects and its log could hold credentials. ${test}`;
  },
};

/** Which of a resource's computed attributes go wrong depends on the values, so those count as the resource. */
function placeOf(scenario: ResourceScenario, { resource, path = [], step }: Violation): string[] {
  const owner = resourceAt(scenario, step, resource);
  if (!owner) return [];
  const { real, type } = schemaOf(scenario, owner.type);
  const field = lookup(type.fields, String(path[0]));
  return [placeTrait(field && field.presence !== "computed" ? `${real}.${path[0]}` : `${real}`)];
}

/** One attribute that goes wrong in one way is one defect, whatever values lead there. A crash names no such place. */
function generalNeeds(scenario: ResourceScenario, violation: Violation): string[] | undefined {
  const place = exactPlace(scenario, violation);
  const isExact =
    violation.path?.length || (needsSequel(scenario, violation) && violation.property !== updatesApply.name);
  return place && isExact && !isCrash(violation) ? [placeTrait(place)] : undefined;
}

function exactPlace(scenario: ResourceScenario, { resource, path = [], step }: Violation): string | undefined {
  const owner = resourceAt(scenario, step, resource);
  return owner && [schemaOf(scenario, owner.type).real, ...path.slice(0, 1)].join(".");
}

function summarise(scenario: ResourceScenario, violation: Violation): string | undefined {
  const place = exactPlace(scenario, violation);
  const { symptom, suspect } = violation;
  if (isCrash(violation)) return summariseCrash(scenario, violation);
  return place && `${place}: ${symptom}${suspect ? `. Look at ${suspect}` : ""}`;
}

/** A crash has no place, and is told by what leads to it. That a required attribute is set says nothing. */
function summariseCrash(scenario: ResourceScenario, { symptom, suspect }: Violation): string | undefined {
  const schema = lookup(scenario.schemas, FUZZED);
  if (!schema || !suspect) return undefined;
  const traits = providerTraits(scenario).flatMap((one) =>
    one === schema.real ? [] : one.replace(`${schema.real}.`, ""),
  );
  const needs = traits.filter(
    (one) =>
      lookup(schema.type.fields, one)?.presence !== "required" && !traits.some((other) => other.startsWith(`${one} `)),
  );
  return `${schema.real}: ${symptom}${needs.length > 0 ? ` (needs: ${needs.join(", ")})` : ""}. Look at ${suspect}`;
}

/** A name needs its suffix there too, since a short secret is not looked for. */
function withFixedNames(resource: Resource): Resource {
  const config = rewrite(resource.config, (part) =>
    part.kind === "string" && part.unique ? { ...part, value: part.value + SUFFIXES[0], unique: undefined } : part,
  );
  return { ...resource, config };
}

/** A schema does not say what forces replacement, so there is a version in which nothing does and one in which all does. */
function syntheticVersions({ schemas, steps }: ResourceScenario): SyntheticScenario[] {
  const versions = [undefined, true as const].map(
    (forcesReplace): SyntheticScenario => ({
      kind: "synthetic",
      steps: steps.map((step) => ({ ...step, resources: step.resources.map(withFixedNames) })),
      schemas: mapValues(schemas, ({ type }) => {
        const id: Field = { type: "string", presence: "computed" };
        const fields = mapValues(type.fields, (field) =>
          field.presence === "computed" ? field : { ...field, forcesReplace },
        );
        return { type: { ...type, fields: { id, ...fields } } };
      }),
    }),
  );
  return versions.filter((synthetic) => !SYNTHETIC_SHRINKING.flaw(synthetic));
}
