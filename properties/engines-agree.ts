import {
  type Change,
  currentAt,
  type Failure,
  type Instance,
  isManaged,
  outcomeOf,
  type StepTrace,
} from "../model/trace/trace.js";
import { mismatches } from "../model/values/compare.js";
import type { Path } from "../model/values/path.js";
import { mappingOf, type Value } from "../model/values/value.js";
import { uniqueBy } from "../support/records.js";
import { type Breach, breachAt, type Case, type Exemption, type Property } from "./property.js";
import { isPlanned, leading } from "./shared/words.js";

const unorderedIds: Exemption<readonly (readonly Instance[])[]> = {
  name: "unordered-ids",
  rule: "The synthetic provider numbers a type's objects in the order in which they are made, which is not fixed.",
  covers: (groups) => groups.some((all) => uniqueBy(all, ({ type }) => type).length < all.length),
};

/** Two engines that are given the same steps plan the same actions, and come to the same values. */
export const enginesAgree: Property = {
  name: "engines-agree",
  severity: "limit",
  sides: leading("it is what the other engine gives, ", "it is "),
  kinds: {
    "end-differently": { symptom: "the engines end differently: {}" },
    "actions-differ": { symptom: "the engines plan different actions" },
    "values-differ": { symptom: "the engines plan different values" },
    "outputs-differ": { symptom: "the engines give different outputs" },
  },
  rule:
    "Both engines promise that a configuration keeps its meaning from one 1.x release to the next, and OpenTofu that it " +
    "is compatible with Terraform. They may differ by design, so a difference is for a person to judge.",
  isNotice: true,
  judgesInvalid: true,
  exemptions: [unorderedIds],
  // A crash is a finding already. After any difference, the steps that follow start from different states.
  applies: ({ index, failures }, whole) =>
    whole.against?.steps[index] !== undefined &&
    failures.every(({ kind }) => kind !== "crash") &&
    whole.trace.steps.slice(0, index).every((step) => differences(step, whole).length === 0),
  check: (step, whole) => differences(step, whole).slice(0, 1),
};

/** `expected` is what the other engine does. */
function differences(own: StepTrace, { against, isExempt }: Case): Breach[] {
  const other = against?.steps[own.index] as StepTrace;
  if (outcomeOf(own) !== outcomeOf(other)) {
    const errorOf = ({ failures }: StepTrace): Failure | undefined => failures.find(({ kind }) => kind !== "simulated");
    const ending = (step: StepTrace): string => [outcomeOf(step), errorOf(step)?.detail].filter(Boolean).join(": ");
    return [
      {
        code: "end-differently",
        about: (errorOf(own) ?? errorOf(other))?.summary,
        expected: ending(other),
        observed: ending(own),
      },
    ];
  }
  const [mine, theirs] = [managedChanges(own), managedChanges(other)];
  const comparesValues = own.declared?.twins !== undefined || !isExempt([mine, own.before.objects], unorderedIds);
  const inChanges = uniqueBy([...mine, ...theirs], ({ address }) => address).flatMap(
    ({ address, resource }): Breach[] => {
      const [a, b] = [currentAt(mine, address), currentAt(theirs, address)];
      const [observed, expected] = [a?.action ?? "no-op", b?.action ?? "no-op"];
      if (observed !== expected)
        return [{ code: "actions-differ", resource, expected: isPlanned(expected), observed: isPlanned(observed) }];
      if (!a || !b || !comparesValues) return [];
      return contradictions(b.after, a.after).map((path) =>
        breachAt({ resource }, path, "values-differ", b.after, a.after),
      );
    },
  );
  const [outputs, others] = [outputsOf(own), outputsOf(other)];
  const inOutputs = (comparesValues ? contradictions(others, outputs) : []).map(([name = ""]) => ({
    ...breachAt({ resource: `output.${name}` }, [name], "outputs-differ", others, outputs),
    path: undefined,
  }));
  return [...inChanges, ...inOutputs];
}

function managedChanges({ plan }: StepTrace): Change[] {
  return (plan?.changes ?? []).filter((one) => isManaged(one) && !one.deposed);
}

function outputsOf({ apply }: StepTrace): Value {
  return mappingOf("dynamic", apply?.after.outputs ?? {});
}

/** One engine may know more than the other. */
function contradictions(a: Value, b: Value): Path[] {
  return mismatches(a, b, {
    judge: ({ expected, actual }) => expected.kind === "unknown" || actual.kind === "unknown" || undefined,
  });
}
