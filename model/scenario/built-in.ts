import { isDeepStrictEqual } from "node:util";
import { needsSyntheticProvider } from "../language/formula.js";
import type { Schema } from "../values/schema.js";
import type { ResourceScenario } from "./scenario.js";

/** The resource type that the engines have built in, and the first release that has it. */
export const BUILT_IN_TYPE = "terraform_data";
export const BUILT_IN_SINCE = "1.4.0";

export const BUILT_IN_SCHEMA: Schema = {
  type: {
    kind: "object",
    fields: {
      id: { type: "string", presence: "computed" },
      input: { type: "dynamic" },
      output: { type: "dynamic", presence: "computed", derivedFrom: "input" },
      triggers_replace: { type: "dynamic", forcesReplace: true },
    },
  },
};

/** Whether every type of a scenario stands for the built-in one, as which an exported folder then declares them. */
export function isBuiltIn(scenario: ResourceScenario): boolean {
  if (scenario.kind === "expression") return !needsSyntheticProvider(scenario.formula);
  return Object.values(scenario.schemas).every((schema) => isDeepStrictEqual(schema, BUILT_IN_SCHEMA));
}

/** Text that names the types of such a scenario, as it reads with the built-in type in their place. */
export function withBuiltInType(text: string): string {
  return text.replace(/\bplanfuzz_[\w-]+/g, BUILT_IN_TYPE);
}
