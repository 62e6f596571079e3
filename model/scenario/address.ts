import { instanceAddress } from "../trace/trace.js";
import type { Key } from "../values/path.js";
import { schemaKey } from "../values/schema.js";
import {
  callKeys,
  callNamed,
  MOVED,
  type Resource,
  type ResourceScenario,
  type Step,
  withoutMoved,
} from "./scenario.js";
import { declaredType, schemaOf } from "./schemas.js";

/** Where a resource is declared. With a key, as `instanceAddress` adds one, it names an instance. */
export interface Address {
  /** The names of the module calls that lead to it. */
  readonly module: readonly string[];
  readonly mode: "managed" | "data";
  readonly type: string;
  readonly name: string;
}

/** Picks an instance of each call on a path, by the call's name. For one that it lacks, that is the first. */
export type CallKeys = ReadonlyMap<string, Key | undefined>;

export function labelOf({ name, renamed }: Pick<Resource, "name" | "renamed">): string {
  return renamed ? name + MOVED : name;
}

/** The name of a type for the engine. `prefix` keeps the scenarios of a batch apart. */
export function typeName(scenario: ResourceScenario, type: string, prefix: string = ""): string {
  const { real, protocol5 } = schemaOf(scenario, type);
  return real ?? `${protocol5 ? "planfuzz5" : "planfuzz"}_${prefix}${type}`;
}

/** A resource's address as the engine has it. */
export function locate(scenario: ResourceScenario, resource: Omit<Resource, "config">, prefix: string = ""): Address {
  const { real, dataSource } = schemaOf(scenario, resource.type);
  return {
    module: callNames(resource.module ?? [], prefix),
    mode: dataSource ? "data" : "managed",
    type: typeName(scenario, declaredType(resource), prefix),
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

/** `names`, which are those of the calls in `path`, each with the key of an instance if it has keys. */
export function withKeys(step: Step, path: readonly string[], names: readonly string[], keys?: CallKeys): string[] {
  return path.map((call, depth) =>
    instanceAddress(names[depth] ?? call, keys?.has(call) ? keys.get(call) : callKeys(callNamed(step, call))[0]),
  );
}

/** Each instance of a module, the first first. An empty call is taken to have one. */
export function instancesOfModule(step: Step, path: readonly string[] = []): CallKeys[] {
  return path.reduce<CallKeys[]>(
    (outer, call) =>
      outer.flatMap((keys) => callKeys(callNamed(step, call)).map((key) => new Map(keys).set(call, key))),
    [new Map()],
  );
}

/** The address of one instance of a resource, in one instance of its module. */
export function instanceAt(
  scenario: ResourceScenario,
  step: Step,
  resource: Resource,
  key: Key | undefined,
  keys?: CallKeys,
): string {
  const address = locate(scenario, resource);
  return instanceAddress(
    writeAddress({ ...address, module: withKeys(step, address.module, address.module, keys) }),
    key,
  );
}

export function writeAddress({ module, mode, type, name }: Address): string {
  return `${module.length > 0 ? `${moduleAddress(module)}.` : ""}${schemaKey(type, mode === "data")}.${name}`;
}

export function addressOf(scenario: ResourceScenario, resource: Omit<Resource, "config">, prefix: string = ""): string {
  return writeAddress(locate(scenario, resource, prefix));
}

/** The resource that a step declares at an address. */
export function resourceAt(
  scenario: ResourceScenario,
  step: number,
  address: string | undefined,
): Resource | undefined {
  return scenario.steps[step]?.resources.find((one) => addressOf(scenario, one) === address);
}

/** The places that a resource's `moved` blocks lead through, the oldest first, and last its own. */
export function movesOf(resource: Resource): Resource[] {
  if (resource.extracted)
    return [...movesOf({ ...resource, extracted: undefined, module: resource.module?.slice(0, -1) }), resource];
  if (resource.retyped) return [...movesOf({ ...resource, retyped: undefined }), resource];
  return resource.renamed ? [{ ...resource, renamed: undefined }, resource] : [resource];
}

/** The same for all the addresses that one generated resource has through its steps. */
export function withoutMoves(address: string): string {
  return /(?:data\.)?\bplanfuzz5?_.*/.exec(address)?.[0].split(".").map(withoutMoved).join(".") ?? address;
}

export function inSameModule(a: Resource, b: Resource): boolean {
  return String(a.module ?? []) === String(b.module ?? []);
}
