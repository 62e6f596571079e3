import type { Change, PlanningCall, StepTrace } from "../model/trace/trace.js";
import { equivalent } from "../model/values/compare.js";
import { lookup, uniqueBy } from "../support/records.js";
import { breachAt, type Property } from "./property.js";
import { ignoredDiffs, ignoringOf } from "./shared/ignored.js";
import { CONTRACT, LIFECYCLE } from "./shared/sources.js";

/** When it plans an existing object, the provider sees the prior value at each ignored path. */
export const ignoredHiddenFromProvider: Property = {
  name: "ignored-hidden-from-provider",
  rule:
    `By ${LIFECYCLE}, what \`ignore_changes\` names does not count in an update. By ${CONTRACT}, a provider plans ` +
    "from the configuration and the proposed state. So both have the prior value at an ignored path.",
  applies: (step) => step.calls.some((call) => lookup(step.ignores, changeBehind(call, step)?.resource ?? "")),
  check: (step, { trace }) =>
    step.calls.flatMap((call) => {
      const change = changeBehind(call, step);
      if (!change) return [];
      const ignoring = ignoringOf(trace, step, change);
      return [call.config, call.proposed].flatMap((seen) =>
        ignoredDiffs(ignoring, call.prior, seen).map((path) =>
          breachAt(ignoring, path, "the provider sees a change at an ignored path", call.prior, seen),
        ),
      );
    }),
};

/** A call names only a type. Where several resources have it, the prior value may tell them apart. */
function changeBehind({ type, prior }: PlanningCall, { plan }: StepTrace): Change | undefined {
  const distinct = (changes: readonly Change[]): Change[] => uniqueBy(changes, ({ resource }) => resource);
  const ofType = (plan?.changes ?? []).filter((change) => change.type === type && change.action !== "delete");
  const [only, ...others] =
    distinct(ofType).length > 1 ? distinct(ofType.filter(({ before }) => equivalent(before, prior))) : distinct(ofType);
  return others.length === 0 ? only : undefined;
}
