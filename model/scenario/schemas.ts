import { lookup } from "../../support/records.js";
import type { Schema } from "../values/schema.js";
import { objectOf } from "../values/type.js";
import { type Site, sitesOf } from "./expression.js";
import type { Step } from "./scenario.js";
import { formulaIn, MOVED, type Resource, type ResourceScenario, withoutMoved } from "./scenario.js";

// The resource types of a scenario: its own, and those that planfuzz adds.

/** The type of the resources whose ids make values unknown: each step that needs one creates one. */
export const UPSTREAM = "upstream";
export const UPSTREAM_TYPE = "planfuzz_upstream";

/** The prefix of the upstream resources in a batch. They are the same for every scenario, so most share one set. */
export const SHARED = "pf00_";

/**
 * A destroy that fails holds back the upstream resource, and with it every scenario that waits for that. It inherits
 * `create_before_destroy`, which would change the order for all. A mistake is written on the upstream type, and its
 * error must name its own case.
 */
export function sharesUpstream(scenario: ResourceScenario): boolean {
  const reachesUpstream = ({ events = [], resources, mistake }: Step): boolean =>
    mistake !== undefined ||
    events.some((event) => event.kind === "fail" || (event.kind === "plant" && event.as === "deposed")) ||
    resources.some(({ createBeforeDestroy }) => createBeforeDestroy);
  return !schemaOf(scenario, UPSTREAM).real && !scenario.steps.some(reachesUpstream);
}

export const UPSTREAM_SCHEMA: Schema = {
  type: { kind: "object", fields: { id: { type: "string", presence: "computed" } } },
};

const BUILT_IN_UPSTREAM: Schema = { ...UPSTREAM_SCHEMA, real: "terraform_data" };

/** The synthetic provider's one type of ephemeral resource. All cases share it. */
export const LEASE = "planfuzz_lease";

/** Its one type of action, which does nothing. */
export const PING = "planfuzz_ping";

/** The type of the data source in a `check` block. */
export const PROBE = "probe";
export const PROBE_SCHEMA: Schema = {
  type: { kind: "object", fields: { ...UPSTREAM_SCHEMA.type.fields, about: { type: "string" } } },
  dataSource: true,
};

/** The type whose block takes an expression's result. */
export const HOLDER = "holder";
const HOLDER_SCHEMA: Schema = {
  type: {
    kind: "object",
    fields: { ...UPSTREAM_SCHEMA.type.fields, item: { type: objectOf({ value: "dynamic" }), syntax: "block" } },
  },
};

/** The key under which `schemaOf` has the type that a resource is declared with. */
export function declaredType({ type, retyped }: Pick<Resource, "type" | "retyped">): string {
  return retyped ? type + MOVED : type;
}

/** All the types that a scenario's configurations can have. */
export function typesOf(scenario: ResourceScenario): string[] {
  const { schemas, steps } = scenario;
  const implied = steps
    .flatMap(({ resources }) => resources)
    .flatMap((one) => [declaredType(one), ...(one.checked === "scoped" ? [PROBE] : [])]);
  const holder = formulaIn(scenario)?.twins.some(({ use }) => use === "dynamic-block") ? [HOLDER] : [];
  return [...new Set([...Object.keys(schemas), UPSTREAM, ...implied, ...holder])];
}

export function schemaOf(scenario: ResourceScenario, type: string): Schema {
  // Real types need no other provider beside theirs, since the engines have a type built in.
  if (type === UPSTREAM)
    return Object.values(scenario.schemas).some(({ real }) => real) ? BUILT_IN_UPSTREAM : UPSTREAM_SCHEMA;
  const schema =
    lookup(scenario.schemas, type) ??
    lookup({ [PROBE]: PROBE_SCHEMA, [HOLDER]: HOLDER_SCHEMA }, type) ??
    lookup(scenario.schemas, withoutMoved(type));
  if (!schema) throw new Error(`the scenario has no schema "${type}"`);
  return schema;
}

export function configSites(scenario: ResourceScenario, resource: Resource): Site[] {
  return sitesOf(schemaOf(scenario, resource.type).type, resource.config);
}
