import { isPlaceTrait } from "../../features/named-traits.js";
import type { Signature } from "../../model/findings/finding.js";
import type { Scenario } from "../../model/scenario/scenario.js";
import { traitsOf } from "../../targets/pick.js";
import type { CaseResult, JudgeOptions } from "../../targets/run-cases.js";
import { judgeAlone, type Target } from "../../targets/target.js";

/**
 * Runs scenarios as one batch, but each alone that has all that a known death of a real provider needs. Each death
 * costs its batch a second try. What the engines' panics need is too common to foretell one.
 */
export async function judgeSettingApart(
  target: Target,
  scenarios: readonly Scenario[],
  known: readonly Signature[],
  options: JudgeOptions,
): Promise<CaseResult[]> {
  const deaths = known
    .filter(({ code }) => code === "provider-dies")
    .map(({ needs }) => needs.filter((trait) => !isPlaceTrait(trait)));
  const isLikelyToCrash = (scenario: Scenario): boolean => {
    const traits = traitsOf(scenario);
    return deaths.some((needs) => needs.length > 0 && needs.every((trait) => traits.includes(trait)));
  };
  const crashing = deaths.length > 0 ? scenarios.filter(isLikelyToCrash) : [];
  const rest = scenarios.filter((scenario) => !crashing.includes(scenario));
  const judged = rest.length > 0 ? await target.judge(rest, options) : [];
  for (const scenario of crashing)
    judged.splice(scenarios.indexOf(scenario), 0, await judgeAlone(target, scenario, options));
  return judged;
}
