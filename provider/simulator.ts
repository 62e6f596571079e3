import { crc32 } from "node:zlib";
import { evaluate } from "../model/scenario/evaluate.js";
import { UPSTREAM_TYPE } from "../model/scenario/schemas.js";
import type { PlanningCall, StepTrace, WrongRequest } from "../model/trace/trace.js";
import { madeUp } from "../model/values/made-up.js";
import type { Schema } from "../model/values/schema.js";
import { bodyOf, type Field, fieldsOf, isCollection, isComputed, type Type } from "../model/values/type.js";
import {
  childOf,
  mapChildren,
  mapFields,
  nullOf,
  replaceAt,
  stringOf,
  textOf,
  type Value,
} from "../model/values/value.js";
import { type Dictionary, lookup } from "../support/records.js";
import { type PlanInput, type Planned, planChange } from "./plan.js";
import { PrivateData } from "./private-data.js";
import { isSame } from "./same.js";

/** The heading of the error that a scenario's `fail` event causes. */
export const SIMULATED_FAILURE = "Simulated failure";

interface RemoteObject {
  readonly type: string;
  readonly value: Value;
}

/**
 * The synthetic provider for one case, and the remote system behind it. Objects are kept by their `id` attribute;
 * those of a schema without one live in the state alone. Types are named as in a trace.
 */
export class Simulator {
  /** The types whose changes fail, and whether a failed create leaves its object behind. */
  failing: ReadonlyMap<string, { readonly partial?: true; readonly only?: "delete" }> = new Map();
  readonly privateData: PrivateData = new PrivateData();
  private remote: Map<string, RemoteObject> = new Map();
  private applied: Map<string, number> = new Map();
  private calls: PlanningCall[] = [];
  private wrongRequests: WrongRequest[] = [];

  constructor(readonly schemas: Dictionary<Schema>) {}

  schema(type: string): Schema {
    const schema = lookup(this.schemas, type);
    if (!schema) throw new Error(`no schema for ${type}`);
    return schema;
  }

  /** An upstream resource is always there: those of a batch belong to no case's remote system. */
  read(type: string, current: Value): Value {
    const id = textOf(current, "id");
    return id === undefined || type === UPSTREAM_TYPE ? current : (this.get(id) ?? nullOf(this.schema(type).type));
  }

  /** A data source's result depends on its configuration alone, so that reading it again changes nothing. */
  readData(type: string, config: Value): Value {
    const token = `read-${crc32(JSON.stringify(config))}`;
    return mapFields(this.schema(type).type, config, (field, value, path) =>
      isComputed(field) && value.kind === "null" ? madeUp(field, `${token}-${path.join("-")}`) : value,
    );
  }

  plan(type: string, input: PlanInput): Planned {
    if (input.prior.kind !== "null" && input.config.kind !== "null") this.calls.push({ type, ...input });
    return planChange(this.schema(type), input);
  }

  apply(type: string, prior: Value, planned: Value): { readonly value: Value; readonly failed: boolean } {
    const asked = this.failing.get(type);
    const failure = asked?.only && planned.kind !== "null" ? undefined : asked;
    if (failure && !(failure.partial && prior.kind === "null")) return { value: prior, failed: true };
    if (planned.kind === "null") {
      this.remove(textOf(prior, "id"));
      return { value: planned, failed: false };
    }
    const schema = this.schema(type);
    const decided = this.decide(type, planned);
    const value = schema.fault === "apply-alters-strings" ? alterStrings(schema.type, decided) : decided;
    this.put(type, schema.fault === "remote-alters-strings" ? alterStrings(schema.type, value) : value);
    if (schema.alters) this.alter(textOf(value, "target"), schema.alters);
    return { value, failed: failure !== undefined };
  }

  get(id: string): Value | undefined {
    return this.remote.get(id)?.value;
  }

  put(type: string, value: Value): void {
    const id = textOf(value, "id");
    if (id !== undefined) this.remote.set(id, { type, value });
  }

  remove(id: string | undefined): void {
    if (id !== undefined) this.remote.delete(id);
  }

  objects(): Map<string, Value> {
    return new Map([...this.remote].map(([id, { value }]) => [id, value]));
  }

  noteFaults(type: string, faults: readonly (string | false)[]): void {
    for (const fault of faults) if (fault) this.wrongRequests.push({ type, fault });
  }

  /** What is on record of the calls since the last time this was asked. */
  takeReceived(): Required<Pick<StepTrace, "calls" | "lostPrivateData" | "wrongRequests">> {
    const [calls, wrongRequests] = [this.calls.splice(0), this.wrongRequests.splice(0)];
    return { calls, wrongRequests, lostPrivateData: this.privateData.takeLosses() };
  }

  /** Returns a function that undoes whatever happens after now. */
  checkpoint(): () => void {
    const [remote, applied, calls] = [new Map(this.remote), new Map(this.applied), [...this.calls]];
    const wrongRequests = [...this.wrongRequests];
    const restorePrivateData = this.privateData.checkpoint();
    return () => {
      restorePrivateData();
      this.wrongRequests = [...wrongRequests];
      [this.remote, this.applied, this.calls] = [new Map(remote), new Map(applied), [...calls]];
    };
  }

  private decide(type: string, planned: Value): Value {
    const name = type.replace(/^[^_]*_/, "");
    const serial = (this.applied.get(name) ?? 0) + 1;
    this.applied.set(name, serial);
    return mapFields(this.schema(type).type, planned, (field, value, path) =>
      value.kind === "unknown" && isComputed(field) ? madeUp(field, [name, serial, ...path].join("-")) : value,
    );
  }

  private alter(id: string | undefined, name: string): void {
    const target = id === undefined ? undefined : this.remote.get(id);
    const field = target && lookup(fieldsOf(this.schema(target.type).type), name);
    const current = target && childOf(target.value, name);
    if (field && current) this.put(target.type, replaceAt(target.value, [name], attach(field, current)));
  }
}

const ATTACHED = "attached";

/** A collection with one more element, the same each time; any other value is overwritten. */
function attach(field: Field, current: Value): Value {
  const body = bodyOf(field);
  const element = field.syntax
    ? evaluate(body, { kind: "mapping", entries: {} }, { omitted: attachedField })
    : madeUp({ type: body }, ATTACHED);
  if (!isCollection(field.type)) return element;
  if (field.type.kind === "map") {
    const entries = { ...("entries" in current ? current.entries : {}), [ATTACHED]: element };
    return { kind: "map", element: body, entries };
  }
  const others = "items" in current ? current.items.filter((item) => !isSame(item, element)) : [];
  return { kind: field.type.kind, element: body, items: [...others, element] };
}

function attachedField(field: Field): Value | undefined {
  return field.writeOnly || (field.syntax && !isComputed(field)) ? undefined : madeUp(field, ATTACHED);
}

function alterStrings(type: Type, object: Value): Value {
  const alter = (value: Value): Value =>
    value.kind === "string" ? stringOf(`${value.value}!`) : mapChildren(value, alter);
  return mapFields(type, object, (field, value) => (field.syntax || isComputed(field) ? value : alter(value)));
}
