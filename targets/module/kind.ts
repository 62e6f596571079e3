import { moduleTraits, placeTrait } from "../../features/named-traits.js";
import { oneView } from "../../features/traits.js";
import { focusOnStep } from "../../generators/shrink/module.js";
import { MODULE_SHRINKING } from "../../generators/shrink/shrinking.js";
import { writeVariables } from "../../hcl/write/config.js";
import type { Violation } from "../../model/findings/violation.js";
import type { Scenario, Step } from "../../model/scenario/scenario.js";
import { says } from "../../model/trace/message.js";
import { blameInModule, propertyNamed } from "../../properties/all.js";
import type { TargetKind } from "../target.js";
import { impliedCure } from "./cures.js";

export const userModule: TargetKind = {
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
  syntheticTwins: () => [],
  blame: ({ witness }) => ({ blame: witness && blameInModule(witness.violation) }),
  isValidation: (rejection) => says(rejection, "validation", "precondition", "postcondition"),
  exportObstacle: (_, id) =>
    `${id} is a finding in a module, which the file does not hold. Give --module and the run's other flags, for a test file`,
  testFile: (id) => `${id}.tftest.hcl`,
  servedSchemas: () => undefined,
};

function placeOf(_: Scenario, { resource, path = [] }: Violation): string[] {
  return resource ? [placeTrait([resource, ...path.slice(0, 1)].join("."))] : [];
}

function describeVariables({ resources }: Step): string[] {
  const lines = resources.flatMap(({ config }) => writeVariables(config));
  return lines.length > 0 ? lines : ["# no variable is set"];
}
