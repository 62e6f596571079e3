import { isBuiltIn, withBuiltInType } from "../../model/scenario/built-in.js";
import type { Scenario, Step } from "../../model/scenario/scenario.js";
import type { Dictionary } from "../../support/records.js";
import { planFlags, writeScenario } from "./scenario.js";
import { RELAY_MODULE, relayedReferences } from "./step.js";

/** One step of a scenario as an exported folder has it. */
export interface WrittenStep {
  readonly directory: string;
  /** The root module. */
  readonly hcl: readonly string[];
  /** By their paths within `directory`. */
  readonly files: Dictionary<string>;
  readonly callsModules: boolean;
  /** For the step's first plan. */
  readonly flags: readonly string[];
}

export function writeFolder(scenario: Scenario): WrittenStep[] {
  return writeScenario(scenario).map((lines, index) => {
    const step = scenario.steps[index] as Step;
    const flags = planFlags(scenario, step);
    const hcl = isBuiltIn(scenario) ? asBuiltIn(lines) : lines;
    const callsModules = relayedReferences(scenario, step).length > 0;
    return {
      directory: `step${index + 1}`,
      hcl,
      files: { "main.tf": `${hcl.join("\n")}\n`, ...(callsModules && RELAY_MODULE) },
      callsModules,
      flags: isBuiltIn(scenario) ? flags.map(withBuiltInType) : flags,
    };
  });
}

/** The built-in type's schema needs no description. */
function asBuiltIn(lines: readonly string[]): string[] {
  const kept = lines.filter((line) => !line.startsWith("# planfuzz_"));
  return kept.slice(kept.findIndex(Boolean)).map(withBuiltInType);
}
