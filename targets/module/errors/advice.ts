import { quote, writeBlock, writeTraversal } from "../../../hcl/syntax.js";
import type { Part } from "../../../model/scenario/variables.js";
import type { Path } from "../../../model/values/path.js";
import type { Type } from "../../../model/values/type.js";
import { kindOf, typeAt } from "../../../model/values/type.js";

/** The `validation` that holds each value at such a path to a condition on `x`. */
export function refusalBy(variables: Type, path: Path, condition: string | undefined): string {
  if (!condition) return `a refusal, by a validation of var.${writeTraversal(path)}`;
  const over = (subject: string, depth: number): string => {
    const key = path[depth];
    if (key === undefined) return condition.replace(/(?<=^|[( ])x(?=[,) ])/, () => subject);
    if (typeof key === "string" && isAttribute(variables, path.slice(0, depth)))
      return over(`${subject}.${key}`, depth + 1);
    return `alltrue([for v${depth} in ${subject} : ${over(`v${depth}`, depth + 1)}])`;
  };
  const body = [
    `condition     = ${over(`var.${path[0]}`, 1)}`,
    `error_message = ${quote(`The value of ${path[0]} is not valid.`)}`,
  ];
  return ["a refusal, as with", ...writeBlock("validation", body)].join("\n");
}

export function isAttribute(variables: Type, parent: Path): boolean {
  return kindOf(typeAt(variables, parent)) === "object" || typeAt(variables, parent) === "dynamic";
}

export function nameOf({ path }: Part): string {
  return `var.${path[0]}`;
}
