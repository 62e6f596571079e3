import type { World } from "../engine/batch/prepared-case.js";
import type { State, StateInstance, StateResource } from "../engine/parse/state.js";
import { BUILT_IN_TYPE } from "../model/scenario/built-in.js";
import type { StepEvent } from "../model/scenario/example.js";
import type { Schema } from "../model/values/schema.js";
import { isComputed } from "../model/values/type.js";
import type { Value } from "../model/values/value.js";
import { mapChildren, mapFields, stringOf, textOf } from "../model/values/value.js";
import { objectFromStored, objectToStored, valueFromStored } from "../provider/stored.js";
import { wireType } from "../provider/wire-type.js";
import { lookup } from "../support/records.js";

/** Makes a hand-written step's event happen to all of the synthetic provider's objects, and returns the state to plan from. */
export function enactOnAll(event: StepEvent | undefined, { state, simulator, prefix }: World): State {
  const types = Object.entries(simulator.schemas).filter(([, { real, dataSource }]) => !real && !dataSource);
  const served = Object.fromEntries(types.filter(([type]) => type !== BUILT_IN_TYPE));
  simulator.failing = new Map(event === "fail" ? Object.keys(served).map((type) => [type, { partial: true }]) : []);
  if (event === "exist") {
    for (const [type, schema] of Object.entries(served)) {
      const id = type.replaceAll("_", "-");
      if (!simulator.get(id)) simulator.put(type, valueFromStored(wireType(schema), { id }));
    }
  }
  const enact = (resource: StateResource, instance: StateInstance): StateInstance => {
    const type = resource.type.replace(prefix, "");
    const schema = resource.mode === "managed" ? lookup(served, type) : undefined;
    if (!schema) return instance;
    const object = objectFromStored(schema, instance.schema_version, instance.attributes);
    const remote = simulator.get(textOf(object, "id") ?? "");
    if (event === "vanish") simulator.remove(textOf(object, "id"));
    if (event === "drift" && remote) simulator.put(type, drifted(schema, remote));
    return event === "outdate"
      ? { ...instance, schema_version: 0, attributes: objectToStored(schema, 0, object) }
      : instance;
  };
  const resources = state.resources.map((one) => ({
    ...one,
    instances: one.instances.map((each) => enact(one, each)),
  }));
  return event === "outdate" ? { ...state, resources } : state;
}

/** Each string that an argument holds gets longer. */
function drifted({ type }: Schema, object: Value): Value {
  const change = (value: Value): Value =>
    value.kind === "string" ? stringOf(`${value.value}-drifted`) : mapChildren(value, change);
  return mapFields(type, object, (field, value) => (field.syntax || isComputed(field) ? value : change(value)));
}
