import type { Violation } from "../model/findings/violation.js";
import { sameSymptom } from "../model/findings/violation.js";
import type { Scenario } from "../model/scenario/scenario.js";
import { isNotice } from "../properties/all.js";
import type { CaseResult, JudgeOptions } from "./run-cases.js";
import type { Target } from "./target.js";

/** A failure that comes and goes would pass for a new one where it stayed away. */
const TRIES = 2;

/** Runs scenarios on the baseline, as far as it can. */
type Baseline = (scenarios: readonly Scenario[], options?: JudgeOptions) => Promise<(CaseResult | undefined)[]>;

/** A target that also runs each failing scenario on the baseline, to see which of its violations are there too. */
export function withBaseline(target: Target, baseline: Baseline | undefined): Target {
  if (!baseline) return target;
  const ownOf = ({ violations, inherited = [] }: CaseResult): Violation[] =>
    violations.filter((one) => !inherited.includes(one) && !isNotice(one));
  return {
    ...target,
    hasBaseline: true,
    async judge(scenarios, options) {
      const results = await target.judge(scenarios, options);
      for (let tries = 0; tries < TRIES; tries++) {
        const open = [...results.entries()].filter(([, result]) => ownOf(result).length > 0);
        const others =
          open.length > 0
            ? await baseline(
                open.map(([, { scenario }]) => scenario),
                options,
              )
            : [];
        for (const [nth, [at, result]] of open.entries()) {
          const shared = ownOf(result).filter((one) =>
            others[nth]?.violations.some((other) => isSameFailure(one, other)),
          );
          results[at] = { ...result, inherited: [...(result.inherited ?? []), ...shared] };
        }
      }
      return results;
    },
  };
}

function isSameFailure(a: Violation, b: Violation): boolean {
  return sameSymptom(a, b) && a.step === b.step && a.resource === b.resource && a.path?.[0] === b.path?.[0];
}
