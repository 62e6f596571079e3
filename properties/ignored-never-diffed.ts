import type { Change, StepTrace } from "../model/trace/trace.js";
import { equivalent } from "../model/values/compare.js";
import { isWithin, overlap } from "../model/values/path.js";
import { keepsSensitivity, sensitivityChanges } from "../oracle/sensitivity.js";
import { lookup } from "../support/records.js";
import { type Ignoring, ignoredDiffs, ignoringOf } from "./ignored.js";
import { type Breach, breachAt, type Property } from "./property.js";
import { LIFECYCLE } from "./sources.js";

const SYMPTOM = "an ignored value is diffed";

/** For an existing object, an ignored path neither changes in an update, nor causes one, nor causes a replacement. */
export const ignoredNeverDiffed: Property = {
  name: "ignored-never-diffed",
  rule:
    `By ${LIFECYCLE}, what \`ignore_changes\` names counts when an object is created, and not when it is updated. ` +
    "Elements of maps and lists can be named by index, and under `all` no update is ever proposed.",
  applies: (step) => existingWithIgnores(step).length > 0,
  check: (step, { trace }) =>
    existingWithIgnores(step).flatMap((change) => {
      const ignoring = ignoringOf(trace, step, change);
      if (change.action === "update") return inUpdate(ignoring, change);
      return change.action === "replace" ? inReplacement(ignoring, change) : [];
    }),
};

function existingWithIgnores({ plan, replan, ignores }: StepTrace): Change[] {
  return [...(plan?.changes ?? []), ...(replan ?? [])].filter(
    ({ resource, before, after }) => lookup(ignores, resource) && before.kind !== "null" && after.kind !== "null",
  );
}

function inUpdate(ignoring: Ignoring, { before, after }: Change): Breach[] {
  if (!equivalent(before, after)) {
    return ignoredDiffs(ignoring, before, after).map((path) => breachAt(ignoring, path, SYMPTOM, before, after));
  }
  const remarked = sensitivityChanges(ignoring.type, before, after);
  const isCause = remarked.every((path) => keepsSensitivity(ignoring.type, ignoring.paths, path));
  const symptom = "an ignored value's sensitivity causes an update";
  return isCause ? remarked.map((path) => breachAt(ignoring, path, symptom, before, after)) : [];
}

/** A new object takes the configured values, so only the stated cause of a replacement tells. */
function inReplacement(ignoring: Ignoring, { before, after, replacePaths }: Change): Breach[] {
  const causes = replacePaths.filter((cause) => ignoring.paths.some((ignored) => isWithin(cause, ignored)));
  return ignoredDiffs(ignoring, before, after)
    .filter((path) => causes.some((cause) => overlap(cause, path)))
    .map((path) => breachAt(ignoring, path, SYMPTOM, before, after));
}
