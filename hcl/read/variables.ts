import type { Expression } from "../../model/scenario/expression.js";
import type { Constraint } from "../../model/values/constraint.js";
import type { Field, ObjectType, Type } from "../../model/values/type.js";
import { InputError } from "../../support/errors.js";
import type { Dictionary } from "../../support/records.js";
import { lookup, mapValues } from "../../support/records.js";
import type { Block } from "../tree/block.js";
import { labelIn, sets, settingOf, settingsOf } from "../tree/block.js";
import type { Expr } from "../tree/expr.js";
import { argumentsOf, dataOf, entriesOf, itemsOf, truthOf } from "../tree/expr.js";
import { unquoted } from "../tree/parse.js";
import { readValidations } from "./validations.js";

export interface Variables {
  /** A field for each variable. One without a default is required. */
  readonly type: ObjectType;
  readonly defaults: Dictionary<Expression>;
  readonly constraints: Dictionary<Constraint>;
}

const KEYWORDS: Dictionary<Type> = {
  string: "string",
  number: "number",
  bool: "bool",
  any: "dynamic",
  // The spellings of 0.11, which engines still read.
  list: { kind: "list", element: "string" },
  map: { kind: "map", element: "string" },
};

export function readVariables(blocks: readonly Block[]): Variables {
  const byName: Dictionary<Block> = Object.fromEntries(blocks.map((block) => [labelIn(block), block]));
  const fields = mapValues(byName, (block, name): Field => {
    const { type, sensitive, ephemeral } = settingsOf(block);
    const fail = (): never => {
      throw new InputError(`${block.file.path}: the type of variable "${name}" can't be read: ${type?.text}`);
    };
    return {
      type: type ? readType(unquoted(type), fail) : "dynamic",
      presence: sets(block, "default") ? undefined : "required",
      sensitive: truthOf(sensitive) || truthOf(ephemeral) || undefined,
    };
  });
  return {
    type: { kind: "object", fields },
    defaults: mapValues(byName, (block) => dataOf(settingOf(block, "default"))),
    constraints: mapValues(byName, readValidations),
  };
}

/** A variable's type as it is written. */
export function typeTextOf(variable: Block): string {
  return unquoted(settingOf(variable, "type"))?.text ?? "any";
}

function readType(expr: Expr | undefined, fail: () => never): Type {
  if (expr?.kind !== "call") return lookup(KEYWORDS, expr?.text ?? "") ?? fail();
  const {
    name: kind,
    args: [inner],
  } = expr;
  if (kind === "list" || kind === "set" || kind === "map") return { kind, element: readType(inner, fail) };
  if (kind === "tuple") return { kind, elements: itemsOf(inner).map((item) => readType(item, fail)) };
  if (kind !== "object" || inner?.kind !== "object") return fail();
  const fields = mapValues(entriesOf(inner), (item): Field => {
    const [optional] = argumentsOf(item, "optional");
    return optional ? { type: readType(optional, fail) } : { type: readType(item, fail), presence: "required" };
  });
  return { kind, fields };
}
