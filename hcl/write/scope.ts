import { addressOf, type CallKeys, locate, withKeys, writeAddress } from "../../model/scenario/address.js";
import { callToward } from "../../model/scenario/dependencies.js";
import type { Module, Wire } from "../../model/scenario/module-tree.js";
import {
  ALIAS,
  callNamed,
  findResource,
  instanceKeys,
  type Resource,
  type ResourceScenario,
  type Step,
} from "../../model/scenario/scenario.js";
import { SHARED, sharesUpstream, UPSTREAM } from "../../model/scenario/schemas.js";
import type { Key } from "../../model/values/path.js";
import { uniqueBy } from "../../support/records.js";
import { writeList, writeSelector } from "../syntax.js";

/** How one module of a step names the things of its scenario. */
export class Scope {
  readonly step: Step;
  readonly isRoot: boolean;
  readonly upstreamPrefix: string;

  constructor(
    readonly scenario: ResourceScenario,
    readonly index: number,
    readonly module: Module,
    readonly prefix: string,
  ) {
    this.step = scenario.steps[index] as Step;
    this.isRoot = module.path.length === 0;
    this.upstreamPrefix = prefix && sharesUpstream(scenario) ? SHARED : prefix;
  }

  named(name: string): Resource {
    const resource = findResource(this.step, name);
    if (!resource) throw new Error(`step ${this.index + 1} has no resource "${name}"`);
    return resource;
  }

  /** The name of a call or an output of this module. */
  own(name: string): string {
    return this.isRoot ? this.prefix + name : name;
  }

  /** Of a resource in this module or below it. */
  address(resource: Resource, keys?: CallKeys): string {
    const address = locate(this.scenario, resource, this.prefix);
    const module = withKeys(this.step, resource.module ?? [], address.module, keys);
    return writeAddress({ ...address, module: module.slice(this.module.path.length) });
  }

  /** How `depends_on` names a resource from here. */
  dependency(name: string): string {
    const source = this.named(name);
    const call = callToward(this.module.path, source);
    if (call !== undefined) return `module.${this.own(call)}`;
    return this.declares(source) ? this.address(source) : this.value({ resource: name, attribute: "id" });
  }

  dependsOn(names: readonly string[] = []): [string, string][] {
    return names.length > 0 ? [["depends_on", writeList(uniqueBy(names.map((name) => this.dependency(name))))]] : [];
  }

  /** The provider's aliased configuration. Only the root module can name it. */
  get alias(): string {
    return `planfuzz.${this.prefix}${ALIAS}`;
  }

  declares(resource: Resource): boolean {
    return this.module.resources.includes(resource);
  }

  /** An attribute of a single instance, or else the list of each instance's. */
  value(wire: Wire): string {
    const isIn = (wires: readonly Wire[]): boolean => wires.some((one) => wireName(one) === wireName(wire));
    if (isIn(this.module.variables)) return `var.${wireName(wire)}`;
    if (wire.resource === UPSTREAM)
      return `${addressOf(this.scenario, upstreamOf(this.index), this.upstreamPrefix)}.id`;
    const child = this.module.calls.find(({ outputs }) => isIn(outputs));
    const [call = ""] = child?.path.slice(-1) ?? [];
    if (callNamed(this.step, call).doubled) return `[for one in module.${this.own(call)} : one.${wireName(wire)}][0]`;
    if (child) return `module.${withKeys(this.step, [call], [this.own(call)])}.${wireName(wire)}`;
    const source = this.named(wire.resource);
    return source.repeat === undefined ? `${this.address(source)}.${wire.attribute}` : this.all(wire);
  }

  /** The list of each instance's attribute, also for a single instance. */
  all(wire: Wire): string {
    const source = this.named(wire.resource);
    if (!this.declares(source)) return source.repeat === undefined ? `[${this.value(wire)}]` : this.value(wire);
    const address = this.address(source);
    return `${typeof source.repeat === "object" ? `values(${address})` : address}[*].${wire.attribute}`;
  }
}

export function wireName({ resource, attribute }: Wire): string {
  return `${resource}_${attribute}`;
}

/** The resource that makes values unknown in one step. */
export function upstreamOf(index: number): Omit<Resource, "config"> {
  return { name: `step${index + 1}`, type: UPSTREAM };
}

/** What follows a resource's address to name its first instance. */
export function firstKey(resource: Resource): string {
  return writeInstanceKey(instanceKeys(resource)[0]);
}

export function writeInstanceKey(key: Key | null | undefined): string {
  return key === undefined || key === null ? "" : writeSelector(typeof key === "number" ? key : { key });
}
