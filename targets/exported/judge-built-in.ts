import { BUILT_IN_SCHEMA, BUILT_IN_TYPE, withBuiltInType } from "../../model/scenario/built-in.js";
import type { ResourceScenario } from "../../model/scenario/scenario.js";
import type { Instance, StepTrace, Trace } from "../../model/trace/trace.js";
import { textOf, type Value } from "../../model/values/value.js";
import { judge, type Verdict } from "../../properties/judge.js";
import { matchesOracle } from "../../properties/matches-oracle.js";
import { mapValues } from "../../support/records.js";
import { prepareScenario } from "../prepare-scenario.js";
import { scenarioType } from "./prepare.js";

/** Judges a scenario that ran on the built-in type: as hand-written HCL, and by the oracle too. */
export function judgeBuiltIn(trace: Trace, scenario: ResourceScenario): Verdict {
  const verdict = judge(trace);
  const steps = trace.steps.map((step) => forOracle(step, scenario));
  const oracle = judge({ schemas: prepareScenario(scenario).schemas, steps }, scenario);
  const departures = oracle.violations
    .filter(({ property }) => property === matchesOracle.name)
    .map((violation) => ({ ...violation, resource: violation.resource && withBuiltInType(violation.resource) }));
  return {
    ...verdict,
    violations: [...verdict.violations, ...departures].sort((a, b) => a.step - b.step),
    applied: [...verdict.applied, ...oracle.applied.filter((property) => property === matchesOracle.name)],
    unspecified: oracle.unspecified,
  };
}

/** The oracle tells resources apart by their types, and reads prior values from a remote system. */
function forOracle({ before, plan, ...step }: StepTrace, scenario: ResourceScenario): StepTrace {
  const retyped = <T extends Instance>(instance: T): T => {
    const type = scenarioType(scenario, instance.resource.split(".").at(-1) ?? "");
    const named = (address: string): string => address.replace(BUILT_IN_TYPE, type);
    return { ...instance, type, address: named(instance.address), resource: named(instance.resource) };
  };
  const objects = before.objects.map((object) => retyped({ ...object, value: ownFields(object.value) }));
  const stored = objects.map(({ value }): [string, Value] => [textOf(value, "id") ?? "", value]);
  const changes = plan?.changes.map((one) =>
    retyped({ ...one, before: ownFields(one.before), after: ownFields(one.after) }),
  );
  return {
    ...step,
    before: { ...before, objects, remote: new Map(stored) },
    plan: plan && changes && { ...plan, changes },
    apply: undefined,
    replan: undefined,
  };
}

/** Without the fields that a newer engine adds to the built-in type, of which a scenario knows nothing. */
function ownFields(value: Value): Value {
  if (!("entries" in value)) return value;
  const { fields } = BUILT_IN_SCHEMA.type;
  return { ...value, entries: mapValues(value.entries, (entry, name) => (name in fields ? entry : undefined)) };
}
