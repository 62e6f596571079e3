import { moduleTraits, placeTrait } from "../../features/named-traits.js";
import { oneView } from "../../features/traits.js";
import { focusOnStep, MODULE_SHRINKING } from "../../generators/shrink/module.js";
import { writeVariables } from "../../hcl/write/config.js";
import type { Violation } from "../../model/findings/violation.js";
import type { Inputs, ModuleScenario } from "../../model/scenario/scenario.js";
import { asMapping } from "../../model/scenario/variables.js";
import { says } from "../../model/trace/message.js";
import { blameInModule, propertyNamed } from "../../properties/all.js";
import type { TargetKind } from "../target.js";
import { impliedCure } from "./cures.js";

export const userModule: TargetKind<ModuleScenario> = {
  describe: ({ steps }) => steps.map(describeVariables),
  viewsFrom: (scenario, violation) =>
    oneView([
      ...(propertyNamed(violation.property)?.isOfModules ? [] : moduleTraits(scenario)),
      ...placeOf(scenario, violation),
    ]),
  placeOf,
  impliedCure,
  shrinking: MODULE_SHRINKING,
  focus: focusOnStep,
  mayBeSlow: true,

  blame: ({ witness }) => ({ blame: witness && blameInModule(witness.violation) }),
  isValidation: (rejection) => says(rejection, "validation", "precondition", "postcondition"),
  exportObstacle: (_, id) =>
    `${id} is a finding in a module, which the file does not hold. Give --module and the run's other flags, for a test file`,
};

function placeOf(_: ModuleScenario, { resource, path = [] }: Violation): string[] {
  return resource ? [placeTrait([resource, ...path.slice(0, 1)].join("."))] : [];
}

function describeVariables(inputs: Inputs): string[] {
  const lines = writeVariables(asMapping(inputs));
  return lines.length > 0 ? lines : ["# no variable is set"];
}
