import type { Change, StepTrace, Trace } from "../../model/trace/trace.js";
import { mismatches } from "../../model/values/compare.js";
import { isWithin, type Path } from "../../model/values/path.js";
import { uniqueBy } from "../../support/records.js";
import { changeShowing } from "../detection/detection.js";
import { breachAt, type Property } from "../property.js";
import { ignoringOf } from "../shared/ignored.js";
import { CONTRACT } from "../shared/sources.js";
import { changing } from "../shared/words.js";

/** Drift at an ignored path is not shown to the user as a change. */
export const ignoredDrift: Property = {
  name: "ignored-drift",
  severity: "cosmetic",
  sides: changing("its drift is not shown, since it is ignored", "the drift that is shown"),
  detect(violation, { plan }) {
    const drift = changeShowing(violation, plan?.drift);
    return (
      drift && {
        kind: "printed",
        phase: "plan",
        texts: [`# ${drift.printedAddress} has changed`, ` ${violation.path?.[0]} `],
      }
    );
  },
  kinds: {
    shown: { symptom: "ignored drift is shown as a change" },
  },
  rule:
    `Drift at a path that \`ignore_changes\` names causes no change, so it need not be shown. ${CONTRACT} ` +
    "does allow the engine to report drift, so this is a wish rather than a defect.",
  isNotice: true,
  applies: (step, { trace }) => (step.plan?.drift ?? []).some((drift) => ignoredIn(drift, step, trace).length > 0),
  check: (step, { trace }) =>
    (step.plan?.drift ?? []).flatMap((drift) =>
      ignoredIn(drift, step, trace)
        .filter(([name]) => shownAsChanged(drift, step.printed).includes(String(name)))
        .map((path) => breachAt(ignoringOf(trace, step, drift), path, "shown", drift.before, drift.after)),
    ),
};

/** One drifted place for each top-level field in which everything that drifted is ignored. */
function ignoredIn(drift: Change, step: StepTrace, trace: Trace): Path[] {
  if (drift.action !== "update") return [];
  const { type, paths } = ignoringOf(trace, step, drift);
  const drifted = mismatches(drift.before, drift.after, { type });
  const heeded = drifted.filter((path) => !paths.some((ignored) => isWithin(path, ignored)));
  const wholly = drifted.filter(([name]) => !heeded.some(([other]) => other === name));
  return uniqueBy(wholly, ([name]) => String(name));
}

/** The JSON plan lists drift that people are not shown, so this reads the plan as printed. */
function shownAsChanged({ printedAddress }: Change, printed: string): string[] {
  const [, after = ""] = printed.split(`# ${printedAddress} has changed\n`);
  const [diff = ""] = after.split(/^ {4}\}$/m);
  return [...diff.matchAll(/^ {6}[~+-] ([\w-]+)/gm)].map(([, name = ""]) => name);
}
