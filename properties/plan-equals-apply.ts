import {
  type Action,
  type Apply,
  type Change,
  type Failure,
  forgets,
  isManaged,
  type Plan,
  type Snapshot,
  type StepTrace,
} from "../model/trace/trace.js";
import { equivalent, mismatches, type Pair } from "../model/values/compare.js";
import type { Path } from "../model/values/path.js";
import { isWhollyKnown, nullOf, textOf, type Value } from "../model/values/value.js";
import { names } from "../oracle/targeting.js";
import { lookup, uniqueBy } from "../support/records.js";
import { appliedValue, isEmptyForNull, isReal, swapsIn } from "./empty-for-null.js";
import { type Breach, breachAt, breachBy, type Case, type Exemption, type Property } from "./property.js";
import { normalised, SILENTLY_CHANGED } from "./provider/normalised.js";
import { ignoredComputedOnly } from "./provider/redundant-ignore.js";
import { isEngineError } from "./shared/apply-errors.js";
import { clause, symptomHas } from "./shared/clauses.js";
import { isMeantToFail } from "./shared/expressions.js";
import { graphChanges } from "./shared/graph-changes.js";
import { CONTRACT } from "./shared/sources.js";
import { circumstancesOfDifference } from "./shared/unification.js";

const legacyEmptyForNull: Exemption<Pair> = {
  name: "legacy-empty-for-null",
  rule:
    "The legacy SDK can't tell null from an empty value, and the engine lets a provider off that says it uses that SDK. " +
    "No schema shows which do, so for a real provider this is left to the notice `empty-for-null`.",
  covers: ({ expected, actual }) => isEmptyForNull(expected, actual),
};

const forgottenObject: Exemption<string> = {
  name: "forgotten-object",
  rule: "`destroy = false` takes an object out of the state, and leaves it in the remote system.",
  covers: (id, { plan }) =>
    (plan?.changes ?? []).some((change) => forgets(change) && textOf(change.before, "id") === id),
};

const sharedAddress: Exemption<readonly Change[]> = {
  name: "shared-address",
  rule: "Progress lines go missing when two objects at one address change at once. The new state still tells of both.",
  covers: (changes) => changes.filter(({ action }) => OPERATIONS[action]).length > 1,
};

/** Apply does what the plan said, no more and no less, and the engine never contradicts itself on the way. */
export const planEqualsApply: Property = {
  name: "plan-equals-apply",
  rule: [
    clause("A valid configuration can be planned, and applying does what the plan says."),
    clause(
      `By ${CONTRACT}, what is known in the first plan is identical in the final plan and in the new state.`,
      symptomHas("what was planned", "Provider produced inconsistent"),
    ),
    clause(
      `By ${CONTRACT}, the planned value of a configured attribute is the configured one or the prior one.`,
      symptomHas("Provider produced invalid plan"),
    ),
  ],
  exemptions: [legacyEmptyForNull, forgottenObject, sharedAddress, ignoredComputedOnly, normalised],
  applies: ({ plan, failures }) => plan !== undefined || failures.some(({ kind }) => kind === "contradiction"),
  check: (step, whole) => {
    const { scenario } = whole;
    const isGenerated = scenario !== undefined || step.declared?.twins !== undefined;
    // A hand-written expression may rightly fail once its unknowns are known. A generated one can't.
    const errors = step.failures
      .filter((error) =>
        error.kind === "contradiction"
          ? error.phase !== "replan"
          : error.kind === "refusal" && error.phase === "apply" && (isGenerated || isEngineError(error, step)),
      )
      .filter((error) => !isMeantToFail(error, step) && !whole.isExempt(error, ignoredComputedOnly));
    if (errors.length > 0)
      return (scenario ? errors : onePerResource(errors)).map((error) => ({
        ...breachBy(error, `the ${error.phase} succeeds`),
        circumstances: scenario && error.summary === "Cycle" ? graphChanges(scenario, step.index) : undefined,
      }));
    const { plan, apply } = step;
    if (!plan || !apply) return [];
    const isComplete = !step.failures.some(({ phase }) => phase === "apply");
    return [
      ...wrongOperations(step, plan, apply, isComplete, whole),
      ...(isComplete ? [...wrongObjects(step, plan, apply, whole), ...wrongOutputs(plan, apply, whole)] : []),
      ...lostObjects(step, apply, whole),
    ];
  },
};

/** The engine has an error for each attribute that a provider got wrong, in no fixed order. */
function onePerResource(errors: readonly Failure[]): Failure[] {
  const sorted = errors.toSorted((a, b) => (a.attribute ?? "").localeCompare(b.attribute ?? ""));
  return uniqueBy(sorted, ({ summary, resource }) => `${summary} ${resource}`);
}

