import { writeArguments, writeBlock, writeTraversal } from "../../hcl/syntax.js";
import { BUILT_IN_TYPE } from "../../model/scenario/built-in.js";
import { type Change, isManaged, type StepTrace } from "../../model/trace/trace.js";
import { equivalent, mismatches } from "../../model/values/compare.js";
import { childrenOf, isWhollyKnown, valueAt } from "../../model/values/value.js";
import { groupBy, uniqueBy } from "../../support/records.js";
import type { Breach, Case, Exemption, Property } from "../property.js";
import { changing, isPlanned } from "../shared/words.js";
import { providerUpgradeBreaches, upgradeAfter } from "./provider-upgrade.js";

const FOR_THIS_INPUT =
  "the object stays. These blocks fit only this input: where a variable decides the keys, no block in the module can " +
  "cover all callers, and each needs its own";
const LOSSES: readonly Change["action"][] = ["delete", "replace"];

const unsettledBefore: Exemption<Change> = {
  name: "unsettled-before",
  rule: "What the old version's own second plan would do again is not the upgrade's doing.",
  covers: ({ address, action }, { index }, { trace }) =>
    (trace.steps[index - 1]?.replan ?? []).some((change) => change.address === address && change.action === action),
};

/** With the same input, a new version plans to destroy and replace nothing that the old one made. */
export const upgradeIsQuiet: Property = {
  name: "upgrade-is-quiet",
  severity: "destroys",
  isOfModules: true,
  sequels: ["upgrade"],
  sides: changing("no change is planned after the upgrade", "the plan"),
  kinds: {
    destroys: { symptom: "the upgrade destroys an object" },
    replaces: { symptom: "the upgrade replaces an object" },
    changes: { symptom: "the upgrade changes an object", severity: "misleads" },
    loses: { symptom: "the upgrade loses an object" },
    fails: { symptom: "the plan fails after the upgrade", severity: "blocks" },
  },
  rule:
    "By the documentation on refactoring, an object whose address changes is destroyed and created anew, unless a " +
    "`moved` block records the change. A module's users expect an upgrade with the same input to keep their objects, " +
    "and a provider's users expect one to plan nothing.",
  exemptions: [unsettledBefore],
  applies: (step, { trace }) => isUpgrade(step) || upgradeAfter(step, trace) !== undefined,
  check(step, whole) {
    const ofProvider = upgradeAfter(step, whole.trace);
    if (ofProvider) return providerUpgradeBreaches(step, ofProvider);
    const lost = changesOf(step, whole, LOSSES);
    const roots = lost.filter((change) => !followsAnother(change, lost, step));
    const created = changesOf(step, whole, ["create"]);
    return [...groupBy(roots, ({ resource, action }) => `${action} ${resource}`).values()].map((changes): Breach => {
      const [{ resource, action }] = changes as [Change];
      const moves = action === "delete" ? movesFor(changes, created) : [];
      return {
        code: action === "delete" ? "destroys" : "replaces",
        resource,
        expected:
          moves.length > 0
            ? [moves.some((line) => line.includes('["')) ? FOR_THIS_INPUT : "the object stays, as with", ...moves].join(
                "\n",
              )
            : "the object stays",
        observed: [...changes, ...lost.filter((one) => !roots.includes(one))].map(describe).join("\n"),
      };
    });
  },
};

/** What a simulation takes for an update may be a replacement. */
export const upgradeUpdates: Property = {
  name: "upgrade-updates",
  severity: "misleads",
  isOfModules: true,
  kinds: {
    changes: { symptom: "the upgrade changes an object, which a real provider may replace" },
  },
  rule: "No schema says which changes replace an object, so a simulation can't tell that an update is harmless.",
  isNotice: true,
  exemptions: [unsettledBefore],
  applies: (step) => isUpgrade(step) && step.declared?.isSimulated === true,
  check: (step, whole) =>
    changesOf(step, whole, ["update"]).flatMap(({ resource, type, before, after }) => {
      const names = uniqueBy(mismatches(before, after).map(([name]) => String(name)));
      const known = names.filter((name) => valueAt(after, [name])?.kind !== "unknown");
      if (known.length === 0 || type === BUILT_IN_TYPE) return [];
      const observed = `it changes ${known.join(", ")}`;
      return {
        code: "changes",
        resource,
        expected: isPlanned(),
        observed,
      };
    }),
};

function isUpgrade({ declared, plan }: StepTrace): boolean {
  return declared?.isUpgrade === true && plan !== undefined;
}

function changesOf({ plan }: StepTrace, { isExempt }: Case, actions: readonly Change["action"][]): Change[] {
  return (plan?.changes ?? []).filter(
    (change) => isManaged(change) && actions.includes(change.action) && !isExempt(change, unsettledBefore),
  );
}

/** Whether it is replaced only because something that it refers to is lost. */
function followsAnother(change: Change, lost: readonly Change[], { before }: StepTrace): boolean {
  const { action, address, movedFrom = address, replacePaths, after } = change;
  const dependencies = before.objects.find((object) => object.address === movedFrom)?.dependencies ?? [];
  const isUnknown = replacePaths.every((path) => !isWhollyKnown(valueAt(after, path) ?? after));
  return action === "replace" && isUnknown && lost.some(({ resource }) => dependencies.includes(resource));
}

function describe({ address, action, replacePaths }: Change): string {
  const causes = replacePaths.length > 0 ? `, because of ${uniqueBy(replacePaths.map(writeTraversal)).join(", ")}` : "";
  return action === "delete" ? `${address} is destroyed` : `${address} is replaced${causes}`;
}

/** Pairs each object with the new one of its type that is most like it. */
function movesFor(destroyed: readonly Change[], created: readonly Change[]): string[] {
  const free = new Set(created);
  const pairs = destroyed.flatMap((old) => {
    const likeness = ({ after }: Change): number =>
      childrenOf(after).filter(([name, value]) => equivalent(value, valueAt(old.before, [name]) ?? value)).length;
    const [successor] = [...free].filter(({ type }) => type === old.type).sort((a, b) => likeness(b) - likeness(a));
    return successor && free.delete(successor) ? [[old, successor] as const] : [];
  });
  const isRenamed = ([old, successor]: readonly [Change, Change]): boolean =>
    old.key === successor.key && ![old, successor].some(({ address }) => /\]\./.test(address));
  const part = pairs.every(isRenamed) ? "resource" : "address";
  return uniqueBy(pairs.map(([old, successor]) => [old[part], successor[part]] as const)).flatMap(([from, to]) =>
    writeBlock(
      "moved",
      writeArguments([
        ["from", from],
        ["to", to],
      ]),
    ),
  );
}
