import { type Change, currentAt, isManaged, type StepTrace, type Trace } from "../model/trace/trace.js";
import { mismatches } from "../model/values/compare.js";
import { valueAt } from "../model/values/value.js";
import { sensitivityChanges } from "../oracle/sensitivity.js";
import { lookup } from "../support/records.js";
import { type Breach, breachAt, breachBy, type Property } from "./property.js";

/** After a successful apply, planning the same configuration again changes no managed resource. */
export const idempotent: Property = {
  name: "idempotent",
  rule:
    "By the documentation of the `plan` command, a plan proposes the actions that make the remote objects match the " +
    "configuration, and none once they do. So the plan after a successful apply is empty.",
  applies: ({ replan, failures }) => replan !== undefined || failures.some(({ phase }) => phase === "replan"),
  check: (step, { trace }) => [
    ...step.failures
      .filter(({ phase, kind }) => phase === "replan" && (kind === "refusal" || kind === "contradiction"))
      .map((failure) => breachBy(failure, "an empty second plan", `the second plan fails: ${failure.summary}`)),
    ...rootChanges(step).map((change) => breachIn(change, trace)),
  ],
};

/** The changes that follow neither from another change nor from a function that gives a new value each time. */
function rootChanges({ replan, apply, volatile = [] }: StepTrace): Change[] {
  const changes = (replan ?? []).filter(isManaged);
  const causes = [...volatile, ...changes.map(({ resource }) => resource)];
  return changes.filter(({ address, resource }) => {
    const dependencies = currentAt(apply?.after.objects ?? [], address)?.dependencies ?? [];
    return !volatile.includes(resource) && !dependencies.some((other) => other !== resource && causes.includes(other));
  });
}

function breachIn({ resource, type: name, action, before, after }: Change, { schemas }: Trace): Breach {
  const type = lookup(schemas, name)?.type ?? "dynamic";
  const differing = mismatches(before, after, { type });
  const telling = differing.find((path) => valueAt(after, path)?.kind !== "unknown") ?? differing[0];
  const path = telling ?? sensitivityChanges(type, before, after)[0];
  const symptom = telling ? "the second plan is not empty" : "the second plan changes no value, yet is not empty";
  if (!path?.length) return { symptom, resource, expected: "no change", observed: action };
  return breachAt({ resource }, path, symptom, before, after);
}
