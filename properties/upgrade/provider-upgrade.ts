import { type SequelStep, stageAfter, storedAfter } from "../../model/trace/sequel.js";
import type { StepTrace, Trace } from "../../model/trace/trace.js";
import { mismatches } from "../../model/values/compare.js";
import { valueAt } from "../../model/values/value.js";
import { uniqueBy } from "../../support/records.js";
import { type Breach, breachAt } from "../property.js";
import { changeIn } from "../provider/imported.js";

/** The newer build's plan of what `step` made, unless that build refuses the configuration for a new object too. */
export function upgradeAfter(step: StepTrace, trace: Trace): SequelStep | undefined {
  const control = stageAfter(step, trace, "upgrade-control");
  return control && !control.plan ? undefined : stageAfter(step, trace, "upgrade");
}

/** A provider's new build plans nothing at all for an object that the old one had settled. */
export function providerUpgradeBreaches(step: StepTrace, upgrade: SequelStep): Breach[] {
  const { resource } = upgrade.purpose;
  const change = changeIn(upgrade);
  const whole = { resource, expected: "no change", suspect: "the state upgrader, or Read" };
  if (!change) {
    const errors = upgrade.failures.filter(({ kind }) => kind === "refusal" || kind === "contradiction").slice(0, 1);
    return errors.map(({ detail }) => ({ ...whole, symptom: "the plan fails after the upgrade", observed: detail }));
  }
  const { action, before, after, replacePaths } = change;
  if (action === "no-op") return [];
  if (action === "create")
    return [{ ...whole, symptom: "the upgrade loses an object", observed: "it is created again" }];
  const symptom = `the upgrade ${action === "update" ? "changes" : "replaces"} an object`;
  const known = mismatches(before, after).filter((path) => valueAt(after, path)?.kind !== "unknown");
  const paths = uniqueBy(replacePaths.length > 0 ? replacePaths : known, ([name]) => String(name));
  if (paths.length === 0) return [{ ...whole, symptom, observed: action }];
  return paths.map((path) => {
    const stored = valueAt(storedAfter(step, resource), path);
    const isKept = stored !== undefined && mismatches(stored, valueAt(before, path) ?? before).length === 0;
    return {
      ...breachAt({ resource }, path, symptom, before, after),
      history: [
        ["state of the old build", stored ?? "absent"],
        ["after upgrade and refresh", valueAt(before, path) ?? "absent"],
        ["plan of the new build", valueAt(after, path) ?? "absent"],
      ],
      suspect: isKept ? "a default or a plan modifier that has changed" : whole.suspect,
    };
  });
}
