import type { ObjectType } from "./type.js";

/** A resource type, and how the synthetic provider behaves for it. */
export interface Schema {
  readonly type: ObjectType;
  /** Its name in the scenario's real provider. `type` then needs only the fields that the scenario uses. */
  readonly real?: string;
  readonly dataSource?: true;
  /** Served over plugin protocol 5 even to an engine that speaks 6. */
  readonly protocol5?: true;
  /** Claims the legacy SDK's type system, for which the engine drops its own consistency checks. */
  readonly legacySdk?: true;
  /** At schema version 1. Version 0 called the `id` attribute `identifier`. */
  readonly upgraded?: true;
  /** Its objects have an identity, which is their `id`. */
  readonly identified?: true;
  /** Applying it also adds to this top-level field of the remote object whose id is in its `target` attribute. */
  readonly alters?: string;
  /** Breaks the provider contract on purpose, to show that a property can fail. Generators set it only when asked to. */
  readonly fault?: Fault;
}

export const FAULTS = [
  /** Apply returns other strings than it planned. */
  "apply-alters-strings",
  /** The remote system stores other strings than it was given. */
  "remote-alters-strings",
  /** Planning demands replacement for any change. */
  "always-replaces",
  /** Planning prints the configuration's strings in a warning. */
  "prints-config",
  /** The field that it `alters` is one that another resource manages too. */
  "contests-field",
] as const;

export type Fault = (typeof FAULTS)[number];

/** The key of a schema in a trace: its type's name as it stands in an address. */
export function schemaKey(typeName: string, dataSource: boolean | undefined): string {
  return dataSource ? `data.${typeName}` : typeName;
}
