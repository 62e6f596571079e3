import { ABSENT } from "../../model/findings/violation.js";
import { type SequelStep, stageAfter, storedAfter } from "../../model/trace/sequel.js";
import type { StepTrace, Trace } from "../../model/trace/trace.js";
import { mismatches } from "../../model/values/compare.js";
import { valueAt } from "../../model/values/value.js";
import { uniqueBy } from "../../support/records.js";
import { type Breach, breachAt } from "../property.js";
import { changeIn } from "../provider/imported.js";
import { isPlanned } from "../shared/words.js";

/** The newer build's plan of what `step` made, unless that build refuses the configuration for a new object too. */
export function upgradeAfter(step: StepTrace, trace: Trace): SequelStep | undefined {
  const control = stageAfter(step, trace, "upgrade-control");
  return control && !control.plan ? undefined : stageAfter(step, trace, "upgrade");
}

/** A provider's new build plans nothing at all for an object that the old one had settled. */
export function providerUpgradeBreaches(step: StepTrace, upgrade: SequelStep): Breach[] {
  const { resource } = upgrade.purpose;
  const change = changeIn(upgrade);
  const whole = { resource, expected: isPlanned(), suspect: "the state upgrader, or Read" };
  if (!change) {
    const errors = upgrade.failures.filter(({ kind }) => kind === "refusal" || kind === "contradiction").slice(0, 1);
    return errors.map(({ detail }) => ({ ...whole, code: "fails", observed: detail }));
  }
  const { action, before, after, replacePaths } = change;
  if (action === "no-op") return [];
  if (action === "create") return [{ ...whole, code: "loses", observed: "it is created again" }];
  const code = action === "update" ? "changes" : "replaces";
  const known = mismatches(before, after).filter((path) => valueAt(after, path)?.kind !== "unknown");
  const paths = uniqueBy(replacePaths.length > 0 ? replacePaths : known, ([name]) => String(name));
  if (paths.length === 0) return [{ ...whole, code, observed: isPlanned(action) }];
  return paths.map((path) => {
    const stored = valueAt(storedAfter(step, resource), path);
    const isKept = stored !== undefined && mismatches(stored, valueAt(before, path) ?? before).length === 0;
    return {
      ...breachAt({ resource }, path, code, before, after),
      history: [
        ["state of the old build", stored ?? ABSENT],
        ["after upgrade and refresh", valueAt(before, path) ?? ABSENT],
        ["plan of the new build", valueAt(after, path) ?? ABSENT],
      ],
      suspect: isKept ? "a default or a plan modifier that has changed" : whole.suspect,
    };
  });
}
