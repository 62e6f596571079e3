import type { World } from "../engine/batch/prepared-case.js";
import type { State, StateInstance, StateResource } from "../engine/parse/state.js";
import { addressOf, locate, moduleAddress, movesOf, withKeys } from "../model/scenario/address.js";
import { possibleDependencies } from "../model/scenario/dependencies.js";
import { evaluateStored } from "../model/scenario/evaluate.js";
import { childExpressions } from "../model/scenario/expression.js";
import {
  type Event,
  eventToken,
  findResource,
  instanceKeys,
  instancesIn,
  plantedId,
  type Resource,
  type ResourceScenario,
  type Step,
} from "../model/scenario/scenario.js";
import { schemaOf } from "../model/scenario/schemas.js";
import { childOf, mapFields, nullOf, replaceAt, stringOf, textOf, type Value } from "../model/values/value.js";
import { objectFromStored, objectToStored, schemaVersion } from "../provider/stored.js";
import { reachable } from "../support/graph.js";

/** Makes a step's events happen in the remote system, and returns the state as they leave it. */
export function enactEvents(scenario: ResourceScenario, index: number, world: World): State {
  const step = scenario.steps[index];
  world.simulator.failing = new Map();
  return (step?.events ?? []).reduce((state, event) => {
    const resource = findResource(step, event.resource);
    if (!resource || schemaOf(scenario, resource.type).dataSource || instancesIn(step as Step, resource).length === 0)
      return state;
    return enact(scenario, index, resource, event, { state, simulator: world.simulator, prefix: world.prefix });
  }, world.state);
}

function enact(scenario: ResourceScenario, index: number, resource: Resource, event: Event, world: World): State {
  const { state, simulator } = world;
  const schema = schemaOf(scenario, resource.type);
  const { type } = locate(scenario, resource);
  const stored = storedResource(scenario, index, resource, world);
  const [key] = instanceKeys(resource);
  const current = stored.instances.find((instance) => instance.index_key === key && !instance.deposed);
  const id = current && textOf(objectFromStored(schema, current.schema_version, current.attributes), "id");
  const withInstances = (instances: readonly StateInstance[]): State => ({
    ...state,
    resources: [...state.resources.filter((other) => other !== stored), { ...stored, instances }],
  });
  const objectOf = ({ values }: Event & { readonly kind: "drift" | "plant" }, token: string): Value =>
    mapFields(schema.type, evaluateStored(schema.type, values, token), (field, value) =>
      field.writeOnly ? nullOf(field.type) : value,
    );

  switch (event.kind) {
    case "fail":
      simulator.failing = new Map([...simulator.failing, [type, event]]);
      return state;
    case "vanish":
      simulator.remove(id);
      return state;
    case "taint":
      return current ? withInstances(stored.instances.map((one) => (one === current ? taint(one) : one))) : state;
    case "drift": {
      const remote = id === undefined ? undefined : simulator.get(id);
      const drifted = objectOf(event, eventToken(index, event));
      const names = childExpressions(event.values).map(([name]) => name);
      const change = (object: Value): Value =>
        names.reduce((sofar: Value, name) => replaceAt(sofar, [name], childOf(drifted, name)), object);
      if (remote) simulator.put(type, change(remote));
      return state;
    }
    case "plant": {
      if (current && event.as !== "deposed") return state;
      const planted = plantedId(index, event);
      const object = replaceAt(objectOf(event, planted), ["id"], stringOf(planted));
      simulator.put(type, object);
      if (event.as === "imported") return state;
      const version = event.as === "outdated" ? 0 : schemaVersion(schema);
      const attributes = objectToStored(schema, version, object);
      const history = event.as === "deposed" ? asDeposed(scenario, index, resource, world.prefix) : {};
      return withInstances([...stored.instances, { index_key: key, schema_version: version, attributes, ...history }]);
    }
  }
}

/** A resource's entry in the state, at whichever of its addresses it has there, or else an empty one at the oldest. */
function storedResource(
  scenario: ResourceScenario,
  index: number,
  resource: Resource,
  { state, prefix }: World,
): StateResource {
  const { repeat } = resource;
  const each = repeat === undefined ? undefined : typeof repeat === "number" ? "list" : "map";
  const places = movesOf(resource).map((place): StateResource => {
    const { type, name, module: calls } = locate(scenario, place, prefix);
    const module = moduleAddress(withKeys(scenario.steps[index] as Step, place.module ?? [], calls)) || undefined;
    return { module, mode: "managed", type, name, each, instances: [] };
  });
  const isAt = (a: StateResource, b: StateResource): boolean =>
    a.module === b.module && a.type === b.type && a.name === b.name;
  return state.resources.find((one) => places.some((place) => isAt(one, place))) ?? (places[0] as StateResource);
}

/** Only `create_before_destroy` deposes an object, which keeps that flag and what it depended on. */
function asDeposed(
  scenario: ResourceScenario,
  index: number,
  { name }: Resource,
  prefix: string,
): Partial<StateInstance> {
  const step = scenario.steps[index] as Step;
  const edges = Object.fromEntries(step.resources.map((one) => [one.name, possibleDependencies(step, one)]));
  const needed = reachable(edges, name);
  const dependencies = step.resources
    .filter((one) => needed.has(one.name))
    .map((one) => addressOf(scenario, one, prefix));
  return { deposed: `0000000${index}`, create_before_destroy: true, dependencies };
}

function taint(instance: StateInstance): StateInstance {
  return { ...instance, status: "tainted" };
}
