import type { Dictionary } from "../../support/records.js";
import type { Schema } from "../values/schema.js";

/** Somebody's small configuration, and edits to it. */
export interface ExampleScenario {
  readonly kind: "example";
  readonly name: string;
  /** As they were written, less what shrinking has taken out. */
  readonly steps: readonly ExampleStep[];
  readonly edits: readonly ExampleEdit[];
  /** Shrinking has taken nothing out of its steps, so they are known to be valid. */
  readonly isWhole?: true;
}

/** What a `step.json` says. */
export interface StepSettings {
  readonly plan?: readonly string[];
  readonly expect?: "accepted" | "refused";
  readonly event?: StepEvent;
  /** The variables that are set through `TF_VAR_…`, by name. */
  readonly environment?: Dictionary<string>;
}

export interface ExampleStep extends StepSettings {
  /** By their paths from the root module. */
  readonly files: Dictionary<string>;
}

/** What happens to the synthetic provider's objects in a step. Only `interrupt` concerns those of any provider. */
export const STEP_EVENTS = ["exist", "drift", "vanish", "outdate", "fail", "interrupt"] as const;
export type StepEvent = (typeof STEP_EVENTS)[number];

export const EVENTS_IN_WORDS: Readonly<Record<StepEvent, string>> = {
  exist: "an object of each type exists already, with an id such as planfuzz-data",
  drift: "each object has been changed elsewhere",
  vanish: "each object has been deleted elsewhere",
  outdate: "each object is in the state with the first version of its schema",
  fail: "the provider fails each change, and leaves a new object half made",
  interrupt: "the apply is interrupted once it has begun",
};

/**
 * An edit to the files holds from its `step` on, and does nothing where what it names is gone. `step` may be past the
 * last, which is then repeated up to it.
 */
export type ExampleEdit =
  | { readonly kind: "rewrite"; readonly step: number; readonly at: ExprAddress; readonly as: Rewrite }
  | { readonly kind: "set"; readonly step: number; readonly at: BlockAddress; readonly setting: Setting }
  /** A block, with all that refers to it, is gone from that step on, or is there only from then on. */
  | { readonly kind: "remove" | "postpone"; readonly step: number; readonly at: BlockAddress }
  /** A block is gone, though others may need it, or is written twice. */
  | { readonly kind: "drop" | "repeat"; readonly step: number; readonly at: BlockAddress }
  | { readonly kind: "plan"; readonly step: number; readonly flags: readonly string[] }
  | { readonly kind: "event"; readonly step: number; readonly event: StepEvent }
  /** Moves everything into a module, in every step. That has one instance until `step`. */
  | { readonly kind: "wrap"; readonly step: number; readonly by: Wrapping; readonly instances: number }
  /** Writes every file in JSON syntax, or has the synthetic provider serve what was `terraform_data`. */
  | { readonly kind: "json" | "serve" };

export type EditOf<Kind extends ExampleEdit["kind"]> = ExampleEdit & { readonly kind: Kind };

export function editsOf<Kind extends ExampleEdit["kind"]>(
  { edits }: Pick<ExampleScenario, "edits">,
  kind: Kind,
): EditOf<Kind>[] {
  return edits.filter((edit): edit is EditOf<Kind> => edit.kind === kind);
}

/** A top-level block, by its type and labels, and by its number among those that have the same. */
export interface BlockAddress {
  readonly file: string;
  readonly block: string;
  readonly nth: number;
}

export interface ExprAddress extends BlockAddress {
  /** With the nested blocks that lead to it, as `lifecycle.enabled`. */
  readonly argument: string;
  /** Its number among the argument's expressions, outermost first. */
  readonly part: number;
}

/** These give the same value, which can stand wherever any expression can. */
export const PLAIN_RESPELLINGS = [
  "parentheses",
  "conditional",
  "local",
  "variable",
  "constant",
  "environment",
  "module-output",
  "function",
  "override",
  "deprecated",
] as const;

/** These give the same value too, but as one that some places refuse. */
export const RESTRICTED_RESPELLINGS = [
  "unknown",
  "typed-unknown",
  "sensitive",
  "sensitive-unknown",
  "ephemeral",
  "ephemeral-unknown",
] as const;

/** These give another value, which may be invalid there. */
export const SPOILINGS = [
  "null",
  "typed-null",
  "unknown-null",
  "sensitive-null",
  "another",
  "text",
  "number",
  "bool",
  "empty-list",
  "empty-map",
  "in-list",
  "in-map",
  "no-variable",
  "no-resource",
  "no-attribute",
  "omitted",
] as const;

export const REWRITES = [...PLAIN_RESPELLINGS, ...RESTRICTED_RESPELLINGS, ...SPOILINGS] as const;
export type Rewrite = (typeof REWRITES)[number];

export function isOneOf(some: readonly Rewrite[], rewrite: Rewrite): boolean {
  return some.includes(rewrite);
}

/** What an edit can add to a block, also to one that may not have it. */
export const SETTINGS = [
  "create-before-destroy",
  "prevent-destroy",
  "never-destroyed",
  "ignore-all",
  "replace-triggered-by",
  "depends-on",
  "count",
  "for-each",
  "enabled",
  "precondition",
  "postcondition",
  "action-trigger",
  "provisioner",
  "destroy-provisioner",
] as const;
export type Setting = (typeof SETTINGS)[number];

export const WRAPPINGS = ["call", "count", "for_each", "enabled", "depends_on"] as const;
export type Wrapping = (typeof WRAPPINGS)[number];

/** Whether each value that the example has stays as it is. Only then may it act on the world. */
export function keepsValues(scenario: Pick<ExampleScenario, "edits">): boolean {
  // A wrap changes `path.module`, and `serve` any text that names the built-in type.
  return scenario.edits.every((edit) =>
    edit.kind === "rewrite" ? !isOneOf(SPOILINGS, edit.as) : !["drop", "repeat", "wrap", "serve"].includes(edit.kind),
  );
}

/** The synthetic provider's schemas. It lies beside the steps, and so is among the files of each. */
export const SCHEMA_FILE = "schema.json";

/** Takes the place of `terraform_data`, where the provider must see or do something. */
export const SERVED_TYPE = "planfuzz_data";

const COMMON = { id: { type: "string", presence: "computed" }, input: { type: "dynamic" } } as const;
const SERVED_SCHEMA: Schema = {
  type: { kind: "object", fields: { ...COMMON, triggers_replace: { type: "dynamic", forcesReplace: true } } },
  upgraded: true,
  identified: true,
};

/** The types that hand-written HCL has with no `schema.json`. */
export const STANDARD_SCHEMAS: Dictionary<Schema> = {
  [SERVED_TYPE]: SERVED_SCHEMA,
  planfuzz5_data: { ...SERVED_SCHEMA, protocol5: true },
  [`data.${SERVED_TYPE}`]: { type: { kind: "object", fields: COMMON }, dataSource: true },
};
