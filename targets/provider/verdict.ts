import type { Leftover } from "../../model/findings/result.js";
import type { ResourceScenario } from "../../model/scenario/scenario.js";
import type { Trace } from "../../model/trace/trace.js";
import { textOf } from "../../model/values/value.js";
import { judge, type Verdict } from "../../properties/judge.js";
import { noCrash } from "../../properties/no-crash.js";
import { objectsTracked } from "../../properties/objects-tracked.js";
import { planTextTrue } from "../../properties/plan-text-true.js";
import { foundAfterDelete } from "../../properties/provider/gone.js";
import { updatesApply } from "../../properties/provider/updates-apply.js";
import { upgradeIsQuiet } from "../../properties/upgrade/upgrade-is-quiet.js";
import { explained } from "./explain.js";

/** `isUpgrade` says that the scenario's own steps ran on an earlier build, whose defects are not under test. */
export function verdictOn(trace: Trace, scenario: ResourceScenario, isUpgrade: boolean): Verdict {
  const verdict = judge(trace);
  const hasCrashed = (trace.sequel ?? []).some(({ failures }) => failures.some(({ kind }) => kind === "crash"));
  // How a plan is printed is up to the engine alone.
  const counts = (name: string): boolean =>
    isUpgrade ? name === upgradeIsQuiet.name || (name === noCrash.name && hasCrashed) : name !== planTextTrue.name;
  const violations = verdict.violations.filter(({ property }) => counts(property));
  return {
    ...verdict,
    rejection: violations.some(
      ({ property, step }) =>
        [updatesApply.name, objectsTracked.name].includes(property) && step === trace.steps.length - 1,
    )
      ? undefined
      : verdict.rejection,
    violations: violations.map((violation) => explained(violation, trace, scenario)),
    applied: verdict.applied.filter(counts),
  };
}

/** The object that an import still finds after it was destroyed. */
export function leftByDelete(trace: Trace): Leftover[] {
  const last = trace.steps.at(-1);
  const found = last && foundAfterDelete(last, trace);
  if (!found) return [];
  const id = textOf(found.before, "id");
  return [
    {
      type: found.type,
      name: textOf(found.before, "name") ?? id ?? found.address,
      id,
      why: "the provider's Delete left it",
    },
  ];
}
