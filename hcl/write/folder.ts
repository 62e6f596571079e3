import { isBuiltIn, withBuiltInType } from "../../model/scenario/built-in.js";
import type { ResourceScenario } from "../../model/scenario/scenario.js";
import type { Dictionary } from "../../support/records.js";
import { describeStep, planFlags } from "./scenario.js";
import { childFiles, formulaOf, textOfLines } from "./step.js";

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
  /** The flags that set its variables. */
  readonly variables: readonly string[];
}

export function writeFolder(scenario: ResourceScenario): WrittenStep[] {
  const builtIn = isBuiltIn(scenario);
  const formula = formulaOf(scenario);
  return scenario.steps.map((_, index) => {
    const modules = describeStep(scenario, index).map((one) =>
      builtIn ? { ...one, lines: asBuiltIn(one.lines) } : one,
    );
    const hcl = modules[0]?.lines ?? [];
    const flags = planFlags(scenario, index);
    return {
      directory: `step${index + 1}`,
      hcl,
      files: { "main.tf": textOfLines(hcl), ...childFiles(modules), ...formula?.files },
      variables: formula?.flags ?? [],
      callsModules: modules.length > 1,
      flags: builtIn ? flags.map(withBuiltInType) : flags,
    };
  });
}

/** The built-in type's schema needs no description. */
function asBuiltIn(lines: readonly string[]): string[] {
  const kept = lines.filter((line) => !line.startsWith("# planfuzz_"));
  return kept.slice(kept.findIndex(Boolean)).map(withBuiltInType);
}