const OPERATIONS: Partial<Record<Action, string[]>> = {
  create: ["create"],
  update: ["update"],
  replace: ["create", "delete"],
  delete: ["delete"],
  "forget-and-create": ["create"],
};

function wrongOperations(
  { declared }: StepTrace,
  plan: Plan,
  { operations }: Apply,
  isComplete: boolean,
  { isExempt }: Case,
): Breach[] {
  const addresses = uniqueBy([...plan.changes, ...operations].map(({ printedAddress }) => printedAddress));
  return addresses.flatMap((address) => {
    const changes = plan.changes.filter(({ printedAddress }) => printedAddress === address);
    if (!changes.every(isManaged)) return [];
    const planned = changes.flatMap(({ action }) => OPERATIONS[action] ?? []);
    const owed = (isComplete ? changes.filter(mustBeDone) : []).flatMap(({ action }) => OPERATIONS[action] ?? []);
    const done = operations.filter(({ printedAddress }) => printedAddress === address).map(({ action }) => action);
    if (includesAll(planned, done) && (includesAll(done, owed) || isExempt(changes, sharedAddress))) return [];
    const list = (actions: readonly string[]): string => `${address}: ${actions.toSorted().join(", ") || "nothing"}`;
    const symptom = includesAll(planned, done)
      ? "a planned action is not done"
      : "an action is done that was not planned";
    const isUntargeted = declared?.targets?.every(
      (target) => !names(target, address) && target !== changes[0]?.resource,
    );
    const circumstances = isUntargeted ? ["it is not itself a target"] : undefined;
    return [{ symptom, resource: changes[0]?.resource, circumstances, expected: list(planned), observed: list(done) }];
  });
}

/** An update needs no call when its unknowns turn out to be the prior values, or when only sensitivity changes. */
function mustBeDone({ action, before, after }: Change): boolean {
  return action !== "update" || (isWhollyKnown(after) && !equivalent(before, after));
}

function includesAll(whole: readonly string[], part: readonly string[]): boolean {
  const count = (items: readonly string[], item: string): number => items.filter((one) => one === item).length;
  return part.every((item) => count(part, item) <= count(whole, item));
}

function wrongObjects({ mode }: StepTrace, plan: Plan, apply: Apply, whole: Case): Breach[] {
  const promises = (mode === "refresh-only" ? plan.drift : plan.changes).filter(({ action }) => action !== "forget");
  return promises.flatMap((promise) => {
    const actual = appliedValue(promise, apply);
    return brokenPromises(promise.after, actual, isReal(promise, whole.trace), whole)
      .filter(([name]) => !whole.isExempt({ ...promise, attribute: String(name) }, ignoredComputedOnly))
      .filter((path) => !whole.isExempt({ promise, path }, normalised))
      .map((path) => breachAt(promise, path, SILENTLY_CHANGED, promise.after, actual));
  });
}

function wrongOutputs(plan: Plan, apply: Apply, whole: Case): Breach[] {
  // An output can only show a swap that an object has.
  const hasSwap = plan.changes.some(
    (change) => isReal(change, whole.trace) && swapsIn(change.after, appliedValue(change, apply)).length > 0,
  );
  return Object.entries(plan.outputs).flatMap(([name, expected]) => {
    const observed = lookup(apply.after.outputs, name) ?? nullOf("dynamic");
    if (brokenPromises(expected, observed, hasSwap, whole).length === 0) return [];
    const circumstances = circumstancesOfDifference(expected, observed);
    return [
      { symptom: "an output is not what was planned", resource: `output.${name}`, circumstances, expected, observed },
    ];
  });
}

function brokenPromises(planned: Value, applied: Value, mayBeLegacy: boolean, { isExempt }: Case): Path[] {
  const differences = (isLetOff: (pair: Pair) => boolean): Path[] =>
    mismatches(planned, applied, {
      setsMayShrink: true,
      judge: (pair) => pair.expected.kind === "unknown" || isLetOff(pair) || undefined,
    });
  const strictly = differences(() => false);
  // Matching up sets tries pairs that don't belong together, and those must not count as exempt.
  return strictly.length > 0 && mayBeLegacy ? differences((pair) => isExempt(pair, legacyEmptyForNull)) : strictly;
}

/** Even an apply that fails keeps track of every remote object. After a destroy, that leaves none. */
function lostObjects({ before }: StepTrace, { after }: Apply, { isExempt }: Case): Breach[] {
  const untracked = ({ remote, objects }: Snapshot): string[] =>
    [...remote.keys()].filter((id) => !objects.some(({ value }) => textOf(value, "id") === id));
  const lost = untracked(after).filter((id) => !untracked(before).includes(id) && !isExempt(id, forgottenObject));
  return lost.map((id) => ({
    symptom: "a remote object is left out of the state",
    expected: "every remote object is in the state",
    observed: `${id} is not`,
  }));
}
