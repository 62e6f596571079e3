import { ABSENT, isBlankString, type Symptom, type Violation } from "../model/findings/violation.js";
import { says } from "../model/trace/message.js";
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
import { mismatches, type Pair } from "../model/values/compare.js";
import type { Path } from "../model/values/path.js";
import { isWhollyKnown, nullOf, textOf, type Value, valueAt } from "../model/values/value.js";
import { names } from "../oracle/targeting.js";
import { lookup, uniqueBy } from "../support/records.js";
import type { Detection } from "./detection/detection.js";
import { asJson, changeShowing, jsonSign, outputSign } from "./detection/detection.js";
import { operationsSign } from "./detection/plan-text.js";
import { appliedValue, isEmptyForNull, isReal, swapsIn } from "./empty-for-null.js";
import { type Breach, breachAt, breachBy, type Case, type Exemption, type Property } from "./property.js";
import { normalised } from "./provider/normalised.js";
import { ignoredComputedOnly } from "./provider/redundant-ignore.js";
import { clause, engineSays, hasCode } from "./shared/clauses.js";
import { lateMark } from "./shared/edited.js";
import { isMeantToFail } from "./shared/expressions.js";
import { graphChanges } from "./shared/graph-changes.js";
import { CONTRACT } from "./shared/sources.js";
import { circumstancesOfDifference } from "./shared/unification.js";
import { leading } from "./shared/words.js";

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
  severity: "misleads",
  sides: leading("the apply leaves what was planned, ", "the apply leaves "),
  kinds: {
    "not-done": { symptom: "a planned action is not done", detect: operationsSign },
    "not-planned": { symptom: "an action is done that was not planned", severity: "destroys", detect: operationsSign },
    "state-differs": {
      symptom: "the new state is not what was planned",
      blame: "provider",
      detect: detectOtherState,
      // The next plan may replace the object for it. A server that drops a blank string loses nothing.
      severity: ({ expected, observed, facts }) =>
        facts?.action === "replace"
          ? "destroys"
          : isBlankString(expected) && observed === ABSENT
            ? "cosmetic"
            : "misleads",
    },
    "output-differs": { symptom: "an output is not what was planned", detect: detectOtherOutput },
    "object-lost": { symptom: "a remote object is left out of the state", severity: "destroys" },
    error: { symptom: "{}", severity: "blocks" },
  },
  rule: [
    clause("A valid configuration can be planned, and applying does what the plan says."),
    clause(
      `By ${CONTRACT}, what is known in the first plan is identical in the final plan and in the new state.`,
      (finding) => hasCode("state-differs", "output-differs")(finding) || engineSays("provider-breach")(finding),
    ),
    clause(
      `By ${CONTRACT}, the planned value of a configured attribute is the configured one or the prior one.`,
      engineSays("plan-breach"),
    ),
  ],
  exemptions: [legacyEmptyForNull, forgottenObject, sharedAddress, ignoredComputedOnly, normalised, lateMark],
  applies: ({ plan, failures }) => plan !== undefined || failures.some(({ kind }) => kind === "contradiction"),
  check: (step, whole) => {
    const { scenario } = whole;

    // A hand-written expression may rightly fail once its unknowns are known. A generated one can't.
    const errors = step.failures
      .filter((error) =>
        error.kind === "contradiction"
          ? error.phase !== "replan"
          : error.kind === "refusal" &&
            error.phase === "apply" &&
            (step.declared?.neverFails || isEngineError(error, step)),
      )
      .filter(
        (error) =>
          !isMeantToFail(error, step) &&
          !whole.isExempt(error, ignoredComputedOnly) &&
          !whole.isExempt(error, lateMark),
      );
    if (errors.length > 0)
      return (scenario ? errors : onePerResource(errors)).map((error) => ({
        ...breachBy(error, `the ${error.phase} succeeds`),
        ...(says(error, "cycle") && { circumstances: graphChanges(whole, step.index) }),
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
    const list = (actions: readonly string[]): string =>
      `the apply ${actions.map((one) => (one === "delete" ? "destroys" : `${one}s`)).join(" and ") || "does nothing to"} ${address}`;
    const facts = { address, operations: { planned: planned.toSorted(), done: done.toSorted() } };
    const code = includesAll(planned, done) ? "not-done" : "not-planned";
    const isUntargeted = declared?.targets?.every(
      (target) => !names(target, address) && target !== changes[0]?.resource,
    );
    const circumstances = isUntargeted ? ["it is not itself a target"] : undefined;
    return [
      { code, resource: changes[0]?.resource, circumstances, expected: list(planned), observed: list(done), facts },
    ];
  });
}

/** An update needs no call when its unknowns turn out to be the prior values, or when only sensitivity changes. */
function mustBeDone({ action, before, after }: Change): boolean {
  const isSure = (path: Path): boolean => {
    // A plan gives an untyped set as a list, in which an unknown element moves the others.
    const index = path.findIndex((key) => typeof key === "number");
    const planned = valueAt(after, index < 0 ? path : path.slice(0, index));
    return !planned || isWhollyKnown(planned);
  };
  return action !== "update" || mismatches(before, after).some(isSure);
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
      .map((path) => breachAt(promise, path, "state-differs", promise.after, actual));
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
    return [{ code: "output-differs", resource: `output.${name}`, circumstances, expected, observed }];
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
    code: "object-lost",
    expected: "every remote object is in the state",
    observed: `${id} is not`,
  }));
}

/**
 * Whether the engine itself fails to apply a plan that it has saved. An error with a place is a provider's, a
 * provisioner's or a condition's, or that of an expression whose unknowns are now known. One with none may still be a
 * provider's, if an operation was begun and not completed.
 */
export function isEngineError(error: Failure, { apply, module }: StepTrace): boolean {
  // A module's errors are traced to their source, and left to the properties of modules.
  if (error.kind !== "refusal" || error.phase !== "apply" || module || says(error, "machine")) return false;
  if (error.range || says(error, "passed-on")) return says(error, "about-saved-plan");
  const progress = apply?.progress ?? [];
  return progress.filter(({ is }) => is === "begun").length <= progress.filter(({ is }) => is === "complete").length;
}

/** The engine lets only the legacy SDK get this far. For any other provider it fails the apply. */
export const SILENTLY_CHANGED: Symptom = { property: "plan-equals-apply", code: "state-differs" };

function detectOtherOutput({ expected, observed, resource = "" }: Violation): Detection | undefined {
  if (typeof expected === "string" || typeof observed === "string") return undefined;
  const locals = (["planned", "applied"] as const).map(
    (side) => [side, outputSign(side, resource.replace("output.", ""))] as const,
  );
  const condition = isWhollyKnown(expected)
    ? "local.planned != local.applied"
    : `local.planned == ${asJson(expected)} && local.applied == ${asJson(observed)}`;
  return { kind: "json", phase: "apply", locals, condition };
}

function detectOtherState(violation: Violation, { plan }: StepTrace): Detection | undefined {
  const { expected, observed } = violation;
  const change = changeShowing({ ...violation, observed: expected }, plan?.changes);
  if (!change || typeof expected === "string" || typeof observed === "string") return undefined;
  const condition = isWhollyKnown(expected)
    ? 'local.after != "absent" && !local.unknown && local.after != local.stored'
    : `local.after == ${asJson(expected)} && local.stored == ${asJson(observed)}`;
  return jsonSign("apply", change, violation, condition);
}
