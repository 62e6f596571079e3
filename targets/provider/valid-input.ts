import { plainerValues } from "../../generators/hinted/plainer.js";
import { strayFromHints } from "../../hints/fit.js";
import { FUZZED, type Hints } from "../../hints/hint.js";
import { addressOf } from "../../model/scenario/address.js";
import { findResource, type ResourceScenario } from "../../model/scenario/scenario.js";
import { schemaOf } from "../../model/scenario/schemas.js";
import { says } from "../../model/trace/message.js";
import type { Failure } from "../../model/trace/trace.js";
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
  const controls = results.map(({ scenario, rejection }) =>
    rejection?.phase === "apply" && says(rejection, "malformed-request", "race")
      ? plainerValues(scenario as ResourceScenario, (one) => !strayFromHints(one, hints))
      : undefined,
  );
  const all = controls.flatMap((one) => (one ? [one.plain, ...one.oddOnlyIn.values()] : []));
  const judged = all.length > 0 ? await judge(all) : [];
  const errorOf = (scenario: ResourceScenario): Failure | undefined => judged[all.indexOf(scenario)]?.rejection;
  return results.map((result, at) => {
    const { rejection, outputs } = result;
    const scenario = result.scenario as ResourceScenario;
    const fuzzed = findResource(scenario.steps[outputs.length - 1], FUZZED);
    if (!rejection || !fuzzed) return result;
    const control = controls[at];
    const isVouchedFor =
      hints.life(schemaOf(scenario, FUZZED).real ?? "").alwaysValid &&
      rejection.resource === addressOf(scenario, fuzzed);
    if (!isVouchedFor && (!control || errorOf(control.plain))) return result;
    const [odd] = [...(control?.oddOnlyIn ?? [])].find(([, one]) => errorOf(one)?.summary === rejection.summary) ?? [];
    const code = odd ? "odd-value" : says(rejection, "race") && control ? "siblings" : "provider-fails";
    if (code === "provider-fails" && !isVouchedFor) return result;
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
