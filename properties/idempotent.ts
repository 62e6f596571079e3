import { isBlankString } from "../model/findings/violation.js";
import { unlessEmpty } from "../model/scenario/removal.js";
import { isAmong } from "../model/trace/declared.js";
import { type Change, type Failure, type Instance, isManaged, type StepTrace } from "../model/trace/trace.js";
import { mismatches } from "../model/values/compare.js";
import type { Path } from "../model/values/path.js";
import { fieldsAlong, isComputed, type Type } from "../model/values/type.js";
import { childrenOf, isWhollyKnown, type Value, valueAt } from "../model/values/value.js";
import { sensitivityChanges } from "../oracle/sensitivity.js";
import { lookup } from "../support/records.js";
import { changeShowing, jsonSign } from "./detection/detection.js";
import { isEmptyForNull, isReal } from "./empty-for-null.js";
import { type Breach, breachAt, breachBy, type Case, type Exemption, type Property } from "./property.js";
import { lateMark, spoiledExample } from "./shared/edited.js";
import { changing, isPlanned } from "./shared/words.js";

/** A resource or one of its top-level attributes, and what the second plan does to it. */
interface Place {
  readonly resource: string;
  readonly attribute?: string;
  readonly change?: Change;
}

const EXEMPTIONS: readonly Exemption<Place>[] = [
  {
    name: "volatile-function",
    rule: "The pages of `timestamp`, `plantimestamp`, `uuid` and `bcrypt` say that each gives a new value in every run.",
    covers: ({ resource, attribute }, { declared }) => isAmong(declared?.volatile, resource, attribute),
  },
  {
    name: "unsettled-by-hint",
    rule: "The hints list it as `unsettled`: it changes in every plan by design.",
    covers: ({ resource, attribute }, { declared }) => isAmong(declared?.unsettled, resource, attribute),
  },
  {
    name: "ignored-into-invalid",
    rule: "A provider validates a configuration before ignored values are kept, so it may then get one that it would refuse.",
    covers: ({ resource }, { declared }) => isAmong(declared?.unvalidated, resource),
  },
  {
    name: "follows-another-change",
    rule: "A reference gives the planned value of what it names, and `replace_triggered_by` follows its planned action.",
    covers({ attribute, change }, step) {
      const causes = change ? changesAbove(change, step) : [];
      if (!change || causes.length === 0) return false;
      if (attribute === undefined) return change.action !== "update" && change.replacePaths.length === 0;
      // A change in nothing but unknown values can only make others unknown.
      return isUnknownAt(change.after, attribute) || causes.some(changesKnownValue);
    },
  },
];

/** After a successful apply, planning the same configuration again changes no managed resource. */
export const idempotent: Property = {
  name: "idempotent",
  severity: "misleads",
  blame: "module",
  sides: changing("no change is planned once the configuration is applied", "the plan after the apply"),
  detect(violation, { replan }) {
    const change = changeShowing(violation, replan);
    return change && jsonSign("replan", change, violation, 'local.action != "no-op"');
  },
  kinds: {
    fails: { symptom: "the second plan fails: {}", severity: "blocks" },
    "not-empty": {
      symptom: "the second plan is not empty",
      severity: ({ facts, observed }) =>
        facts?.action === "replace" ? "destroys" : isBlankString(observed) ? "cosmetic" : "misleads",
    },
    "repeat-not-empty": { symptom: "a plan with other options is not empty, though the second plan was" },
    "no-value-changes": { symptom: "the second plan changes no value, yet is not empty" },
  },
  rule:
    "By the documentation of the `plan` command, a plan proposes the actions that make the remote objects match the " +
    "configuration, and none once they do. So the plan after a successful apply is empty.",
  exemptions: [...EXEMPTIONS, lateMark, spoiledExample],
  applies: (step, whole) =>
    errorsOf(step, whole).length > 0 || isSettled(step, whole) || (step.replan !== undefined && !isWaived(step, whole)),
  check(step, whole) {
    const breaches = (step.replan ?? []).filter(isManaged).flatMap((change) => {
      const breach = breachIn(change, whole);
      return breach ? [{ change, breach }] : [];
    });
    const hasCause = (change: Change): boolean =>
      changesAbove(change, step).some((cause) => breaches.some((other) => other.change === cause));
    return [
      ...(isSettled(step, whole) ? leftToDo(step, whole) : []),
      ...errorsOf(step, whole).map((error) => breachBy(error, "an empty second plan", "fails")),
      ...breaches.filter(({ change }) => !hasCause(change)).map(({ breach }) => breach),
    ];
  },
};

/** Whether a step only repeats one whose second plan was empty.  */
function isSettled({ index, declared, plan }: StepTrace, whole: Case): boolean {
  const earlier = whole.trace.steps[index - 1];
  if (!plan || !earlier || !declared?.isUnchanged || declared.volatile?.length) return false;
  return earlier.replan ? earlier.replan.length === 0 && earlier.mode === "normal" : isSettled(earlier, whole);
}

