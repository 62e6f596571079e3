import type { PreparedCase, PreparedStep, World } from "../../engine/batch/prepared-case.js";
import type { State } from "../../engine/parse/state.js";
import { addressFlags, formulaOf } from "../../hcl/write/step.js";
import { labelOf, typeName } from "../../model/scenario/address.js";
import { BUILT_IN_TYPE, isBuiltIn, withBuiltInType } from "../../model/scenario/built-in.js";
import { findResource, type ResourceScenario } from "../../model/scenario/scenario.js";
import { schemaOf, UPSTREAM } from "../../model/scenario/schemas.js";
import { declaredIn } from "../../model/scenario/structure.js";
import type { Declared } from "../../model/trace/declared.js";
import { sameType } from "../../model/values/type.js";
import { Simulator } from "../../provider/simulator.js";
import { InputError } from "../../support/errors.js";
import { lookup } from "../../support/records.js";
import { enactEvents } from "../events.js";

const BUILT_IN_PROVIDER = 'provider["terraform.io/builtin/terraform"]';

/**
 * Step folders, with what only their scenario can say: what happens before each step, and the plan options of one
 * without a `step.json`. Until they are edited, the scenario also knows more of their structure than reading them tells.
 */
export function prepareExported(folder: PreparedCase, scenario: ResourceScenario, isEdited: boolean): PreparedCase {
  const builtIn = isBuiltIn(scenario);
  if (!builtIn) refuseUnfitEvents(folder.schemas, scenario);
  const named = (text: string): string => (builtIn ? withBuiltInType(text) : text);
  const variables = formulaOf(scenario)?.flags ?? [];
  const steps = folder.steps.map((written, index): PreparedStep => {
    const step = scenario.steps[index];
    if (!step) return { ...written, prepare: (world) => enactEvents(scenario, index, world) };
    const flags = addressFlags(scenario, index).map(named);
    const declared: Declared = JSON.parse(named(JSON.stringify(declaredIn(scenario, index))));
    return {
      ...written,
      mode: written.flags ? written.mode : step.mode,
      flags: (prefix) => [...(written.flags?.(prefix) ?? flags), ...variables],
      skipsReplan: variables.length > 0,
      declared: isEdited
        ? { ...declared, isValid: undefined, neverFails: undefined, ...written.declared }
        : { ...written.declared, ...declared },
      prepare: (world) => (builtIn ? enactOnBuiltIn : enactEvents)(scenario, index, world),
    };
  });
  return { ...folder, steps };
}

/** An event's values are of the scenario's types, which the folder's schema.json may no longer have. */
export function refuseUnfitEvents(schemas: PreparedCase["schemas"], scenario: ResourceScenario): void {
  for (const step of scenario.steps) {
    for (const event of step.events ?? []) {
      const { type = "" } = findResource(step, event.resource) ?? {};
      const name = typeName(scenario, type);
      const schema = schemaOf(scenario, type);
      if (schema.dataSource || sameType(schema.type, lookup(schemas, name)?.type ?? "dynamic")) continue;
      throw new InputError(`the finding's "${event.kind}" event needs ${name} in schema.json as it was exported`);
    }
  }
}

/** The type that a resource with this label has in the scenario, where the engine knows only the built-in one. */
export function scenarioType(scenario: ResourceScenario, label: string): string {
  const resources = scenario.steps.flatMap((step) => step.resources);
  return typeName(scenario, resources.find((one) => [one.name, labelOf(one)].includes(label))?.type ?? UPSTREAM);
}

/** The built-in type has no remote system, so only what happens to the state counts. */
function enactOnBuiltIn(scenario: ResourceScenario, index: number, { state, prefix }: World): State {
  if (!scenario.steps[index]?.events?.length) return state;
  const resources = state.resources.map((one) => ({ ...one, type: scenarioType(scenario, one.name) }));
  const after = enactEvents(scenario, index, { state: { ...state, resources }, simulator: new Simulator({}), prefix });
  return {
    ...after,
    resources: after.resources.map((one) => ({ ...one, type: BUILT_IN_TYPE, provider: BUILT_IN_PROVIDER })),
  };
}
