import type { Dictionary } from "../../support/records.js";
import type { Mode } from "../scenario/scenario.js";
import type { Ignore, Key, Path } from "../values/path.js";
import type { Schema } from "../values/schema.js";
import type { Value } from "../values/value.js";
import type { Declared } from "./declared.js";
import type { Message } from "./message.js";
import type { ModuleStep } from "./module.js";
import type { PlanText } from "./plan-text.js";
import type { SequelStep } from "./sequel.js";

/** Everything that was observed when one case ran. Nothing in it tells of the case's batch mates. */
export interface Trace {
  /** By `Instance.type`. */
  readonly schemas: Dictionary<Schema>;
  /** The steps that were begun. A failure that nobody asked for ends the case. */
  readonly steps: readonly StepTrace[];
  /** What was then done to a real provider's object. It follows the last of `steps`, and is judged with that. */
  readonly sequel?: readonly SequelStep[];
}

export interface StepTrace {
  readonly index: number;
  readonly mode: Mode;
  /** The `ignore_changes` in force, by `Instance.resource`. */
  readonly ignores: Dictionary<Ignore>;
  readonly declared?: Declared;
  readonly module?: ModuleStep;
  readonly before: Snapshot;
  readonly plan?: Plan;
  readonly apply?: Apply;
  /** What the second plan, after a successful apply, would still change. */
  readonly replan?: readonly Change[];
  readonly calls: readonly PlanningCall[];
  readonly lostPrivateData?: readonly LostPrivateData[];
  readonly wrongRequests?: readonly WrongRequest[];
  readonly failures: readonly Failure[];
  readonly warnings?: readonly Message[];
  /** What the engine printed for people, without the source lines that diagnostics quote. */
  readonly printed: string;
}

export interface Instance {
  /** With module path and instance key. */
  readonly address: string;
  /** The address of its `resource` or `data` block: no keys anywhere. */
  readonly resource: string;
  /** The type's name, after `data.` for a data source. */
  readonly type: string;
  readonly key?: Key;
  readonly deposed?: string;
}

export interface StoredObject extends Instance {
  readonly value: Value;
  readonly tainted: boolean;
  /** The state remembers `destroy = false` for it. */
  readonly skipsDestroy?: boolean;
  /** That of the provider configuration which it is recorded with, if that has one. */
  readonly alias?: string;
  /** The resources that it refers to, directly or not. */
  readonly dependencies: readonly string[];
}

/** The state, and the simulated remote system's objects by id, at one moment. */
export interface Snapshot {
  readonly objects: readonly StoredObject[];
  readonly outputs: Dictionary<Value>;
  readonly remote: ReadonlyMap<string, Value>;
}

/** To forget an object is to drop it from the state and leave it in being. `forget-and-create` does so in place of a delete. */
export type Action = "no-op" | "create" | "read" | "update" | "replace" | "delete" | "forget" | "forget-and-create";

export interface Change extends Instance {
  /** The address as the engine prints it. */
  readonly printedAddress: string;
  readonly action: Action;
  readonly before: Value;
  readonly after: Value;
  /** Where the provider says that a change forces replacement. Empty when the engine replaces for its own reasons. */
  readonly replacePaths: readonly Path[];
  readonly isImported?: true;
  /** Its `address` before a `moved` block. */
  readonly movedFrom?: string;
  /** As the JSON plan has it, to compare with its other parts. */
  readonly json?: { readonly actions: readonly string[]; readonly before: unknown; readonly after: unknown };
}

export interface OutputChange extends Pick<Change, "action" | "before" | "after" | "json"> {
  /** Its value among the JSON plan's planned values. */
  readonly plannedJson: unknown;
}

/** A managed object, as another part of the JSON plan than its changes has it. */
export interface Copy extends Instance {
  readonly json: unknown;
}