function leftToDo({ plan }: StepTrace, { trace }: Case): Breach[] {
  const drift = (plan?.drift ?? []).filter((change) => !isReal(change, trace));
  const outputs = Object.entries(plan?.outputChanges ?? {}).map(([name, one]) => ({
    ...one,
    resource: `output.${name}`,
  }));
  return [...[...(plan?.changes ?? []), ...drift].filter(isManaged), ...outputs]
    .filter(({ action }) => action !== "no-op")
    .slice(0, 1)
    .map(({ resource, action }) => ({
      code: "repeat-not-empty",
      resource,
      expected: isPlanned(),
      observed: isPlanned(action),
    }));
}

function errorsOf({ failures }: StepTrace, { isExempt }: Case): Failure[] {
  return failures
    .filter(({ phase, kind }) => phase === "replan" && (kind === "refusal" || kind === "contradiction"))
    .filter((error) => !isExempt(error, lateMark, spoiledExample))
    .filter(({ resource, attribute }) => !resource || !isExempt({ resource, attribute }, ...EXEMPTIONS));
}

/** Whether the second plan may do as it likes with each object, but for blank ones such as those that make values unknown. */
function isWaived({ apply, replan = [] }: StepTrace, whole: Case): boolean {
  const objects = [...(apply?.after.objects ?? []), ...replan.map((one) => ({ ...one, value: one.after }))].filter(
    isManaged,
  );
  const changeOf = ({ address, deposed }: Instance): Change | undefined =>
    replan.find((change) => change.address === address && change.deposed === deposed);
  const judged = objects.filter((object) => {
    const change = changeOf(object);
    if (change && change.action !== "update") return breachIn(change, whole) !== undefined;
    return !whole.isExempt({ resource: object.resource }, ...EXEMPTIONS);
  });
  const isBlank = (value: Value): boolean =>
    childrenOf(value).every(([name, { kind }]) => name === "id" || kind === "null");
  return judged.length < objects.length && judged.every((object) => !changeOf(object) && isBlank(object.value));
}

/** The first thing about a change that no exemption explains. */
function breachIn(change: Change, whole: Case): Breach | undefined {
  const { resource, action, before, after, replacePaths } = change;
  if (whole.isExempt({ resource, change }, ...EXEMPTIONS)) return undefined;
  const type = lookup(whole.trace.schemas, change.type)?.type ?? "dynamic";
  const isExempt = ([name]: Path): boolean =>
    name !== undefined && whole.isExempt({ resource, attribute: String(name), change }, ...EXEMPTIONS);
  const differing = mismatches(before, after, { type });
  const isExplained = [...differing, ...replacePaths].some(isExempt);
  // A new object may differ in anything, so only what forces its replacement must be explained.
  const causes = replacePaths.length > 0 ? replacePaths : differing;
  const suspects = isExplained
    ? causes.filter((path) => !isExempt(path) && !isProvidersAnswer(change, type, path, whole))
    : differing;
  if (isExplained && suspects.length === 0) return undefined;

  const telling = suspects.find((path) => valueAt(after, path)?.kind !== "unknown") ?? suspects[0];
  const path = telling ?? sensitivityChanges(type, before, after)[0];
  const code = telling ? "not-empty" : "no-value-changes";
  // A real provider's new object differs in much that is not why it is replaced.
  const forcing = isReal(change, whole.trace) ? replacePaths.map(([name]) => String(name)) : [];
  const followsFrom = forcing.includes(String(path?.[0])) ? undefined : unlessEmpty(forcing);
  const facts = { address: change.printedAddress, action, ...(followsFrom && { followsFrom }) };
  if (!path?.length) return { code, resource, expected: isPlanned(), observed: isPlanned(action), facts };
  return !telling && isExempt(path) ? undefined : { ...breachAt({ resource }, path, code, before, after), facts };
}

/** Whether a provider may plan this difference because something else in the object changes. */
function isProvidersAnswer(change: Change, type: Type, path: Path, { trace }: Case): boolean {
  if (fieldsAlong(type, path).some(isComputed)) return true;
  const [was, is] = [valueAt(change.before, path), valueAt(change.after, path)];
  return isReal(change, trace) && was !== undefined && is !== undefined && isEmptyForNull(was, is);
}

/** What the second plan does to the other resources that this one depends on. */
function changesAbove({ resource }: Change, { apply, replan = [] }: StepTrace): Change[] {
  const objects = (apply?.after.objects ?? []).filter((object) => object.resource === resource);
  const dependencies = objects.flatMap((object) => object.dependencies).filter((other) => other !== resource);
  return replan.filter((other) => isManaged(other) && dependencies.includes(other.resource));
}

function changesKnownValue({ before, after }: Change): boolean {
  return mismatches(before, after).some(([name]) => name === undefined || !isUnknownAt(after, String(name)));
}

function isUnknownAt(object: Value, attribute: string): boolean {
  const value = valueAt(object, [attribute]);
  return value !== undefined && !isWhollyKnown(value);
}
