import { type Plainer, withoutSiblings, withPlainerValues } from "../../generators/hinted/plainer.js";
import { strayFromHints } from "../../hints/fit.js";
import { FUZZED, type Hints } from "../../hints/hint.js";
import { addressOf } from "../../model/scenario/address.js";
import { findResource, type ResourceScenario } from "../../model/scenario/scenario.js";
import { schemaOf } from "../../model/scenario/schemas.js";
import { says } from "../../model/trace/message.js";
import { acceptsValid } from "../../properties/accepts-valid.js";
import { violationBy } from "../../properties/judge.js";
import type { CaseResult } from "../run-cases.js";

type Judge = (scenarios: readonly ResourceScenario[]) => Promise<CaseResult[]>;

/**
 * Makes a finding of each rejection that is no refusal of the input: the hints vouch for the values, or the error is one of
 * syntax or of a race, and goes with plainer values or with no sibling.
 */
export async function withErrorsOnValidInput(
  results: readonly CaseResult[],
  hints: Hints,
  judge: Judge,
): Promise<CaseResult[]> {
  const controls = results.map((result) =>
    controlsFor(result).filter(({ scenario }) => !strayFromHints(scenario, hints)),
  );
  const all = controls.flat();
  const judged = all.length > 0 ? await judge(all.map(({ scenario }) => scenario)) : [];
  const works = (control: Plainer): boolean => !judged[all.indexOf(control)]?.rejection;
  return results.map((result, at) => {
    const { rejection, outputs } = result;
    const scenario = result.scenario as ResourceScenario;
    const fuzzed = findResource(scenario.steps[outputs.length - 1], FUZZED);
    if (!rejection || !fuzzed) return result;
    const control = controls[at]?.find(works);
    const isVouchedFor =
      hints.life(schemaOf(scenario, FUZZED).real ?? "").alwaysValid &&
      rejection.resource === addressOf(scenario, fuzzed);
    if (!control && !isVouchedFor) return result;
    const odd = control?.attribute;
    const code = odd ? "odd-value" : control ? "siblings" : "provider-fails";
    const violation = violationBy(acceptsValid.name, outputs.length - 1, {
      code,
      about: code === "provider-fails" ? rejection.summary : undefined,
      resource: addressOf(scenario, fuzzed),
      path: odd ? [odd] : undefined,
      expected: "the apply succeeds",
      observed: rejection.detail,
      suspect: odd
        ? "how the value is quoted or escaped"
        : code === "siblings"
          ? "the lock on what they share"
          : "what the error names",
    });
    return {
      ...result,
      rejection: undefined,
      violations: [...result.violations, violation],
      applied: [...result.applied, acceptsValid.name],
    };
  });
}

function controlsFor({ scenario, rejection }: CaseResult): Plainer[] {
  if (rejection?.phase !== "apply") return [];
  if (says(rejection, "race")) return withoutSiblings(scenario as ResourceScenario);
  return says(rejection, "malformed-request") ? withPlainerValues(scenario as ResourceScenario) : [];
}
