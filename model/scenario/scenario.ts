import { type Dictionary, lookup } from "../../support/records.js";
import type { Formula } from "../language/formula.js";
import type { Ignore, Key } from "../values/path.js";
import type { Schema } from "../values/schema.js";
import type { ObjectType } from "../values/type.js";
import type { ExampleScenario } from "./example.js";
import type { Expression } from "./expression.js";

/** One test case, as plain data: it is what is generated, shrunk and stored. */
export type Scenario = ResourceScenario | ModuleScenario | ExampleScenario;

/** One whose configuration planfuzz writes. */
export type ResourceScenario = SyntheticScenario | ProviderScenario | ExpressionScenario;

interface Resources {
  readonly schemas: Dictionary<Schema>;
  readonly steps: readonly Step[];
}

export interface SyntheticScenario extends Resources {
  readonly kind: "synthetic";
  /** It also runs inside one more module, plainly spelled, and the two must agree. */
  readonly comparesWrapped?: true;
}

export interface ProviderScenario extends Resources {
  readonly kind: "provider";
  /** The source address, as `hashicorp/random`, of the real provider that serves its schemas. */
  readonly provider: string;
  /** What is checked of its object after the last step. */
  readonly sequels?: readonly Sequel[];
}

/** The formula is written into one step, which has nothing else. */
export interface ExpressionScenario extends Resources {
  readonly kind: "expression";
  readonly formula: Formula;
}

export interface ModuleScenario {
  readonly kind: "module";
  /** A field for each variable that it may set. */
  readonly variables: ObjectType;
  /** What each step sets. */
  readonly steps: readonly Inputs[];
  /** Its one step is planned and not applied. Only then may an input be `unknown`. */
  readonly isOnlyPlanned?: true;
}

export type Inputs = Dictionary<Expression>;

export function expressionScenario(formula: Formula): ExpressionScenario {
  return { kind: "expression", schemas: {}, steps: [{ mode: "normal", resources: [] }], formula };
}

export function formulaIn(scenario: Scenario): Formula | undefined {
  return scenario.kind === "expression" ? scenario.formula : undefined;
}

export function sequelsOf(scenario: Scenario): readonly Sequel[] {
  return (scenario.kind === "provider" && scenario.sequels) || [];
}

/** With only the steps from `from` to `last`. */
export function withSteps<S extends Scenario>(scenario: S, last: number, from: number = 0): S {
  return { ...scenario, steps: scenario.steps.slice(Math.max(0, from), last + 1) };
}

/** With `upgrade`, which goes with no other, the steps run on the earlier build of the provider. */
export const SEQUELS = ["import", "data-source", "drift", "destroy", "upgrade"] as const;
export type Sequel = (typeof SEQUELS)[number];

export const MODES = [
  "normal",
  "no-refresh",
  "refresh-only",
  "destroy",
  "targeted",
  "excluding",
  "generating",
] as const;
export type Mode = (typeof MODES)[number];

/** Where the engine writes configuration for what is imported. In that mode, a step declares no resource itself. */
export const GENERATED_FILE = "generated.tf";

/** The flags that every plan in a mode has. For `-target` and `-exclude`, each case adds those that name its resources. */
export const MODE_FLAGS: Readonly<Record<Mode, readonly string[]>> = {
  normal: [],
  "no-refresh": ["-refresh=false"],
  "refresh-only": ["-refresh-only"],
  destroy: ["-destroy"],
  targeted: [],
  excluding: [],
  generating: [`-generate-config-out=${GENERATED_FILE}`],
};

/** A configuration that is planned, applied and planned again, on the state that the step before it left. */
export interface Step {
  readonly mode: Mode;
  /** A resource refers only to those before it. */
  readonly resources: readonly Resource[];
  readonly outputs?: readonly Output[];
  /** What happens outside the engine before this step is planned. */
  readonly events?: readonly Event[];
  /** The settings of the module calls that have any, by name. No two calls of a step have the same name. */
  readonly calls?: Dictionary<Call>;
  /** The resources of the step before that a `removed` block takes out of the state and leaves in being. */
  readonly forgotten?: readonly string[];
  /** Makes the configuration invalid. */
  readonly mistake?: Mistake;
}

export const REPEATS = ["count", "for_each", "enabled"] as const;

/** One whose name ends in `MOVED` has a `moved` block from the name without that. */
export interface Call {
  /** It has one instance, or none if it is `empty`, or two if it is `doubled`. Values are taken from the first. */
  readonly repeat?: (typeof REPEATS)[number];
  readonly empty?: true;
  readonly doubled?: true;
  /** As for a `Resource`. */
  readonly formerKey?: Key | null;
  /** It is given an aliased configuration as its default provider. */
  readonly aliased?: true;
  /** Resources in the calling module or below it. One below stands for the whole call that leads to it. */
  readonly dependsOn?: readonly string[];
}

export interface Mistake {
  readonly kind: MistakeKind;
  /** It is written in this resource's module. */
  readonly beside: string;
}

