import type { Scenario } from "../../model/scenario/scenario.js";
import type { Trace } from "../../model/trace/trace.js";
import { judge, type Verdict } from "../../properties/judge.js";
import { updatesApply } from "../../properties/provider/updates-apply.js";
import { upgradeIsQuiet } from "../../properties/upgrade/upgrade-is-quiet.js";
import { explained } from "./explain.js";

/** `isUpgrade` says that the scenario's own steps ran on an earlier build, whose defects are not under test. */
export function verdictOn(trace: Trace, scenario: Scenario, isUpgrade: boolean): Verdict {
  const verdict = judge(trace);
  if (isUpgrade) {
    const hasCrashed = trace.sequel?.some(({ failures }) => failures.some(({ kind }) => kind === "crash"));
    const counts = (name: string): boolean =>
      name === upgradeIsQuiet.name || (name === "no-crash" && hasCrashed === true);
    return {
      ...verdict,
      violations: verdict.violations.filter(({ property }) => counts(property)),
      applied: verdict.applied.filter(counts),
    };
  }
  const isBug = verdict.violations.some(({ property }) => property === updatesApply.name);
  return {
    ...verdict,
    rejection: isBug ? undefined : verdict.rejection,
    violations: verdict.violations.map((violation) => explained(violation, trace, scenario)),
  };
}
