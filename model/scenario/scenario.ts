import { type Dictionary, lookup, uniqueBy } from "../../support/records.js";
import type { Ignore, Key } from "../values/path.js";
import type { Schema } from "../values/schema.js";
import { type Expression, referencesIn, type Site, sitesOf } from "./expression.js";

/** One test case, as plain data: it is what is generated, shrunk and stored. */
export interface Scenario {
  readonly schemas: Dictionary<Schema>;
  readonly steps: readonly Step[];
  /** The source address, as `hashicorp/random`, of the real provider that serves its schemas. */
  readonly provider?: string;
  /** It holds values for a module's variables: each step has one resource, named `VARIABLES`, whose fields they are. */
  readonly module?: true;
}

export const VARIABLES = "var";

export const MODES = ["normal", "no-refresh", "refresh-only", "destroy"] as const;
export type Mode = (typeof MODES)[number];

/** A configuration that is planned, applied and planned again, on the state that the step before it left. */
export interface Step {
  readonly mode: Mode;
  /** A resource refers only to those before it. */
  readonly resources: readonly Resource[];
  readonly outputs?: readonly Output[];
  /** What happens outside the engine before this step is planned. */
  readonly events?: readonly Event[];
}

export interface Resource {
  /** Tells it from the others through all steps, wherever it is declared. */
  readonly name: string;
  /** A key of the scenario's schemas. */
  readonly type: string;
  /** The names of the module calls that lead to it. Absent in the root module. */
  readonly module?: readonly string[];
  readonly config: Expression;
  readonly ignore?: Ignore;
  /** A number for `count`, keys for `for_each`. */
  readonly repeat?: number | readonly string[];
  readonly createBeforeDestroy?: true;
  readonly replaceTriggeredBy?: { readonly resource: string; readonly attribute?: string };
  /** Declared under another label than its name, with a `moved` block. */
  readonly renamed?: true;
  /** Its first instance is named in `-replace`. */
  readonly replace?: true;
}

/** An output whose value is a top-level field of a resource's instances. */
export interface Output {
  readonly resource: string;
  readonly field: string;
}

/** Each befalls the first instance of a resource of the step, and does nothing where it can't apply. */
export type Event = { readonly resource: string } & (
  | { readonly kind: "drift"; readonly values: Expression }
  | { readonly kind: "vanish" | "taint" }
  /** An object that no apply made, in the remote system and, unless it is to be imported, in the state. */
  | { readonly kind: "plant"; readonly as: Planted; readonly values: Expression }
  /** The provider fails this step's changes. A `partial` create leaves an object behind. */
  | { readonly kind: "fail"; readonly partial?: true }
);

export const PLANTED = ["current", "outdated", "deposed", "imported"] as const;
export type Planted = (typeof PLANTED)[number];

/** The type of the resources whose ids make values unknown: each step that needs one creates one. */
export const UPSTREAM = "upstream";
export const UPSTREAM_TYPE = "planfuzz_upstream";

/** The prefix of the upstream resources in a batch. They are the same for every scenario, so most share one set. */
export const SHARED = "pf00_";

/** A destroy that fails holds back the upstream resource, and with it every scenario that waits for that. */
export function sharesUpstream(scenario: Scenario): boolean {
  return (
    !schemaOf(scenario, UPSTREAM).real &&
    !scenario.steps.some(({ events }) => events?.some(({ kind }) => kind === "fail"))
  );
}

export const UPSTREAM_SCHEMA: Schema = {
  type: { kind: "object", fields: { id: { type: "string", presence: "computed" } } },
};

const BUILT_IN_UPSTREAM: Schema = { ...UPSTREAM_SCHEMA, real: "terraform_data" };

export function schemaOf(scenario: Scenario, type: string): Schema {
  // Real types need no other provider beside theirs, since the engines have a type built in.
  if (type === UPSTREAM)
    return Object.values(scenario.schemas).some(({ real }) => real) ? BUILT_IN_UPSTREAM : UPSTREAM_SCHEMA;
  const schema = lookup(scenario.schemas, type);
  if (!schema) throw new Error(`the scenario has no schema "${type}"`);
  return schema;
}

export function findResource(step: Step | undefined, name: string): Resource | undefined {
  return step?.resources.find((resource) => resource.name === name);
}

/** Whether a step's mode leaves no room for a create or an update. */
export function changesNothing({ mode }: Step): boolean {
  return mode === "refresh-only" || mode === "destroy";
}

/** The names of the resources that a resource depends on directly. */
export function dependenciesOf({ config, replaceTriggeredBy: trigger }: Resource): string[] {
  return uniqueBy([...referencesIn(config), ...(trigger ? [trigger] : [])].map(({ resource }) => resource));
}

/** Whether an object that an earlier step made dependent on another no longer is, or goes, in this step. */
export function dropsDependency({ steps }: Scenario, index: number): boolean {
  return steps.slice(0, index).some(({ resources }) =>
    resources.some((was) => {
      const is = findResource(steps[index], was.name);
      const stays = is !== undefined && instanceKeys(was).every((key) => instanceKeys(is).includes(key));
      const isDropped = (name: string): boolean => !stays || !dependenciesOf(is).includes(name);
      return dependenciesOf(was).some(isDropped);
    }),
  );
}

export function configSites(scenario: Scenario, resource: Resource): Site[] {
  return sitesOf(schemaOf(scenario, resource.type).type, resource.config);
}

/** The keys of a resource's instances, in the engine's order. A single instance has the key `undefined`. */
export function instanceKeys({ repeat }: Resource): (Key | undefined)[] {
  if (repeat === undefined) return [undefined];
  return typeof repeat === "number" ? [...Array(repeat).keys()] : [...repeat].sort();
}

/** What the computed values that an event leaves out are made from. */
export function eventToken(step: number, event: Event): string {
  return event.kind === "plant" ? plantedId(step, event) : `${event.resource}-drift-${step + 1}`;
}

/** The id of the object that an event plants. */
export function plantedId(step: number, event: Event & { readonly kind: "plant" }): string {
  return `${event.resource}-${event.as}-${step + 1}`;
}
