import { ABSENT } from "../../model/findings/violation.js";
import { type SequelStep, stageAfter, storedAfter } from "../../model/trace/sequel.js";
import { currentAt, type StepTrace, type Trace } from "../../model/trace/trace.js";
import { type Value, valueAt } from "../../model/values/value.js";
import { type Breach, breachAt, type Case, type Exemption, type Property } from "../property.js";
import { goneBreaches, isGoneJudged, maybeOnlyInState, refreshesAfter, settingOfParent } from "./gone.js";
import {
  agreeIn,
  changeIn,
  differences,
  fetchedAfter,
  importedAfter,
  isBlank,
  type Place,
  typeIn,
  unreadable,
} from "./imported.js";

const notShownRemote: Exemption<Place> = {
  name: "not-shown-remote",
  rule:
    "An attribute may be only in the state, and then nothing can change it elsewhere. It counts as remote if an import " +
    "fetches its new value, or, for a type that can't be imported, if the refresh sees any other change.",
  covers: ({ path }, step, { trace }) =>
    importedAfter(step, trace) ? !fetchedAfter(step, trace).includes(String(path[0])) : !refreshesAfter(step, trace),
};

/** After an object is changed or deleted behind the state's back, a plan sees it and an apply mends it. */
export const driftIsRepaired: Property = {
  name: "drift-is-repaired",
  severity: "misleads",
  sequels: ["drift", "destroy"],
  kinds: {
    unseen: { symptom: "a refresh misses a change that was made elsewhere" },
    "not-undone": { symptom: "an apply does not undo a change that was made elsewhere" },
    "gone-kept": { symptom: "a refresh keeps an object that was destroyed elsewhere" },
    "gone-fails": { symptom: "the plan fails once the object is gone", severity: "blocks" },
  },
  rule:
    "By the documentation of the `plan` command, a plan first reads each remote object, and then proposes what makes it " +
    "match the configuration. Both SDKs ask Read to refresh every attribute, and to remove an object that is gone " +
    "from the state, with no error.",
  exemptions: [unreadable, notShownRemote, maybeOnlyInState, settingOfParent],
  applies: (step, whole) => driftOf(step, whole) !== undefined || isGoneJudged(step, whole),
  check(step, whole) {
    const drift = driftOf(step, whole);
    const form = importedAfter(step, whole.trace) && stageAfter(step, whole.trace, "import")?.purpose.importId?.form;
    const changed = drift ? [...unseen(drift), ...unrepaired(drift, step, whole.trace)] : [];
    return [
      ...changed.map((breach) => ({ ...breach, facts: { importForm: form } })),
      ...goneBreaches(step, whole, "Read"),
    ];
  },
};

/** A configured object that was changed through another copy of its state. */
interface Drift {
  readonly sequel: SequelStep;
  readonly stale: Value;
  readonly remote: Value;
  /** The attributes that were changed, and can be judged. */
  readonly names: readonly string[];
  isUnchanged(name: string, a: Value, b: Value): boolean;
}

function driftOf(step: StepTrace, { trace, isExempt }: Case): Drift | undefined {
  const sequel = stageAfter(step, trace, "drift");
  const [stale, remote] = [trace.steps.at(-2), step].map((one) => storedAfter(one, sequel?.purpose.resource ?? ""));
  if (!sequel || !stale || !remote) return undefined;
  const type = typeIn(sequel, trace);
  const changed = differences(type, stale, remote);
  // A provider need not watch what the configuration leaves out.
  const names = sequel.purpose.configuredBefore
    .filter((name) => !isBlank(valueAt(stale, [name])) && changed.some(([first]) => first === name))
    .filter((name) => !isExempt({ sequel, type, path: [name] }, unreadable, notShownRemote));
  const isUnchanged = (name: string, a: Value, b: Value): boolean => agreeIn(type, name, a, b);
  return names.length > 0 ? { sequel, stale, remote, names, isUnchanged } : undefined;
}

function unseen({ sequel, stale, remote, names, isUnchanged }: Drift): Breach[] {
  const { resource } = sequel.purpose;
  const change = changeIn(sequel);
  if (!change || change.action === "create") return [];
  return names
    .filter((name) => isUnchanged(name, stale, change.before))
    .map((name) => ({
      ...breachAt({ resource }, [name], "unseen", remote, change.before),
      history: [
        ["configuration and state", valueAt(stale, [name]) ?? ABSENT],
        ["changed elsewhere to", valueAt(remote, [name]) ?? ABSENT],
        ["after refresh", valueAt(change.before, [name]) ?? ABSENT],
      ],
      suspect: "Read, which keeps the value from the state",
    }));
}

/** Only what the update could change one way is expected to change back. */
function unrepaired({ sequel, stale, remote, names, isUnchanged }: Drift, step: StepTrace, trace: Trace): Breach[] {
  const { resource, configured } = sequel.purpose;
  const again = currentAt(stageAfter(step, trace, "repair")?.replan ?? [], resource);
  if (!again) return [];
  return names
    .filter((name) => configured.includes(name) && isUnchanged(name, remote, again.before))
    .map((name) => ({
      ...breachAt({ resource }, [name], "not-undone", stale, again.before),
      history: [
        ["configuration", valueAt(again.after, [name]) ?? ABSENT],
        ["changed elsewhere to", valueAt(remote, [name]) ?? ABSENT],
        ["after apply and refresh", valueAt(again.before, [name]) ?? ABSENT],
      ],
      suspect: "Update",
    }));
}
