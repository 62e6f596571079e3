import { writeTraversal } from "../../hcl/syntax.js";
import { writeValue } from "../../hcl/write/value.js";
import { ABSENT } from "../../model/findings/violation.js";
import type { Change, PlanningCall, StepTrace } from "../../model/trace/trace.js";
import { equivalent } from "../../model/values/compare.js";
import { valueAt } from "../../model/values/value.js";
import { lookup, uniqueBy } from "../../support/records.js";
import { breachAt, type Property } from "../property.js";
import { ignoredDiffs, ignoringOf } from "../shared/ignored.js";
import { CONTRACT, LIFECYCLE } from "../shared/sources.js";
import { leading } from "../shared/words.js";

/** When it plans an existing object, the provider sees the prior value at each ignored path. */
export const ignoredHiddenFromProvider: Property = {
  name: "ignored-hidden-from-provider",
  severity: "misleads",
  sides: leading("the provider is sent the prior value, ", "the provider is sent "),
  wrongCalls: ({ resource = "", path = [] }, { calls }) =>
    calls
      .filter(({ type }) => resource.split(".").at(-2) === type)
      .flatMap((call) =>
        (["config", "proposed"] as const).flatMap((side) => {
          const [was, is] = [call.prior, call[side]].map((object) => valueAt(object, path));
          if (was && is ? equivalent(was, is) : was === is) return [];
          const [prior, sent] = [was, is].map((value) => (value ? writeValue(value) : ABSENT));
          return `PlanResourceChange in which ${writeTraversal(path)} is ${prior} in the prior state and ${sent} in the ${side === "config" ? "configuration" : "proposed state"}`;
        }),
      ),
  kinds: {
    sent: { symptom: "the provider sees a change at an ignored path" },
  },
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
        ignoredDiffs(ignoring, call.prior, seen).map((path) => breachAt(ignoring, path, "sent", call.prior, seen)),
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
