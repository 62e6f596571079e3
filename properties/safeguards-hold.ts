import { quote } from "../hcl/syntax.js";
import { isPartial } from "../model/trace/declared.js";
import { says } from "../model/trace/message.js";
import { type Change, currentAt, isManaged, type StepTrace } from "../model/trace/trace.js";
import { partsOf, textOf } from "../model/values/value.js";
import { names, surelyLeftOut } from "../oracle/targeting.js";
import { changeShowing, jsonSign } from "./detection/detection.js";
import type { Breach, Exemption, Property } from "./property.js";
import { LIFECYCLE } from "./shared/sources.js";
import { isPlanned } from "./shared/words.js";

const destroyMode: Exemption<Change> = {
  name: "removed-in-destroy-mode",
  rule: "`-destroy` plans to destroy every object in the state, and no page says that a `removed` block holds against that.",
  covers: (_, { mode }) => mode === "destroy",
};

const destroyedWithTarget: Exemption<Change> = {
  name: "destroyed-with-target",
  rule: "An object is destroyed before what it depends on, so to destroy a target takes those of its dependents that are to go too.",
  covers: ({ action, address }, { before, plan, declared }) =>
    action === "delete" &&
    (plan?.changes ?? []).some(
      (other) =>
        other.action === "delete" &&
        declared?.targets?.some((target) => names(target, other.address)) &&
        currentAt(before.objects, address)?.dependencies.includes(other.resource),
    ),
};

const TARGETS = "By the page on the `plan` command, `-target` plans only what it names and what that depends on.";

/** `prevent_destroy`, `removed`, `-target` and `-exclude` stop what their pages say that they stop. */
export const safeguardsHold: Property = {
  name: "safeguards-hold",
  severity: "destroys",
  detect(violation, { plan }) {
    const change = violation.facts && changeShowing(violation, plan?.changes);
    if (!change) return undefined;
    const action = change.action === "forget-and-create" ? "replace" : change.action;
    const rightRefusal = violation.code === "protected-destroyed" ? "prevent_destroy" : undefined;
    return { ...jsonSign("plan", change, {}, `local.action == ${quote(action)}`), rightRefusal };
  },
  kinds: {
    "protected-destroyed": {
      symptom: "a protected object is planned to be destroyed",
      rule: `By ${LIFECYCLE}, a plan that would destroy an object with \`prevent_destroy\` is refused.`,
    },
    "forgotten-destroyed": {
      symptom: "an object that is to be forgotten is planned to be destroyed",
      rule: "By the page on `removed`, a block with `destroy = false` does not destroy its objects.",
    },
    "kept-destroyed": {
      symptom: "an object that is to be kept is planned to be destroyed",
      rule: `By ${LIFECYCLE}, no object of a resource with \`destroy = false\` is destroyed. OpenTofu remembers that in the state.`,
    },
    "untargeted-changes": { symptom: "a change is planned outside the targets", rule: TARGETS, severity: "misleads" },
    "used-destroyed": {
      symptom: "a targeted plan destroys an object that an untargeted one still uses",
      rule: TARGETS,
    },
    "excluded-changes": {
      symptom: "a change is planned to what is excluded",
      rule: "By the page on the `plan` command, `-exclude` plans neither what it names nor what depends on that.",
      severity: "misleads",
    },
    "condition-ignored": {
      symptom: "a condition that is false stops nothing",
      rule: "By the page on custom conditions, one that is unknown while planning is checked during the apply, and fails it if it is false.",
      severity: "misleads",
    },
  },
  exemptions: [destroyMode, destroyedWithTarget],
  applies: ({ before, plan, apply, declared, failures }) =>
    declared?.mustFail
      ? apply !== undefined
      : (plan !== undefined || failures.some((error) => says(error, "protected"))) &&
        (isPartial(declared) ||
          before.objects.some(({ skipsDestroy }) => skipsDestroy) ||
          [declared?.structure?.protected, declared?.structure?.forgotten, declared?.structure?.kept].some(
            (some) => some?.length,
          )),
  check(step, { isExempt }) {
    const { plan, mode, declared = {} } = step;
    if (declared.mustFail && step.failures.length === 0)
      return [
        {
          code: "condition-ignored",
          expected: "the plan or the apply fails",
          observed: "both succeed",
        },
      ];
    const changes = (plan?.changes ?? []).filter((change) => isManaged(change) && change.action !== "no-op");
    const destroyed = changes.filter(
      ({ action, deposed }) => !deposed && (action === "delete" || action === "replace"),
    );
    const isIn =
      (resources: readonly string[] = []) =>
      ({ resource }: Change): boolean =>
        resources.some((one) => names(one, resource));
    // A targeted destroy goes the other way, by the dependencies in the state.
    const isLimited = isPartial(declared) && mode !== "destroy";
    return [
      ...breaches(destroyed.filter(isIn(declared.structure?.protected)), "protected-destroyed"),
      ...breaches(
        destroyed.filter(isIn(declared.structure?.forgotten)).filter((change) => !isExempt(change, destroyMode)),
        "forgotten-destroyed",
      ),
      ...breaches(
        destroyed.filter((change) => isKept(change, step)),
        "kept-destroyed",
      ),
      ...breaches(
        isLimited
          ? changes
              .filter(surelyLeftOut(declared, step.before.objects))
              .filter((change) => !isExempt(change, destroyedWithTarget))
          : [],
        declared.targets?.length ? "untargeted-changes" : "excluded-changes",
      ),
      ...breaches(isLimited ? destroyed.filter((change) => isTakenFromOthers(change, step)) : [], "used-destroyed"),
    ];
  },
};

function breaches(changes: readonly Change[], code: string): Breach[] {
  return changes.map(({ resource, action, printedAddress }) => ({
    code,
    resource,
    expected: isPlanned(),
    observed: `${isPlanned(action)} for ${printedAddress}`,
    facts: { address: printedAddress, action },
  }));
}

/** What the state remembers of `destroy = false` holds until the resource's own block or a `removed` block says otherwise. */
function isKept({ resource, address, movedFrom }: Change, { before, declared }: StepTrace): boolean {
  const { dependencies = {}, kept = [], discarded = [] } = declared?.structure ?? {};
  if (Object.hasOwn(dependencies, resource)) return kept.includes(resource);
  const isRemembered = currentAt(before.objects, movedFrom ?? address)?.skipsDestroy === true;
  return isRemembered && !discarded.some((one) => names(one, resource));
}

/** Where only single instances are targeted, nothing that they need is served by destroying an object for good. */
function isTakenFromOthers({ action, before, resource, printedAddress }: Change, step: StepTrace): boolean {
  const { targets = [] } = step.declared ?? {};
  const id = textOf(before, "id");
  if (action !== "delete" || id === undefined || targets.length === 0) return false;
  if (targets.some((target) => !target.endsWith("]") || names(target, printedAddress))) return false;
  return step.before.objects.some(
    ({ address, dependencies, value }) =>
      (currentAt(step.plan?.changes ?? [], address)?.action ?? "no-op") === "no-op" &&
      dependencies.includes(resource) &&
      partsOf(value).some((part) => part.value.kind === "string" && part.value.value === id),
  );
}
