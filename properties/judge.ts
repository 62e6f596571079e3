import type { PropertyName, Symptom, Violation } from "../model/findings/violation.js";
import { sameSymptom } from "../model/findings/violation.js";
import type { ResourceScenario } from "../model/scenario/scenario.js";
import type { Failure, Trace } from "../model/trace/trace.js";
import { expectStep } from "../oracle/expect.js";
import type { Reason } from "../oracle/unspecified.js";
import { uniqueBy } from "../support/records.js";
import { isRefusal, refusalBehind } from "./accepts-valid.js";
import { PROPERTIES, symptomInWords } from "./all.js";
import { isEngineError } from "./plan-equals-apply.js";
import type { Breach, Case } from "./property.js";

export interface Verdict {
  /** By step, and within a step the most telling first. */
  readonly violations: readonly Violation[];
  /** The error by which the engine refused an input that may be invalid. The steps before it are judged all the same. */
  readonly rejection?: Failure;
  /** Whether no error ended the case, so that one violation can't have hidden another. */
  readonly ranToEnd: boolean;
  /** The properties that had something to check. */
  readonly applied: readonly PropertyName[];
  /** The exemptions that kept a property from judging something. */
  readonly exempted: readonly string[];
  /** The headings of the errors that have no code. */
  readonly unclassified?: readonly string[];
  /** For each step that the oracle was asked about, why it could not answer for some of its instances. */
  readonly unspecified: readonly (readonly Reason[])[];
}

/** Holds a trace against every property. `scenario` is absent but for the synthetic provider. */
export function judge(trace: Trace, scenario?: ResourceScenario, counterpart?: Trace, against?: Trace): Verdict {
  const expectations = scenario ? trace.steps.map((step) => expectStep(scenario, step)) : [];
  const exempted = new Set<string>();
  const checks = trace.steps.flatMap((step) => {
    const whole: Case = {
      trace,
      scenario,
      counterpart,
      against,
      expectations,
      isExempt(subject, ...exemptions) {
        const exemption = exemptions.find(({ covers }) => covers(subject, step, whole));
        if (exemption) exempted.add(exemption.name);
        return exemption !== undefined;
      },
    };
    return PROPERTIES.filter(
      (property) => (property.judgesInvalid || step.declared?.expect !== "refused") && property.applies(step, whole),
    ).map((property) => ({
      step,
      property,
      whole,
    }));
  });
  const violations = checks.flatMap(({ step, property, whole }) =>
    property.check(step, whole).map((breach) => violationBy(property.name, step.index, breach)),
  );
  // Where a step says what its plan must do, a refusal is for the properties to judge. So is the engine's own error.
  const failures = trace.steps.flatMap((step) =>
    step.failures.filter((error) => (error.phase === "plan" ? !step.declared?.expect : !isEngineError(error, step))),
  );
  const neverFails = trace.steps.some(({ declared }) => declared?.neverFails);
  return {
    violations: uniqueBy(violations, ({ expected: _, observed: __, history: ___, facts: ____, ...place }) =>
      JSON.stringify(place),
    ),
    rejection: failures.find(
      ({ kind, phase, isIncomplete }) => kind === "refusal" && phase !== "replan" && (!neverFails || isIncomplete),
    ),
    ranToEnd: trace.steps.every((step) => step.failures.every(({ kind }) => kind === "simulated")),
    applied: uniqueBy(checks.map(({ property }) => property.name)),
    exempted: [...exempted],
    unclassified: uniqueBy(
      trace.steps.flatMap((step) =>
        step.failures.filter(({ codes, fatal }) => codes.length === 0 && !fatal).map(({ summary }) => summary),
      ),
    ),
    unspecified: expectations
      .filter((step) => step.length > 0)
      .map((step) => uniqueBy(step.flatMap((one) => (one.action === "unspecified" ? [one.reason] : [])))),
  };
}

/**
 * The verdict on a stored scenario. That was valid for the release on which it was found, and this one may lack what
 * it needs. So a refusal is a rejection, unless it is the violation that is `sought`.
 */
export function ofStoredScenario<T extends Verdict>(verdict: T, sought: readonly Symptom[]): T {
  const refusals = verdict.violations.filter(isRefusal);
  const [first] = refusals;
  if (!first || refusals.some((one) => sought.some((symptom) => sameSymptom(symptom, one)))) return verdict;
  return {
    ...verdict,
    violations: verdict.violations.filter((one) => !isRefusal(one)),
    rejection: refusalBehind(first),
  };
}

export function violationBy(property: PropertyName, step: number, breach: Breach): Violation {
  return { property, symptom: symptomInWords({ property, ...breach }), step, ...breach };
}