export interface Plan {
  readonly changes: readonly Change[];
  /** Changes made outside the engine, whether or not it shows them. */
  readonly drift: readonly Change[];
  /** The data sources that were read while planning. */
  readonly reads: readonly (Instance & { readonly value: Value })[];
  readonly outputs: Dictionary<Value>;
  readonly outputChanges?: Dictionary<OutputChange>;
  /** Those of one event come in the order in which they are due. */
  readonly invocations?: readonly Invocation[];
  readonly copies?: { readonly prior: readonly Copy[]; readonly planned: readonly Copy[] };
  /** As it is printed for people. Absent for releases before 1.1. */
  readonly text?: PlanText;
  /** The root module's. */
  readonly variables: Dictionary<Value>;
}

/** A Terraform action that a change triggers. */
export interface Invocation {
  readonly invoked: string;
  /** That of the resource instance that changes. */
  readonly printedAddress: string;
  readonly when: "before" | "after";
  readonly action: Operation["action"];
}

export interface Apply {
  /** What the engine reported as completed. */
  readonly operations: readonly Operation[];
  /** When it said that each began and ended, reads and invocations too, in order. */
  readonly progress: readonly Milestone[];
  /** The printed address of its object, for each provisioner that it began. */
  readonly provisioned?: readonly string[];
  readonly after: Snapshot;
}

export interface Operation {
  readonly printedAddress: string;
  readonly action: "create" | "update" | "delete";
}

export interface Milestone {
  readonly printedAddress: string;
  readonly action: Operation["action"] | "read" | "invoke";
  /** The address of the Terraform action that the object's change has triggered. */
  readonly invoked?: string;
  readonly is: "begun" | "complete";
}

/** A call to the synthetic provider that did not bring back the private data which it had left with an object. */
export interface LostPrivateData {
  readonly type: string;
  readonly id: string;
  readonly call: "read" | "plan" | "apply";
  /** What it lacks is the object's identity. */
  readonly isIdentity?: true;
}

/** A call to the synthetic provider that breaks the protocol. */
export interface WrongRequest {
  readonly type: string;
  readonly fault: string;
}

/** A call to the synthetic provider to plan an existing object. */
export interface PlanningCall {
  readonly type: string;
  readonly prior: Value;
  readonly config: Value;
  readonly proposed: Value;
}

export type Phase = "plan" | "apply" | "replan";

export interface Failure extends Message {
  readonly phase: Phase;
  /**
   * `contradiction`: an error by which the engine says that it or the provider has a bug. `refusal`: any other error.
   * `simulated`: an error that the case asked for, of the provider or of the engine.
   */
  readonly kind: "crash" | "hang" | "contradiction" | "refusal" | "simulated";
  /** Of a crash or a hang: what panicked or did not end. */
  readonly fatal?: {
    readonly code: "panics" | "function-panics" | "provider-dies" | "hangs" | "empties-state";
    readonly about?: string;
    readonly circumstances?: readonly string[];
  };
  /** All that a panic printed. */
  readonly stack?: string;
  /** Its plan leaves changes for later. Nothing can be judged by such a plan. */
  readonly isIncomplete?: true;
}

/** A refusal of planfuzz's own. */
export function ownRefusal(summary: string, detail: string = summary, phase: Phase = "plan"): Failure {
  return { phase, kind: "refusal", summary, detail, codes: ["own"] };
}

export function isManaged({ type }: Instance): boolean {
  return !type.startsWith("data.");
}

export function instanceAddress(resource: string, key: Key | undefined): string {
  return key === undefined ? resource : `${resource}[${JSON.stringify(key)}]`;
}

/** The current object at an address, as opposed to a deposed one. */
export function currentAt<T extends Instance>(instances: readonly T[], address: string): T | undefined {
  return instances.find((instance) => instance.address === address && !instance.deposed);
}

export function forgets({ action }: Change): boolean {
  return action === "forget" || action === "forget-and-create";
}

export function withoutKeys(address: string): string {
  return address.replace(/\[(\d+|"(\\.|[^"\\])*")\]/g, "");
}

/** How a step ended, in words. */
export function outcomeOf({ failures }: StepTrace): string {
  const failure = failures.find(({ kind }) => kind !== "simulated");
  return failure ? `the ${failure.phase} fails` : "the step succeeds";
}
