import { unlessEmpty } from "../../model/scenario/removal.js";
import type { Summary } from "../../model/trace/plan-text.js";
import type { Action, Change, Copy, Invocation, Plan } from "../../model/trace/trace.js";
import type { Key, Path } from "../../model/values/path.js";
import { childType, fieldsOf, type Type } from "../../model/values/type.js";
import { mappingOf, nullOf, sequenceOf, unknownOf, type Value } from "../../model/values/value.js";
import { scalarFromJson } from "../../provider/stored.js";
import { type Dictionary, lookup, mapValues } from "../../support/records.js";
import { byOwner, entriesByOwner, type Naming, type ResourceName } from "./state.js";

/** What `show -json` prints for a saved plan, as far as it is read. */
export interface PlanJson {
  readonly format_version?: unknown;
  /** False where another plan and apply would be needed. Only Terraform says, from 1.8 on. */
  readonly complete?: boolean;
  readonly errored?: boolean;
  readonly deferred_changes?: readonly { readonly reason?: string; readonly resource_change?: ResourceChangeJson }[];
  readonly resource_changes?: readonly ResourceChangeJson[];
  readonly resource_drift?: readonly ResourceChangeJson[];
  readonly output_changes?: Dictionary<ChangeJson>;
  readonly action_invocations?: readonly InvocationJson[];
  readonly variables?: Dictionary<{ readonly value?: unknown }>;
  readonly prior_state?: { readonly values?: ValuesJson };
  readonly planned_values?: ValuesJson;
}

interface ValuesJson {
  readonly root_module?: ModuleJson;
  readonly outputs?: Dictionary<{ readonly value?: unknown }>;
}

interface ObjectJson extends ResourceName {
  readonly index?: Key;
  readonly deposed_key?: string;
  readonly values: unknown;
}

interface ResourceChangeJson extends ResourceName {
  readonly address: string;
  readonly previous_address?: string;
  readonly module_address?: string;
  readonly index?: Key;
  readonly deposed?: string;
  readonly change: ChangeJson;
}

interface ChangeJson {
  readonly actions: readonly string[];
  readonly before?: unknown;
  readonly after?: unknown;
  readonly after_unknown?: unknown;
  readonly before_sensitive?: unknown;
  readonly after_sensitive?: unknown;
  readonly importing?: unknown;
  readonly replace_paths?: readonly Path[];
}

interface InvocationJson {
  readonly address: string;
  readonly lifecycle_action_trigger?: {
    readonly triggering_resource_address: string;
    readonly action_trigger_event: string;
    readonly action_trigger_block_index: number;
    readonly actions_list_index: number;
  };
}

interface ModuleJson {
  readonly address?: string;
  readonly resources?: readonly ObjectJson[];
  readonly child_modules?: readonly ModuleJson[];
}

/** By a change's list of actions. The order of a pair shows in what the apply does. */
const ACTIONS: Dictionary<Action> = {
  "no-op": "no-op",
  create: "create",
  read: "read",
  update: "update",
  delete: "delete",
  forget: "forget",
  "delete,create": "replace",
  "create,delete": "replace",
  "forget,create": "forget-and-create",
  "create,forget": "forget-and-create",
};

/** Why a plan is not the whole of what the configuration calls for, if it is not. */
export function whyIncomplete(
  { complete, errored, deferred_changes: deferred }: PlanJson,
  isTargeted: boolean = false,
): string | undefined {
  const changes = deferred?.map(({ reason, resource_change }) => `${resource_change?.address} (${reason})`) ?? [];
  if (changes.length > 0) return `it defers ${changes.join(", ")}`;
  if (errored) return "it says that planning failed";
  return complete === false && !isTargeted ? "it says that another plan and apply are needed" : undefined;
}

/** Gives each case's part of a plan. */
export function plansIn(json: PlanJson): (naming: Naming) => Plan {
  // OpenTofu also lists the ephemeral resources that it opens. Those are no change, and are in no state.
  const lasting = json.resource_changes?.filter(({ mode }) => mode !== "ephemeral");
  const owned = (all: readonly ResourceChangeJson[] = []): ((prefix: string) => readonly ResourceChangeJson[]) =>
    byOwner(all.map((change) => ({ ...change, module: change.module_address })));
  const [changes, drift] = [owned(lasting), owned(json.resource_drift)];
  const [prior, planned] = [
    byOwner(objectsIn(json.prior_state?.values?.root_module)),
    byOwner(objectsIn(json.planned_values?.root_module)),
  ];
  const plannedOutputs = entriesByOwner(json.planned_values?.outputs ?? {});
  const [outputs, variables] = [entriesByOwner(json.output_changes ?? {}), entriesByOwner(json.variables ?? {})];
  return (naming) => ({
    changes: changes(naming.prefix).map((change) => readChange(change, naming)),
    drift: drift(naming.prefix).map((change) => readChange(change, naming)),
    reads: prior(naming.prefix)
      .filter(({ mode }) => mode === "data")
      .map((resource) => {
        const instance = naming.instance(resource, resource.index);
        return { ...instance, value: readValue(naming.schema(instance).type, resource.values) };
      }),
    outputs: mapValues(naming.plainKeys(outputs(naming.prefix)), (output) =>
      readValue("dynamic", output.after, output.after_unknown),
    ),
    outputChanges: mapValues(naming.plainKeys(outputs(naming.prefix)), (output, name) => ({
      ...readSides("dynamic", output),
      plannedJson: lookup(plannedOutputs(naming.prefix), naming.prefix + name)?.value,
    })),
    invocations: unlessEmpty(invocationsIn(json, naming)),
    copies: { prior: copiesIn(prior(naming.prefix), naming), planned: copiesIn(planned(naming.prefix), naming) },
    variables: mapValues(naming.plainKeys(variables(naming.prefix)), ({ value }) => readValue("dynamic", value)),
  });
}

