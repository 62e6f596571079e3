import { crc32 } from "node:zlib";
import { type Expression, partsOfExpression, referencesIn, rewrite } from "../../model/scenario/expression.js";
import { canReferTo } from "../../model/scenario/flaws.js";
import type { Schema } from "../../model/values/schema.js";
import { type Dictionary, lookup, mapValues, uniqueBy, without } from "../../support/records.js";
import type { Prerequisite } from "../hint.js";
import { neededBy } from "../prerequisites.js";

/** An object to create, with those that it refers to. */
export interface Recipe {
  readonly type: string;
  readonly values: Dictionary<Expression>;
  /** Each refers only to those before it. It may have more than are referred to. */
  readonly parents: readonly Prerequisite[];
}

/** An attribute's value, with the objects that it refers to. */
export interface Choice {
  readonly value: Expression;
  readonly parents?: readonly Prerequisite[];
}

export const UNIQUE: Expression = { kind: "string", value: "pf", unique: true };

export function withChoice({ type, values, parents }: Recipe, name: string, choice: Choice | undefined): Recipe {
  return {
    type,
    values: choice ? { ...values, [name]: choice.value } : without(values, name),
    parents: uniqueBy([...parents, ...(choice?.parents ?? [])], (one) => one.name),
  };
}

/** A reference to one attribute of a recipe's object. Equal recipes with equal `label`s are the same object. */
export function referTo({ type, values, parents }: Recipe, attribute: string, label: string = ""): Required<Choice> {
  const stem = `p${crc32(JSON.stringify([type, values, label]))
    .toString(36)
    .slice(0, 4)}`;
  const name = `${type.replace(/^[^_]*_/, "")}_${stem}`;
  const entries = mapValues(values, (value) =>
    rewrite(value, (part) => (part.unique ? ({ ...part, value: stem } as Expression) : part)),
  );
  return {
    value: { kind: "reference", resource: name, attribute, via: "first" },
    parents: [...parents, { name, type, config: { kind: "mapping", entries } }],
  };
}

/** The attribute of a parent that an attribute of this name most likely holds. */
export function keyFor(name: string, { values }: Recipe, { type: { fields } }: Schema): string | undefined {
  const own = Object.keys(values).filter((key) => lookup(values, key)?.unique);
  const suffix = /_(id|accessor|name|path)s?$/.exec(name)?.[1] ?? [];
  return [suffix, ...own, "id"].flat().find((key) => canReferTo(lookup(fields, key)));
}

/** Whether its object, and each that it needs, has a name of ours or belongs to an object that has. */
export function isOurs({ values, parents }: Recipe): boolean {
  const config: Expression = { kind: "mapping", entries: values };
  return [{ config }, ...neededBy([{ config }], parents)].every((one) =>
    partsOfExpression(one.config).some(({ unique, kind }) => unique || kind === "reference"),
  );
}

export function referenceCount({ values }: Recipe): number {
  return Object.values(values).flatMap(referencesIn).length;
}
