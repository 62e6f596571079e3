import { schemaKey } from "../values/schema.js";
import type { Resource, Scenario, Step } from "./scenario.js";
import { schemaOf } from "./scenario.js";

/** Where a resource is declared. With a key, as `instanceAddress` adds one, it names an instance. */
export interface Address {
  /** The names of the module calls that lead to it. */
  readonly module: readonly string[];
  readonly mode: "managed" | "data";
  readonly type: string;
  readonly name: string;
}

const MOVED = "_moved";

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

/** Where a step's `moved` blocks take what the state has at an address. */
export function movedTo(scenario: Scenario, step: Step, address: string): string {
  const moved = step.resources.find((one) => addressOf(scenario, { ...one, renamed: undefined }) === address);
  return moved ? addressOf(scenario, moved) : address;
}

/** The same for all the addresses that one generated resource has through its steps. */
export function withoutMoves(address: string): string {
  return /\bplanfuzz5?_/.test(address) && address.endsWith(MOVED) ? address.slice(0, -MOVED.length) : address;
}

export function inSameModule(a: Resource, b: Resource): boolean {
  return String(a.module ?? []) === String(b.module ?? []);
}
