import BigNumber from "bignumber.js";
import { type Dictionary, mapValues, uniqueBy } from "../../support/records.js";
import type { Path } from "../values/path.js";
import type { Edit } from "./edit.js";
import type { Mapping } from "./expression.js";
import { childExpressions, type Expression, settled } from "./expression.js";
import type { Inputs, ModuleScenario } from "./scenario.js";

/** A step's inputs as one value. */
export function asMapping(entries: Inputs): Mapping {
  return { kind: "mapping", entries };
}

/** Changes the inputs of each step, or `only` of one, as one value. */
export function editInputs(change: (inputs: Expression) => Expression, only?: number): Edit<ModuleScenario> {
  const inStep = (inputs: Inputs, index: number): Inputs =>
    (only ?? index) === index ? (change(asMapping(inputs)) as Mapping).entries : inputs;
  return (scenario) => ({ ...scenario, steps: scenario.steps.map(inStep) });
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
export function variablesSet({ steps }: ModuleScenario): string[] {
  return uniqueBy(steps.flatMap((inputs) => Object.keys(inputs)));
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

/** The same inputs once all in them is known. */
export function knownInputs(inputs: Inputs): Inputs {
  return mapValues(inputs, settled);
}
