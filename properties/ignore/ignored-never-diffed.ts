import { quote } from "../../hcl/syntax.js";
import type { Change, StepTrace } from "../../model/trace/trace.js";
import { equivalent } from "../../model/values/compare.js";
import { isWithin, overlap, type Path } from "../../model/values/path.js";
import { keepsSensitivity, sensitivityChanges } from "../../oracle/sensitivity.js";
import { lookup } from "../../support/records.js";
import { changeShowing, jsonSign } from "../detection/detection.js";
import { type Breach, breachAt, type Case, type Exemption, type Property } from "../property.js";
import { clause, comesOrGoes, hclHas, not } from "../shared/clauses.js";
import { type Ignoring, ignoredDiffs, ignoringOf } from "../shared/ignored.js";
import { LIFECYCLE } from "../shared/sources.js";
import { changing } from "../shared/words.js";

const markInComputedValue: Exemption<{ readonly ignoring: Ignoring; readonly path: Path }> = {
  name: "mark-in-computed-value",
  rule:
    "Ignoring replaces a configured value. A computed attribute may be unset, which a plan doesn't show, " +
    "and a path into it then keeps no sensitivity.",
  covers: ({ ignoring: { type, paths }, path }) => !keepsSensitivity(type, paths, path),
};

const ignoresAll = hclHas(/ignore_changes *= *all/);

/** For an existing object, an ignored path neither changes in an update, nor causes one, nor causes a replacement. */
export const ignoredNeverDiffed: Property = {
  name: "ignored-never-diffed",
  severity: ({ facts }) => (facts?.action === "replace" ? "destroys" : "misleads"),
  sides: changing("no change is planned to it, since it is ignored", "the plan"),
  detect(violation, { plan, replan }) {
    const first = changeShowing(violation, plan?.changes);
    const change = first ?? changeShowing(violation, replan);
    if (!change) return undefined;
    const cause = change.action === "replace" ? " && can(local.change.replace_paths[0])" : "";
    const differs =
      violation.code === "mark-updates"
        ? "local.change.before == local.change.after"
        : "(local.before != local.after || local.unknown)";
    return jsonSign(
      first ? "plan" : "replan",
      change,
      violation,
      `local.action == ${quote(change.action)}${cause} && ${differs}`,
    );
  },
  kinds: {
    diffed: { symptom: "an ignored value is diffed" },
    "mark-updates": { symptom: "an ignored value's sensitivity causes an update" },
  },
  rule: [
    clause(
      `By ${LIFECYCLE}, what \`ignore_changes\` names counts when an object is created, and not when it is updated.`,
    ),
    clause("Under `all`, no update is ever proposed.", ignoresAll),
    clause(
      'Elements of maps and lists can be named by index, as `m["k"]` and `l[0]`.',
      hclHas(/ignore_changes *= *\[[^=}]*\w[.[]/),
    ),
    clause(
      'The page says nothing of other spellings, such as `m.k` and `l["0"]`. planfuzz expects any path that the engine accepts to be ignored.',
      hclHas(/ignore_changes *= *\[[^=}]*[\w\]](\.\w|\["\d+"\])/),
    ),
    clause(
      "The page does not speak of a key that comes or goes. planfuzz expects an ignored key to stay present or absent.",
      comesOrGoes,
      not(ignoresAll),
    ),
  ],
  exemptions: [markInComputedValue],
  applies: (step) => existingWithIgnores(step).length > 0,
  check: (step, whole) =>
    existingWithIgnores(step).flatMap((change) => {
      const ignoring = ignoringOf(whole.trace, step, change);
      if (change.action === "update") return inUpdate(ignoring, change, whole);
      return change.action === "replace" ? inReplacement(ignoring, change) : [];
    }),
};

function existingWithIgnores({ plan, replan, ignores }: StepTrace): Change[] {
  return [...(plan?.changes ?? []), ...(replan ?? [])].filter(
    ({ resource, before, after }) => lookup(ignores, resource) && before.kind !== "null" && after.kind !== "null",
  );
}

function inUpdate(ignoring: Ignoring, { before, after }: Change, { isExempt }: Case): Breach[] {
  if (!equivalent(before, after)) {
    return ignoredDiffs(ignoring, before, after).map((path) => breachAt(ignoring, path, "diffed", before, after));
  }
  const remarked = sensitivityChanges(ignoring.type, before, after);
  const isCause =
    remarked.every((path) => ignoring.paths.some((ignored) => isWithin(path, ignored))) &&
    !remarked.some((path) => isExempt({ ignoring, path }, markInComputedValue));
  const code = "mark-updates";
  return isCause ? remarked.map((path) => breachAt(ignoring, path, code, before, after)) : [];
}

/** A new object takes the configured values, so only the stated cause of a replacement tells. */
function inReplacement(ignoring: Ignoring, { before, after, replacePaths }: Change): Breach[] {
  const causes = replacePaths.filter((cause) => ignoring.paths.some((ignored) => isWithin(cause, ignored)));
  return ignoredDiffs(ignoring, before, after)
    .filter((path) => causes.some((cause) => overlap(cause, path)))
    .map((path) => ({ ...breachAt(ignoring, path, "diffed", before, after), facts: { action: "replace" } }));
}
