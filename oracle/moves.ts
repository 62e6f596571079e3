import { addressOf, type CallKeys, instanceAt, movesOf, withKeys } from "../model/scenario/address.js";
import {
  callKeys,
  callNamed,
  instanceKeys,
  MOVED,
  type Resource,
  type ResourceScenario,
  type Step,
} from "../model/scenario/scenario.js";
import { type Instance, withoutKeys } from "../model/trace/trace.js";
import type { Key } from "../model/values/path.js";

// The page on refactoring: a `moved` block renames an object in the state before anything is planned for it.

const CALL = /module\.([\w-]+)(?:\[(\d+|"[^"]*")\])?\./gy;

/** Where a step's moves take the objects of the state. None goes to an address that is taken. */
export function afterMoves<T extends Instance>(scenario: ResourceScenario, step: Step, objects: readonly T[]): T[] {
  const inModules = objects.map((object) => withItsModule(step, object));
  return inModules.map(({ object, keys }) => {
    const resource = step.resources.find((one) =>
      movesOf(one).some((place) => addressOf(scenario, place) === object.resource),
    );
    if (!resource) return object;
    const key = movedKey(resource, object.key);
    const address = instanceAt(scenario, step, resource, key, keys);
    const isTaken = inModules.some((other) => other.object.address === address);
    return isTaken ? object : { ...object, address, resource: addressOf(scenario, resource), key };
  });
}

function withItsModule<T extends Instance>(step: Step, object: T): { readonly object: T; readonly keys: CallKeys } {
  const calls = [...object.address.matchAll(CALL)];
  const keys: CallKeys = new Map(calls.map(([, name = "", key]) => movedCall(step, name, key && JSON.parse(key))));
  const path = [...keys.keys()];
  const own = object.address.replace(CALL, "");
  const address = [...withKeys(step, path, path, keys).map((call) => `module.${call}`), own].join(".");
  return { object: { ...object, address, resource: withoutKeys(address) }, keys };
}

function movedCall(step: Step, name: string, key: Key | undefined): [string, Key | undefined] {
  if (step.resources.some(({ module }) => module?.includes(name + MOVED))) return [name + MOVED, key];
  const call = callNamed(step, name);
  return [name, call.formerKey === (key ?? null) ? callKeys(call)[0] : key];
}

/** Adding or removing `count` implies a move, unless a `moved` block speaks of the resource. */
function movedKey(resource: Resource, key: Key | undefined): Key | undefined {
  const { formerKey, repeat } = resource;
  if (formerKey !== undefined) return formerKey === (key ?? null) ? instanceKeys(resource)[0] : key;
  if (key === undefined && typeof repeat === "number") return 0;
  return key === 0 && repeat === undefined ? undefined : key;
}
