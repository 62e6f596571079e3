import { quote, writeTraversal } from "../../hcl/syntax.js";
import { writeValue } from "../../hcl/write/value.js";
import { isAmong } from "../../model/trace/declared.js";
import type { Removal } from "../../model/trace/module.js";
import { type Change, isManaged } from "../../model/trace/trace.js";
import { isWhollyKnown, partsOf, type Value, valueAt } from "../../model/values/value.js";
import { lookup } from "../../support/records.js";
import type { Exemption, Property } from "../property.js";

const alwaysReplaced: Exemption<Change> = {
  name: "replaced-anyway",
  rule: "What the plan before the edit would already have replaced is not replaced because of it.",
  covers: ({ address, resource }, { index, declared }, { trace }) =>
    isAmong(declared?.unsettled, resource) ||
    (trace.steps[index - 1]?.replan ?? []).some((change) => change.address === address && change.action === "replace"),
};

/** Adding or removing one element of a module's list or map leaves the objects of the other elements in being. */
export const editsStayLocal: Property = {
  name: "edits-stay-local",
  severity: "destroys",
  isOfModules: true,
  kinds: {
    "removal-destroys": { symptom: "adding or removing one element destroys the objects of others" },
  },
  rule:
    "By the documentation of `count`, its instances are known by their position, so removing an element from the middle " +
    "of a list changes every instance after it. With `for_each` over a key that stays, only that element's objects go.",
  exemptions: [alwaysReplaced],
  applies: ({ module, plan }) => module?.removal !== undefined && plan !== undefined,
  check({ module, plan }, { isExempt }) {
    const removal = module?.removal as Removal;
    const changes = (plan?.changes ?? []).filter((change) => isManaged(change) && change.address.includes("["));
    const lost = changes.filter(
      (change) => isOthersLoss(change, changes, removal) && !isExempt(change, alwaysReplaced),
    );
    const [first] = lost;
    if (!first) return [];
    const element = `${removal.variable}${writeTraversal(["", ...removal.path]).replace('[""]', "")}`;
    const condition = lost.map(conditionFor).find(Boolean);
    return [
      {
        code: "removal-destroys",
        resource: removal.variable,
        expected: removal.isReversed ? `only objects for ${element} are added` : `only the objects of ${element} go`,
        facts: { condition, source: lookup(module?.sources ?? {}, first.resource) },
        observed: lost
          .map(({ address, action }) => `${address} is ${action === "delete" ? "destroyed" : "replaced"}`)
          .join("\n"),
      },
    ];
  },
};

/** An object belongs to the one element whose texts it holds. It is lost if that element is to have another in its place. */
function isOthersLoss(change: Change, all: readonly Change[], { removed, kept }: Removal): boolean {
  if ((change.action !== "delete" && change.action !== "replace") || holds(change.before, removed)) return false;
  const [own, second] = kept.filter((texts) => holds(change.before, texts));
  const isSuccessor = ({ resource, action, before, after }: Change): boolean =>
    resource === change.resource && holds(after, own ?? []) && (action === "replace" || !holds(before, own ?? []));
  return own !== undefined && second === undefined && all.some(isSuccessor);
}

/** Whether one of the texts is in a value, whole or as a part of a name. */
function holds(object: Value, texts: readonly string[]): boolean {
  const patterns = texts.map((text) => new RegExp(`(?<![a-z0-9])${text.replace(/[^\w]/g, "\\$&")}(?![a-z0-9])`, "i"));
  return partsOf(object).some(({ value }) => "value" in value && patterns.some((one) => one.test(String(value.value))));
}

/** A test can name only the root module's resources. */
function conditionFor({ resource, key, before, replacePaths }: Change): string | undefined {
  if (resource.startsWith("module.")) return undefined;
  // Unlike the instance itself, its keys are known to a plan.
  if (typeof key === "number") return `!can(keys(${resource}[0]))`;
  const [path] = replacePaths;
  const was = path && valueAt(before, path);
  if (!path || !was || !isWhollyKnown(was) || partsOf(was).some(({ value }) => value.sensitive)) return undefined;
  const argument = path[0] === "triggers_replace" || path.length === 1 ? path : undefined;
  return (
    argument &&
    `jsonencode(${resource}[${quote(String(key))}].${writeTraversal(argument)}) == jsonencode(${writeValue(was)})`
  );
}
