import BigNumber from "bignumber.js";
import { type Dictionary, mapValues, uniqueBy } from "../../support/records.js";
import type { Path } from "../values/path.js";
import { childExpressions, type Expression } from "./expression.js";
import type { Scenario, Step } from "./scenario.js";

/** The variables that a step of a module's scenario sets. */
export function variablesOf({ resources: [only] }: Step): Dictionary<Expression> {
  return only?.config.kind === "mapping" ? only.config.entries : {};
}

export function expressionOf(json: unknown): Expression {
  if (typeof json === "string") return { kind: "string", value: json };
  if (typeof json === "number" || BigNumber.isBigNumber(json)) {
    return { kind: "number", value: new BigNumber(json).toFixed() };
  }
  if (typeof json === "boolean") return { kind: "bool", value: json };
  if (Array.isArray(json)) return { kind: "sequence", items: json.map(expressionOf) };
  return json ? { kind: "mapping", entries: mapValues(json as Dictionary<unknown>, expressionOf) } : { kind: "null" };
}

export interface Part {
  readonly path: Path;
  readonly expression: Expression;
}

/** An expression and everything inside it, each with its path. */
export function partsWithPaths(expression: Expression, path: Path = []): Part[] {
  const inside = childExpressions(expression).flatMap(([key, child]) => partsWithPaths(child, [...path, key]));
  return [{ path, expression }, ...inside];
}

/** The names of the variables that any step of a module's scenario sets. */
export function variablesSet({ steps }: Scenario): string[] {
  return uniqueBy(steps.flatMap((step) => Object.keys(variablesOf(step))));
}

/** As JSON, with references and unique names as a hints file writes them. */
export function jsonOf(expression: Expression): unknown {
  const children = childExpressions(expression).map(([key, child]) => [key, jsonOf(child)] as const);
  switch (expression.kind) {
    case "mapping":
      return Object.fromEntries(children);
    case "sequence":
      return children.map(([, child]) => child);
    case "reference":
      return { reference: `${expression.resource}.${expression.attribute}` };
    case "string":
      return expression.unique ? { unique: expression.value } : expression.value;
    case "number":
      return Number(expression.value);
    case "bool":
      return expression.value;
    default:
      return null;
  }
}