export const MISTAKES = [
  "undeclared-resource",
  "undeclared-dependency",
  "undeclared-argument",
  "duplicate-resource",
  "cycle",
  "count-and-for-each",
  "negative-count",
  "unknown-count",
  "unknown-for-each",
  "sensitive-for-each",
  "ignored-undeclared-attribute",
  "triggered-by-local",
  "failed-precondition",
  "failed-postcondition",
  "moved-from-declared",
  "moved-in-a-circle",
  "imported-to-undeclared-resource",
  "imported-to-undeclared-module",
  "default-of-another-type",
  "null-default-of-non-nullable",
  "failed-validation",
  "failed-output-precondition",
] as const;
export type MistakeKind = (typeof MISTAKES)[number];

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
  readonly replaceTriggeredBy?: Trigger;
  /** Declared under another label than its name, with a `moved` block. */
  readonly renamed?: true;
  /** Its first instance is named in `-replace`. */
  readonly replace?: true;
  /** As for a `Call`, or else outside its module, and then named through a variable. */
  readonly dependsOn?: readonly string[];
  readonly preventDestroy?: true;
  /** It was declared in its module's caller, and a `moved` block says so. */
  readonly extracted?: true;
  /** Named in `-target` or `-exclude`, whichever the step's mode has. */
  readonly chosen?: true;
  /** OpenTofu's meta-argument, in place of `repeat`. */
  readonly enabled?: boolean;
  /** A `moved` block leads from the instance with this key, or with none, to its first. */
  readonly formerKey?: Key | null;
  /** Declared with another type of the same schema, with a `moved` block. */
  readonly retyped?: true;
  /** It names an aliased configuration of the provider. Only in the root module. */
  readonly aliased?: true;
  /** A `check` block about it stands beside it. A `scoped` one has a data source of its own. */
  readonly checked?: (typeof CHECKS)[number];
  /** Its precondition needs an ephemeral resource, which takes one of its references. */
  readonly leased?: true;
}

export const CHECKS = ["holding", "failing", "scoped"] as const;

/** It names the whole resource, or with an attribute that of the first instance, unless `instance` says otherwise. */
export interface Trigger {
  readonly resource: string;
  readonly attribute?: string;
  /** `own` is the one with the key of the instance that is triggered. */
  readonly instance?: "first" | "own";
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
  | { readonly kind: "plant"; readonly as: Planted; readonly values: Expression; readonly by?: ImportForm }
  /** The provider fails this step's changes to its type. A `partial` create leaves an object behind. */
  | { readonly kind: "fail"; readonly partial?: true; readonly only?: "delete" }
);

export const PLANTED = ["current", "outdated", "deposed", "imported"] as const;
export type Planted = (typeof PLANTED)[number];

/** How an `import` block names its object, if not by a plain id. */
export const IMPORT_FORMS = ["for_each", "identity"] as const;
export type ImportForm = (typeof IMPORT_FORMS)[number];

/** The name of the provider's second configuration. */
export const ALIAS = "other";

/** Ends the name of a resource, a call or a type that has been moved. */
export const MOVED = "_moved";

export function withoutMoved(name: string): string {
  return name.endsWith(MOVED) ? name.slice(0, -MOVED.length) : name;
}

export function findResource(step: Step | undefined, name: string): Resource | undefined {
  return step?.resources.find((resource) => resource.name === name);
}

/** Whether a step's mode leaves no room for a create or an update. */
export function changesNothing({ mode }: Step): boolean {
  return mode === "refresh-only" || mode === "destroy";
}

/** Whether a step plans only a part of its configuration. */
export function isChoosing({ mode }: Step): boolean {
  return mode === "targeted" || mode === "excluding";
}

/** The keys of a resource's instances, in the engine's order. A single instance has the key `undefined`. */
export function instanceKeys({ repeat, enabled = true }: Resource): (Key | undefined)[] {
  if (repeat === undefined) return enabled ? [undefined] : [];
  return typeof repeat === "number" ? [...Array(repeat).keys()] : [...repeat].sort();
}

export function callNamed({ calls = {} }: Step, name: string): Call {
  return lookup(calls, name) ?? {};
}

/** The keys that a call's instances have, unless it is empty. */
export function callKeys({ repeat, doubled }: Call): (Key | undefined)[] {
  if (repeat !== "count" && repeat !== "for_each") return [undefined];
  return (repeat === "count" ? [0, 1] : ["k", "l"]).slice(0, doubled ? 2 : 1);
}

/** The keys of a resource's instances, but none where a module that it is in has no instance. */
export function instancesIn(step: Step, resource: Resource): (Key | undefined)[] {
  return resource.module?.some((name) => callNamed(step, name).empty) ? [] : instanceKeys(resource);
}

/** What the computed values that an event leaves out are made from. */
export function eventToken(step: number, event: Event): string {
  return event.kind === "plant" ? plantedId(step, event) : `${event.resource}-drift-${step + 1}`;
}

/** The id of the object that an event plants. */
export function plantedId(step: number, event: Event & { readonly kind: "plant" }): string {
  return `${event.resource}-${event.as}-${step + 1}`;
}

export function comparesWrapped(scenario: Scenario): boolean {
  return scenario.kind === "synthetic" && scenario.comparesWrapped === true;
}
