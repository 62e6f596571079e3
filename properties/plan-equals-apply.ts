import {
  type Action,
  type Apply,
  type Change,
  type Failure,
  isManaged,
  type Plan,
  type Snapshot,
  type StepTrace,
  type Trace,
} from "../model/trace/trace.js";
import { equivalent, mismatches } from "../model/values/compare.js";
import type { Path } from "../model/values/path.js";
import { isWhollyKnown, nullOf, textOf, type Value } from "../model/values/value.js";
import { lookup, uniqueBy } from "../support/records.js";
import { isEmptyForNull, isReal } from "./empty-for-null.js";
import { type Breach, breachAt, breachBy, type Property } from "./property.js";
import { CONTRACT } from "./sources.js";

/** Apply does what the plan said, no more and no less, and the engine never contradicts itself on the way. */
export const planEqualsApply: Property = {
  name: "plan-equals-apply",
  rule:
    `A valid configuration can be planned, and applying does what the plan says. By ${CONTRACT}, ` +
    "what is known in the first plan is identical in the final plan and in the new state.",
  applies: ({ plan, failures }) => plan !== undefined || failures.some(({ kind }) => kind === "contradiction"),
  check: (step, { scenario, trace }) => {
    // A hand-written expression may rightly fail once its unknowns are known. A generated one can't.
    const errors = step.failures.filter(({ kind, phase }) =>
      kind === "contradiction" ? phase !== "replan" : kind === "refusal" && phase === "apply" && scenario,
    );
    if (errors.length > 0)
      return (scenario ? errors : onePerResource(errors)).map((error) =>
        breachBy(error, `the ${error.phase} succeeds`),
      );
    const { plan, apply } = step;
    if (!plan || !apply) return [];
    const isComplete = !step.failures.some(({ phase }) => phase === "apply");
    return [
      ...wrongOperations(plan, apply, isComplete),
      ...(isComplete ? [...wrongObjects(step, plan, apply, trace), ...wrongOutputs(plan, apply, trace)] : []),
      ...lostObjects(step, apply),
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
};

function wrongOperations(plan: Plan, { operations }: Apply, isComplete: boolean): Breach[] {
  const addresses = uniqueBy([...plan.changes, ...operations].map(({ printedAddress }) => printedAddress));
  return addresses.flatMap((address) => {
    const changes = plan.changes.filter(({ printedAddress }) => printedAddress === address);
    if (!changes.every(isManaged)) return [];
    const planned = changes.flatMap(({ action }) => OPERATIONS[action] ?? []);
    // Progress lines go missing when two objects at one address change at once. The new state tells of those.
    const owed =
      isComplete && changes.length === 1
        ? changes.filter(mustBeDone).flatMap(({ action }) => OPERATIONS[action] ?? [])
        : [];
    const done = operations.filter(({ printedAddress }) => printedAddress === address).map(({ action }) => action);
    if (includesAll(planned, done) && includesAll(done, owed)) return [];
    const list = (actions: readonly string[]): string => `${address}: ${actions.toSorted().join(", ") || "nothing"}`;
    const symptom = includesAll(planned, done)
      ? "a planned action is not done"
      : "an action is done that was not planned";
    return [{ symptom, resource: changes[0]?.resource, expected: list(planned), observed: list(done) }];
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

function wrongObjects({ mode }: StepTrace, plan: Plan, { after: { objects } }: Apply, trace: Trace): Breach[] {
  const promises = (mode === "refresh-only" ? plan.drift : plan.changes).filter(({ action }) => action !== "forget");
  return promises.flatMap((promise) => {
    const { address, deposed, resource, after } = promise;
    const stored = objects.find((object) => object.address === address && object.deposed === deposed);
    const actual = stored?.value ?? nullOf("dynamic");
    return brokenPromises(after, actual, isReal(promise, trace)).map((path) =>
      breachAt({ resource }, path, "the new state is not what was planned", after, actual),
    );
  });
}

function wrongOutputs(plan: Plan, { after }: Apply, trace: Trace): Breach[] {
  const hasReal = plan.changes.some((change) => isReal(change, trace));
  return Object.entries(plan.outputs).flatMap(([name, expected]) => {
    const observed = lookup(after.outputs, name) ?? nullOf("dynamic");
    if (brokenPromises(expected, observed, hasReal).length === 0) return [];
    return [{ symptom: "an output is not what was planned", resource: `output.${name}`, expected, observed }];
  });
}

/** What the engine let a real provider get away with for null is left to `empty-for-null`. */
function brokenPromises(planned: Value, applied: Value, isOfReal: boolean): Path[] {
  return mismatches(planned, applied, {
    setsMayShrink: true,
    judge: ({ expected, actual }) =>
      expected.kind === "unknown" || (isOfReal && isEmptyForNull(expected, actual)) || undefined,
  });
}

/** Even an apply that fails keeps track of every remote object. After a destroy, that leaves none. */
function lostObjects({ before }: StepTrace, { after }: Apply): Breach[] {
  const untracked = ({ remote, objects }: Snapshot): string[] =>
    [...remote.keys()].filter((id) => !objects.some(({ value }) => textOf(value, "id") === id));
  const lost = untracked(after).filter((id) => !untracked(before).includes(id));
  return lost.map((id) => ({
    symptom: "a remote object is left out of the state",
    expected: "every remote object is in the state",
    observed: `${id} is not`,
  }));
}
