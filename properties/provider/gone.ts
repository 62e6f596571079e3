import { type SequelStep, stageAfter, storedAfter } from "../../model/trace/sequel.js";
import type { Change, StepTrace, Trace } from "../../model/trace/trace.js";
import { fieldsAlong, isComputed } from "../../model/values/type.js";
import { textOf, valueAt } from "../../model/values/value.js";
import type { Breach, Case, Exemption } from "../property.js";
import { changeIn, differences, fetchedAfter, importedAfter, isBlank, typeIn } from "./imported.js";

// A copy of the state is planned after its object was destroyed. It should plan to create the object again.

export const maybeOnlyInState: Exemption<SequelStep> = {
  name: "maybe-only-in-state",
  rule:
    "An object may be only in the state, and then no other copy of the state can destroy it. It counts as remote if an " +
    "import fetches a configured value that is neither computed nor in its id, or, for a type that can't be imported, if a refresh has " +
    "seen a change.",
  covers(gone, step, { trace }) {
    if (!gone.plan || changeIn(gone)?.action === "create") return false;
    return importedAfter(step, trace) ? proofsAfter(step, trace).length === 0 : !refreshesAfter(step, trace);
  },
};

export const settingOfParent: Exemption<SequelStep> = {
  name: "setting-of-parent",
  rule: "An object with its parent's id is a setting of that, which Delete can only reset. It can be read while the parent stays.",
  covers: (gone, step, { trace }) => changeIn(gone)?.action !== "create" && isPartOfWhatStays(step, trace),
};

function isPartOfWhatStays(step: StepTrace, trace: Trace): boolean {
  const destroy = stageAfter(step, trace, "destroy");
  const id = destroy && textOf(storedAfter(step, destroy.purpose.resource), "id");
  return id !== undefined && (destroy?.apply?.after.objects ?? []).some(({ value }) => textOf(value, "id") === id);
}

/** The attributes by which an import has shown that the object exists. A provider may fill in a computed one for any id. */
function proofsAfter(step: StepTrace, trace: Trace): string[] {
  const sequel = stageAfter(step, trace, "import");
  return fetchedAfter(step, trace).filter(
    (name) => sequel && !fieldsAlong(typeIn(sequel, trace), [name]).some(isComputed),
  );
}

/** Whether the refresh of a stale state saw any change, so that the provider does read something. */
export function refreshesAfter(step: StepTrace, trace: Trace): boolean {
  const sequel = stageAfter(step, trace, "drift");
  const [stale, read] = [sequel && storedAfter(trace.steps.at(-2), sequel.purpose.resource), changeIn(sequel)?.before];
  return Boolean(sequel && stale && read && differences(typeIn(sequel, trace), stale, read).length > 0);
}

export function isGoneJudged(step: StepTrace, { trace, isExempt }: Case): boolean {
  const gone = stageAfter(step, trace, "gone");
  return gone !== undefined && !isExempt(gone, maybeOnlyInState, settingOfParent);
}

/** What goes wrong by the fault of one method. An import tells them apart: it finds only an object that is still there. */
export function goneBreaches(step: StepTrace, whole: Case, method: "Read" | "Delete"): Breach[] {
  const { trace } = whole;
  const gone = stageAfter(step, trace, "gone");
  if (!gone || changeIn(gone)?.action === "create" || !isGoneJudged(step, whole)) return [];
  const { resource } = gone.purpose;
  const form = importedAfter(step, trace) && stageAfter(step, trace, "import")?.purpose.importId?.form;
  const found = foundAfterDelete(step, trace, proofsAfter(step, trace))?.before;
  const isLeft = found !== undefined;

  const common = { resource, facts: { importForm: form }, expected: "a plan to create the object again" };
  if (method === "Delete") {
    const id = textOf(found, "id") ?? "the object";
    const observed = `${id} can still be read and imported. Each such case leaves an object that planfuzz can't destroy`;
    const code = "not-deleted";
    return isLeft ? [{ ...common, code, expected: "the object is gone", observed, suspect: "Delete" }] : [];
  }
  if (isLeft) return [];
  const suspect = "Read, which must remove an object that is not found from the state";
  if (gone.plan) {
    const code = "gone-kept";
    const observed = "the object stays in the state";
    return [{ ...common, code, observed, suspect: form ? suspect : `${suspect}, or Delete, if it is still there` }];
  }
  return gone.failures
    .filter(({ kind }) => kind === "refusal" || kind === "contradiction")
    .slice(0, 1)
    .map(({ detail }) => ({ ...common, code: "gone-fails", observed: detail, suspect }));
}

/**
 * The destroyed object, if an import gives any of these attributes of it. What the repair of drift has unset can't be
 * fetched, but a Read that finds nothing fetches nothing at all.
 */
export function foundAfterDelete(step: StepTrace, trace: Trace, names: readonly string[]): Change | undefined {
  const found = changeIn(stageAfter(step, trace, "import-gone"));
  const isFound = names.some((name) => !isBlank(valueAt(found?.before, [name])));
  return isFound && !isPartOfWhatStays(step, trace) ? found : undefined;
}
