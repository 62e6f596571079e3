import type BigNumber from "bignumber.js";
import type { Expression, Reference } from "../model/scenario/expression.js";
import type { Key } from "../model/values/path.js";
import type { Schema } from "../model/values/schema.js";
import { childType, type Field, fieldsOf, isBlock, isCollection, type Type } from "../model/values/type.js";
import { type Dictionary, lookup } from "../support/records.js";
import type { Text } from "./text.js";

/** What is valid for one provider's resource types, or for one module's variables. */
export interface Hints {
  /** The source address. A module has none. */
  readonly provider?: string;
  /** The arguments of the provider block, as plain JSON. */
  readonly providerConfig: Dictionary<unknown>;
  /** The schemas that the hints were checked against. */
  readonly schemas: Dictionary<Schema>;
  /** The types that have hints. */
  readonly types: string[];
  /** Each refers only to those before it. */
  readonly prerequisites: readonly Prerequisite[];
  /** What a simulation gives computed attributes, by `Instance.type`, as plain JSON. */
  readonly simulated: readonly (readonly [type: string, attributes: Dictionary<unknown>])[];
  of(type: string): Hint;
  /** What never settles, by design: top-level attributes, or for a module `ADDRESS` and `ADDRESS.ATTRIBUTE`. */
  unsettled(type: string): string[];
  life(type: string): Life;
}

/** What a schema does not say about the objects of a type. */
export interface Life {
  /** The form of the id to import, as `{zone}/{id}`. False where the type is not to be imported. */
  readonly importId?: string | false;
  /** The top-level attributes that the remote system does not give back. */
  readonly unreadable: readonly string[];
  /** The object is only in the state, or stays when it is destroyed. */
  readonly lives?: "in-state" | "forever";
  /** What it changes in the objects that it refers to, as `TYPE` or `TYPE.ATTRIBUTE`. */
  readonly contests?: readonly string[];
  /** Every error on values within the hints is a finding. */
  readonly alwaysValid?: boolean;
}

/** A fixed resource that generated ones refer to. */
export interface Prerequisite {
  readonly name: string;
  readonly type: string;
  readonly config: Expression;
}

/** The name of the resource that a scenario fuzzes. */
export const FUZZED = "alpha";

/** A value is valid if it keeps one of these rules, so with none it is never set. */
export type Hint = readonly Rule[];

export const ANYTHING: Hint = [{}];

export const JSON_TYPES = ["string", "integer", "number", "boolean", "array", "object", "null"] as const;
export type JsonType = (typeof JSON_TYPES)[number];

export interface Rule {
  /** The file, line and path that it comes from. */
  readonly place?: () => string;
  readonly types?: readonly JsonType[];
  /** The only values, or references, that are valid. */
  readonly values?: readonly Expression[];
  readonly references?: readonly Reference[];
  readonly examples?: readonly Expression[];
  readonly not?: Hint;
  /** A value that is known to keep the rule, for when chance finds none. */
  readonly witness?: Expression;

  readonly text?: Text;
  readonly unique?: boolean;

  readonly minimum?: Bound;
  readonly maximum?: Bound;
  readonly multipleOf?: BigNumber;
  /** Other attributes of the same object. */
  readonly atLeastSumOf?: readonly string[];

  readonly minSize?: number;
  readonly maxSize?: number;
  readonly uniqueItems?: boolean;
  /** Attributes in each of which no two elements agree. */
  readonly uniqueBy?: readonly string[];
  readonly keys?: Hint;
  /** By attribute, key or index. */
  readonly children?: Dictionary<Hint>;
  readonly otherChildren?: Hint;
  readonly required?: readonly string[];
  readonly groups?: readonly Group[];
  /** The attributes that each needs beside it. */
  readonly needs?: Dictionary<readonly string[]>;
}

export interface Bound {
  readonly value: BigNumber;
  readonly exclusive?: boolean;
}

/** How many of these attributes are set. */
export interface Group {
  readonly names: readonly string[];
  readonly least: number;
  readonly most: number;
}

/** A place for a value, with what the schema and the hints say about it. */
export interface Slot {
  readonly type: Type;
  readonly hint: Hint;
  readonly field?: Field;
  /** It is written as blocks or as the body of one, which can't be null. */
  readonly isBlock?: boolean;
  /** It is a module's, where null is a value like any other and numbers need not be small. */
  readonly inModule?: boolean;
}

export function childSlot(parent: Slot, rule: Rule, key: Key): Slot {
  const field = lookup(fieldsOf(parent.type), key);
  return {
    type: childType(parent.type, key),
    hint: lookup(rule.children ?? {}, key) ?? (isNeeded(field) ? ANYTHING : (rule.otherChildren ?? ANYTHING)),
    field,
    isBlock: isBlock(field) || (parent.isBlock && isCollection(parent.type)),
    inModule: parent.inModule,
  };
}

/** The attributes or keys that the schema or the rule wants set. */
export function requiredNames(type: Type, rule: Rule): string[] {
  const bySchema = Object.entries(fieldsOf(type)).flatMap(([name, field]) => (isNeeded(field) ? [name] : []));
  return [...new Set([...bySchema, ...(rule.required ?? [])])];
}

/** How many elements a collection may have. */
export function sizeRange({ field }: Pick<Slot, "field">, rule: Rule): [least: number, most: number] {
  return [
    Math.max(rule.minSize ?? 0, field?.minItems ?? 0),
    Math.min(rule.maxSize ?? Infinity, field?.maxItems ?? Infinity),
  ];
}

function isNeeded(field: Field | undefined): boolean {
  return field?.presence === "required" || Boolean(field?.minItems);
}

/** Drawn only if hinted: the legacy SDK lets a configuration set `id` by accident, and timeouts change no object. */
export function isPlumbing(name: string, { presence, syntax }: Field): boolean {
  return (name === "id" && presence === "optional-computed") || (name === "timeouts" && syntax !== undefined);
}

/** The name under which hints have a module's variables, as if those were the attributes of a type. */
export const VARIABLES = "var";

/** The slot of a resource's top-level attribute or block. */
export function attributeSlot(type: Type, hint: Slot["hint"], name: string): Slot {
  return childSlot({ type, hint, isBlock: true }, hint[0] ?? {}, name);
}
