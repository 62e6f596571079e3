import BigNumber from "bignumber.js";
import type fc from "fast-check";
import type { Feature } from "../../features/features.js";
import { strayFromHints } from "../../hints/fit.js";
import type { Hints, Slot } from "../../hints/hint.js";
import type { Expression } from "../../model/scenario/expression.js";
import { type Scenario, type Step, VARIABLES } from "../../model/scenario/scenario.js";
import type { Schema } from "../../model/values/schema.js";
import { type Dictionary, mapValues } from "../../support/records.js";
import { ScenarioArbitrary, sharesOf } from "../arbitrary.js";
import type { Random } from "../random.js";
import { MODULE_SHRINKING } from "../shrink/shrinking.js";
import { drawUpdate } from "./update.js";
import { drawHinted } from "./value.js";

export interface ModuleTarget {
  readonly variables: Schema;
  readonly hints: Hints;
  /** The variables' defaults as JSON. Values are drawn near them. */
  readonly defaults?: Dictionary<unknown>;
}

/** Values for a module's variables. */
export function moduleScenarios(
  features: readonly Feature[],
  { variables, hints, defaults = {} }: ModuleTarget,
): fc.Arbitrary<Scenario> {
  const slot: Slot = { type: variables.type, hint: hints.of(VARIABLES), isBlock: true, inModule: true };
  const near = expressionOf(defaults);
  const make = (random: Random): Scenario => {
    const first = drawHinted(random, slot, near);
    const second = drawUpdate(random, slot, first, near);
    const configs = [first, second, ...(random.has("third-step") ? [drawUpdate(random, slot, second, near)] : [])];
    const steps = configs.map(
      (config): Step => ({ mode: "normal", resources: [{ name: VARIABLES, type: VARIABLES, config }] }),
    );
    return { module: true, schemas: { [VARIABLES]: variables }, steps };
  };
  return new ScenarioArbitrary(sharesOf(features), make, MODULE_SHRINKING, (scenario) =>
    strayFromHints(scenario, hints),
  );
}

function expressionOf(json: unknown): Expression {
  if (typeof json === "string") return { kind: "string", value: json };
  if (typeof json === "number") return { kind: "number", value: new BigNumber(json).toFixed() };
  if (typeof json === "boolean") return { kind: "bool", value: json };
  if (Array.isArray(json)) return { kind: "sequence", items: json.map(expressionOf) };
  return json ? { kind: "mapping", entries: mapValues(json as Dictionary<unknown>, expressionOf) } : { kind: "null" };
}
