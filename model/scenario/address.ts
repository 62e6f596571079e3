import type { Instance } from "../trace/trace.js";
import { schemaKey } from "../values/schema.js";
import type { Resource, Scenario, Step } from "./scenario.js";
import { callNamed, schemaOf } from "./scenario.js";

/** Where a resource is declared. With a key, as `instanceAddress` adds one, it names an instance. */
export interface Address {
  /** The names of the module calls that lead to it. */
  readonly module: readonly string[];
  readonly mode: "managed" | "data";
  readonly type: string;
  readonly name: string;
}

const MOVED = "_moved";
/** The key of a call with `for_each`. */
export const CALL_KEY = "k";

export function labelOf({ name, renamed }: Pick<Resource, "name" | "renamed">): string {
  return renamed ? name + MOVED : name;
}

/** The name of a type for the engine. `prefix` keeps the scenarios of a batch apart. */
export function typeName(scenario: Scenario, type: string, prefix: string = ""): string {
  const { real, protocol5 } = schemaOf(scenario, type);
  return real ?? `${protocol5 ? "planfuzz5" : "planfuzz"}_${prefix}${type}`;
}

/** A resource's address as the engine has it. */
export function locate(scenario: Scenario, resource: Omit<Resource, "config">, prefix: string = ""): Address {
  const { real, dataSource } = schemaOf(scenario, resource.type);
  return {
    module: callNames(resource.module ?? [], prefix),
    mode: dataSource ? "data" : "managed",
    type: typeName(scenario, resource.type, prefix),
    // A real type's name can't carry the prefix, so there the label does.
    name: (real ? prefix : "") + labelOf(resource),
  };
}

/** Only the root module is shared by a batch, so only its calls carry the prefix. */
export function callNames(path: readonly string[], prefix: string): string[] {
  return path.map((name, depth) => (depth === 0 ? prefix + name : name));
}

export function moduleAddress(module: readonly string[]): string {
  return module.map((name) => `module.${name}`).join(".");
}

/** The names of the calls in `path`, each with the key of its one instance if it has `count` or `for_each`. */
export function withKeys(step: Step, path: readonly string[], names: readonly string[] = path): string[] {
  const keys = { count: "[0]", for_each: `["${CALL_KEY}"]` };
  return path.map((call, depth) => {
    const { repeat } = callNamed(step, call);
    return `${names[depth]}${repeat ? keys[repeat] : ""}`;
  });
}

export function writeAddress({ module, mode, type, name }: Address): string {
  return `${module.length > 0 ? `${moduleAddress(module)}.` : ""}${schemaKey(type, mode === "data")}.${name}`;
}

export function addressOf(scenario: Scenario, resource: Omit<Resource, "config">, prefix: string = ""): string {
  return writeAddress(locate(scenario, resource, prefix));
}

/** The resource that a step declares at an address. */
export function resourceAt(scenario: Scenario, step: number, address: string | undefined): Resource | undefined {
  return scenario.steps[step]?.resources.find((one) => addressOf(scenario, one) === address);
}

/** The places that a resource's `moved` blocks lead through, the oldest first, and last its own. */
export function movesOf(resource: Resource): Resource[] {
  const inCaller = resource.extracted ? [{ ...resource, module: resource.module?.slice(0, -1) }, resource] : [resource];
  return resource.renamed ? [{ ...(inCaller[0] ?? resource), renamed: undefined }, ...inCaller] : inCaller;
}

/** Where a step's moves take an object of the state: those in `moved` blocks, and the one that `count` implies. */
export function movedTo<T extends Pick<Instance, "resource" | "key">>(scenario: Scenario, step: Step, object: T): T {
  const moved = step.resources.find((one) =>
    movesOf(one).some((place) => addressOf(scenario, place) === object.resource),
  );
  if (!moved) return object;
  const gainsIndex = object.key === undefined && typeof moved.repeat === "number";
  const losesIndex = object.key === 0 && moved.repeat === undefined;
  return { ...object, resource: addressOf(scenario, moved), key: gainsIndex ? 0 : losesIndex ? undefined : object.key };
}

/** The same for all the addresses that one generated resource has through its steps. */
export function withoutMoves(address: string): string {
  const own = /(?:data\.)?\bplanfuzz5?_.*/.exec(address)?.[0];
  return own?.endsWith(MOVED) ? own.slice(0, -MOVED.length) : (own ?? address);
}

export function inSameModule(a: Resource, b: Resource): boolean {
  return String(a.module ?? []) === String(b.module ?? []);
}
