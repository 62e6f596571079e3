import type { Change, Instance, StepTrace } from "../model/trace/trace.js";
import { currentAt, isManaged, outcomeOf } from "../model/trace/trace.js";
import { mismatches } from "../model/values/compare.js";
import type { Path } from "../model/values/path.js";
import type { Value } from "../model/values/value.js";
import { mappingOf } from "../model/values/value.js";
import { uniqueBy } from "../support/records.js";
import type { Breach, Property } from "./property.js";
import { breachAt } from "./property.js";

/** Two engines that are given the same steps plan the same actions, and come to the same values. */
export const enginesAgree: Property = {
  name: "engines-agree",
  rule:
    "Both engines promise that a configuration keeps its meaning from one 1.x release to the next, and OpenTofu that it " +
    "is compatible with Terraform. They may differ by design, so a difference is for a person to judge.",
  isNotice: true,
  judgesInvalid: true,
  // After one difference, the steps that follow start from different states.
  applies: ({ index }, { trace, against }) =>
    against?.steps[index] !== undefined &&
    trace.steps.slice(0, index).every((step) => differences(step, against.steps[step.index] as StepTrace).length === 0),
  check: (step, { against }) => differences(step, against?.steps[step.index] as StepTrace).slice(0, 1),
};

/** `expected` is what the other engine does. */
function differences(own: StepTrace, other: StepTrace): Breach[] {
  if (outcomeOf(own) !== outcomeOf(other))
    return [{ symptom: "the engines end differently", expected: outcomeOf(other), observed: outcomeOf(own) }];
  const [mine, theirs] = [own, other].map(({ plan }) =>
    (plan?.changes ?? []).filter((one) => isManaged(one) && !one.deposed),
  ) as [Change[], Change[]];
  // The synthetic provider numbers a type's objects in the order in which they are made, which is not fixed.
  const isOrderFree = [mine, own.before.objects].every(
    (all: readonly Instance[]) => uniqueBy(all, ({ type }) => type).length === all.length,
  );
  const inChanges = uniqueBy([...mine, ...theirs], ({ address }) => address).flatMap(
    ({ address, resource }): Breach[] => {
      const [a, b] = [currentAt(mine, address), currentAt(theirs, address)];
      const [observed, expected] = [a?.action ?? "no-op", b?.action ?? "no-op"];
      if (observed !== expected)
        return [{ symptom: "the engines plan different actions", resource, expected, observed }];
      const paths = a && b && isOrderFree ? contradictions(b.after, a.after) : [];
      return paths.map((path) =>
        breachAt({ resource }, path, "the engines plan different values", b?.after as Value, a?.after as Value),
      );
    },
  );
  const [outputs, others] = [own, other].map(({ apply }) => mappingOf("dynamic", apply?.after.outputs ?? {})) as [
    Value,
    Value,
  ];
  const inOutputs = own.declared?.twins ? contradictions(others, outputs) : [];
  return [
    ...inChanges,
    ...inOutputs.map(([name = ""]) => ({
      ...breachAt({ resource: `output.${name}` }, [name], "the engines give different outputs", others, outputs),
      path: undefined,
    })),
  ];
}

/** One engine may know more than the other. */
function contradictions(a: Value, b: Value): Path[] {
  return mismatches(a, b, {
    judge: ({ expected, actual }) => expected.kind === "unknown" || actual.kind === "unknown" || undefined,
  });
}