function invocationsIn({ action_invocations: all = [] }: PlanJson, naming: Naming): Invocation[] {
  return all
    .flatMap(({ address, lifecycle_action_trigger: trigger }) =>
      trigger && address.includes(naming.prefix) ? { address, ...trigger } : [],
    )
    .sort(
      (a, b) =>
        a.action_trigger_block_index - b.action_trigger_block_index || a.actions_list_index - b.actions_list_index,
    )
    .map(({ address, triggering_resource_address: trigger, action_trigger_event: event }) => ({
      invoked: naming.plain(address),
      printedAddress: naming.plain(trigger),
      when: event.startsWith("Before") ? "before" : "after",
      action: event.endsWith("Create") ? "create" : event.endsWith("Update") ? "update" : "delete",
    }));
}

function objectsIn({ address, resources = [], child_modules = [] }: ModuleJson = {}): ObjectJson[] {
  return [...resources.map((resource) => ({ ...resource, module: address })), ...child_modules.flatMap(objectsIn)];
}

function copiesIn(objects: readonly ObjectJson[], naming: Naming): Copy[] {
  return objects
    .filter(({ mode }) => mode === "managed")
    .map((one) => ({ ...naming.instance(one, one.index, one.deposed_key), json: one.values ?? Object.create(null) }));
}

/** What a plan's text should say of the whole. */
export function countedIn({ resource_changes: changes = [], output_changes: outputs = {} }: PlanJson): Summary {
  const managed = changes.filter(({ mode }) => mode === "managed");
  const having = (action: string): number => managed.filter(({ change }) => change.actions.includes(action)).length;
  const totals = {
    import: managed.filter(({ change }) => change.importing !== undefined).length,
    add: having("create"),
    change: having("update"),
    destroy: having("delete"),
    forget: having("forget"),
  };
  const doesNothing = ({ actions }: ChangeJson): boolean => actions.join() === "no-op";
  const isIdle = ({ change, previous_address }: ResourceChangeJson): boolean =>
    doesNothing(change) && !previous_address;
  return {
    totals: mapValues(totals, (count) => count || undefined),
    isEmpty: totals.import === 0 && managed.every(isIdle) && Object.values(outputs).every(doesNothing),
  };
}

function readSides(type: Type, change: ChangeJson): Pick<Change, "action" | "before" | "after" | "json"> {
  return {
    action: actionOf(change),
    before: readValue(type, change.before, false, change.before_sensitive),
    after: readValue(type, change.after, change.after_unknown, change.after_sensitive),
    json: { actions: change.actions, before: change.before, after: change.after },
  };
}

function readChange(json: ResourceChangeJson, naming: Naming): Change {
  const instance = naming.instance(json, json.index, json.deposed);
  const { type } = naming.schema(instance);
  const { change } = json;
  return {
    ...instance,
    printedAddress: naming.plain(json.address),
    ...readSides(type, change),
    replacePaths: change.replace_paths ?? [],
    ...(change.importing !== undefined && { isImported: true }),
    ...(json.previous_address !== undefined && { movedFrom: naming.plain(json.previous_address) }),
  };
}

function actionOf({ actions }: ChangeJson): Action {
  const action = lookup(ACTIONS, actions.join());
  if (!action) throw new Error(`planfuzz does not know the actions ${JSON.stringify(actions)}`);
  return action;
}

/** A plan gives a value as three parallel trees: what is known, what is unknown and what is sensitive. */
function readValue(type: Type, json: unknown, unknown?: unknown, sensitive?: unknown): Value {
  const child = (key: Key): Value =>
    readValue(childType(type, key), inside(json, key), inside(unknown, key), inside(sensitive, key));
  const read = (): Value => {
    if (unknown === true) return unknownOf(type);
    if (json === null || json === undefined) return nullOf(type);
    if (Array.isArray(json)) return sequenceOf(type, [...json.keys()].map(child));
    const unknownKeys = mapValues((unknown || {}) as Dictionary<unknown>, (flag) => flag === true || undefined);
    return (
      scalarFromJson(json) ??
      mappingOf(
        type,
        mapValues<unknown, Value>({ ...fieldsOf(type), ...unknownKeys, ...json }, (_, key) => child(key)),
      )
    );
  };
  return sensitive === true ? { ...read(), sensitive: true } : read();
}

function inside(json: unknown, key: Key): unknown {
  return typeof json === "object" && json !== null ? lookup(json as Dictionary<unknown>, key) : undefined;
}
