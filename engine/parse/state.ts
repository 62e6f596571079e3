import { isAtLeast, type Release } from "../../model/release.js";
import { SHARED } from "../../model/scenario/schemas.js";
import { type Instance, instanceAddress, type StoredObject, withoutKeys } from "../../model/trace/trace.js";
import type { Key } from "../../model/values/path.js";
import { type Schema, schemaKey } from "../../model/values/schema.js";
import type { Value } from "../../model/values/value.js";
import { exactJson, objectFromStored, valueFromStored } from "../../provider/stored.js";
import { type Dictionary, groupBy, lookup, mapValues, uniqueBy } from "../../support/records.js";

/** A state file's content, or one case's part of it. What is not declared here passes through unchanged. */
export interface State {
  readonly resources: readonly StateResource[];
  readonly outputs: Dictionary<unknown>;
  /** What the cases of a batch have in common. It is in no trace. */
  readonly shared?: readonly StateResource[];
}

/** How states and plans name a resource. */
export interface ResourceName {
  readonly module?: string;
  readonly mode: "managed" | "data" | "ephemeral";
  readonly type: string;
  readonly name: string;
}

export interface StateResource extends ResourceName {
  readonly each?: "list" | "map";
  /** Filled in on writing where absent. */
  readonly provider?: string;
  readonly instances: readonly StateInstance[];
}

export interface StateInstance {
  readonly index_key?: Key;
  readonly status?: "tainted";
  readonly deposed?: string;
  readonly schema_version: number;
  readonly attributes: unknown;
  readonly dependencies?: readonly string[];
  readonly create_before_destroy?: boolean;
  /** OpenTofu's record of `destroy = false`. */
  readonly skip_destroy?: boolean;
}

/** What the names of a batch's case start with. */
export const batchPrefix = (position: number): string => `pf${position}_`;
export const PREFIX: RegExp = /pf\d+_/;

/** With a case's prefix, the name of the call by which a user's module joins a batch. It is in no trace. */
export const CASE_CALL = "planfuzz_case";

const STATE_VERSION = 4;

export const EMPTY_STATE: State = { resources: [], outputs: {} };

export function parseState(text: string): State {
  const { version, resources, outputs = {} } = (exactJson.parse(text) ?? {}) as Partial<State> & { version?: unknown };
  if (version !== undefined && version !== STATE_VERSION) {
    throw new Error(`its version is ${JSON.stringify(version)}, and planfuzz reads only ${STATE_VERSION}`);
  }
  if (!Array.isArray(resources)) throw new Error("it has no list of resources");
  return { resources, outputs };
}

/** The text of one state file that holds all of `parts`. */
export function writeState(parts: readonly State[], release: Release): string {
  const providerOf = ({ type }: StateResource): string => {
    const [name] = type.split("_");
    return isAtLeast(release, "0.13.0") ? `provider["hashicorp/${name}"]` : `provider.${name}`;
  };
  const shared = uniqueBy(
    parts.flatMap((part) => part.shared ?? []),
    ({ name }) => name,
  );
  return exactJson.stringify({
    version: STATE_VERSION,
    terraform_version: release.version,
    serial: 1,
    lineage: "planfuzz",
    outputs: Object.fromEntries(parts.flatMap(({ outputs }) => Object.entries(outputs))),
    resources: [...parts.flatMap(({ resources }) => resources), ...shared].map((one) => ({
      provider: providerOf(one),
      ...one,
    })),
  });
}

/** Sorts resources by their cases once, so that each case's share costs no pass over all. */
export function byOwner<T extends ResourceName>(resources: readonly T[]): (prefix: string) => readonly T[] {
  const owned = groupBy(resources, ({ module = "", type, name }) => PREFIX.exec(`${module}.${type}.${name}`)?.[0]);
  return (prefix) => (prefix === "" ? resources : (owned.get(prefix) ?? []));
}

/** Gives the part of a state that is of the case with a prefix. */
export function partsOfState({ resources, outputs }: State): (prefix: string, sharesUpstream?: boolean) => State {
  const [of, outputsOf] = [byOwner(resources), entriesByOwner(outputs)];
  return (prefix, sharesUpstream) => ({
    resources: of(prefix),
    outputs: outputsOf(prefix),
    shared: sharesUpstream ? of(SHARED) : [],
  });
}

/** The same as `byOwner`, for outputs and variables. */
export function entriesByOwner<T>(named: Dictionary<T>): (prefix: string) => Dictionary<T> {
  const owned = groupBy(Object.entries(named), ([name]) => PREFIX.exec(name)?.[0]);
  return (prefix) => (prefix === "" ? named : Object.fromEntries(owned.get(prefix) ?? []));
}

/** Turns the names and values of one case, as the engine gives them, into those of its trace. */
export class Naming {
  constructor(
    readonly schemas: Dictionary<Schema>,
    readonly prefix: string,
  ) {}

  plain(text: string): string {
    return text.replaceAll(this.prefix, "").replaceAll(`module.${CASE_CALL}.`, "");
  }

  plainKeys<T>(named: Dictionary<T>): Dictionary<T> {
    return Object.fromEntries(Object.entries(named).map(([name, entry]) => [this.plain(name), entry]));
  }

  instance({ module, mode, type: engineType, name }: ResourceName, key?: Key, deposed?: string): Instance {
    const type = schemaKey(this.plain(engineType), mode === "data");
    const address = `${module ? this.plain(`${module}.`) : ""}${type}.${this.plain(name)}`;
    return { address: instanceAddress(address, key), resource: withoutKeys(address), type, key, deposed };
  }

  schema({ type }: Instance): Schema {
    const schema = lookup(this.schemas, type);
    if (!schema) throw new Error(`the engine names the type ${type}, whose schema is not known`);
    return schema;
  }
}

export function storedObjects({ resources }: State, naming: Naming): StoredObject[] {
  return resources.flatMap((resource) =>
    resource.instances.map((stored) => {
      const instance = naming.instance(resource, stored.index_key, stored.deposed);
      return {
        ...instance,
        value: objectFromStored(naming.schema(instance), stored.schema_version, stored.attributes),
        alias: /\]\.([\w-]+)$/.exec(naming.plain(resource.provider ?? ""))?.[1],
        tainted: stored.status === "tainted",
        skipsDestroy: stored.skip_destroy,
        dependencies: (stored.dependencies ?? []).map((address) => naming.plain(address)),
      };
    }),
  );
}

export function storedOutputs({ outputs }: State, naming: Naming): Dictionary<Value> {
  return mapValues(naming.plainKeys(outputs), (output) => valueFromStored("dynamic", output));
}
