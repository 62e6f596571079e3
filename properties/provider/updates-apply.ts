import { ABSENT } from "../../model/findings/violation.js";
import { type SequelStep, stageAfter } from "../../model/trace/sequel.js";
import { currentAt } from "../../model/trace/trace.js";
import { mismatches } from "../../model/values/compare.js";
import { fieldsAlong, isComputed } from "../../model/values/type.js";
import { valueAt } from "../../model/values/value.js";
import { uniqueBy } from "../../support/records.js";
import type { Property } from "../property.js";
import { typeIn } from "./imported.js";

/** A configuration that can be created can also be reached from an earlier one. */
export const updatesApply: Property = {
  name: "updates-apply",
  severity: "blocks",
  kinds: {
    fails: { symptom: "an update fails, though a new object takes the same configuration" },
  },
  rule:
    "A plan proposes the actions that make an object match its configuration, and a provider marks a change that can't " +
    "be made in place as one that forces replacement. A new object with the same configuration can be created, so the " +
    "values are valid, and the planned update must succeed.",
  applies: (step, { trace }) => stageAfter(step, trace, "create") !== undefined,
  check(step, { trace }) {
    const created = stageAfter(step, trace, "create") as SequelStep;
    const { resource, configured, configuredBefore } = created.purpose;
    const change = currentAt(step.plan?.changes ?? [], resource);
    if (created.failures.length > 0 || !change) return [];
    const isUsers = (name: string): boolean =>
      [...configured, ...configuredBefore].includes(name) ||
      !fieldsAlong(typeIn(created, trace), [name]).some(isComputed);
    const changed = uniqueBy(mismatches(change.before, change.after).map(([name]) => String(name))).filter(isUsers);
    return [
      {
        code: "fails",
        resource,
        expected: "the update succeeds, or the plan replaces the object",
        observed: step.failures.find((one) => one.resource === resource)?.detail ?? "",
        history: changed.flatMap((name) => [
          [`${name} in the state`, valueAt(change.before, [name]) ?? ABSENT] as const,
          [`${name} in the plan`, valueAt(change.after, [name]) ?? ABSENT] as const,
        ]),
        suspect: `Update, or a plan modifier that should force replacement for ${changed.join(" or ") || "this change"}`,
      },
    ];
  },
};
