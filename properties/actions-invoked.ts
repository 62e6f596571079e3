import type { Change, Invocation, Milestone, StepTrace } from "../model/trace/trace.js";
import { groupBy } from "../support/records.js";
import type { Breach, Case, Exemption, Property } from "./property.js";
import { dependenciesIn, inSameInstances, type Timed, timeline } from "./shared/timeline.js";

const needlessUpdate: Exemption<Change> = {
  name: "needless-update",
  rule: "An update is skipped if its unknowns turn out unchanged, and no page says whether its actions are.",
  covers: ({ action, printedAddress }, { apply }) =>
    action === "update" && !apply?.operations.some((one) => one.printedAddress === printedAddress),
};

/** The apply invokes the planned actions, each on its side of the change that triggers it. */
export const actionsInvoked: Property = {
  name: "actions-invoked",
  severity: "misleads",
  kinds: {
    "not-as-planned": { symptom: "the apply does not invoke the planned actions, in their order" },
    "wrong-side": { symptom: "an action is invoked on the wrong side of its change" },
    overtaken: { symptom: "an action is not invoked in the order of its resource's dependencies" },
  },
  rule:
    "By the page on `action_trigger`, its actions are invoked in order, before or after the change that its events name. " +
    "By the page on `depends_on`, all that is done for a dependency is complete before its dependent begins.",
  exemptions: [needlessUpdate],
  applies: ({ plan, apply, failures }) =>
    apply !== undefined &&
    failures.length === 0 &&
    (plan?.invocations !== undefined || apply.progress.some(({ action }) => action === "invoke")),
  check: (step, whole) =>
    (step.plan?.changes ?? []).filter(({ deposed }) => !deposed).flatMap((change) => breachesOf(change, step, whole)),
};

function breachesOf(change: Change, step: StepTrace, { isExempt }: Case): Breach[] {
  const { printedAddress, resource } = change;
  const { changes = [], invocations = [] } = step.plan ?? {};
  const progress = step.apply?.progress ?? [];
  const positions = (is: Milestone["is"]): number[] =>
    progress.flatMap((one, at) =>
      one.action === "invoke" && one.printedAddress === printedAddress && one.is === is ? at : [],
    );
  const [begun, complete] = [positions("begun"), positions("complete")];
  const own = invocations.filter((one) => one.printedAddress === printedAddress);
  if (own.length + begun.length === 0 || isExempt(change, needlessUpdate)) return [];

  const operations = timeline([change], progress).sort((a, b) => (a.begun ?? 0) - (b.begun ?? 0));
  const byEvent = groupBy(own, ({ when, action }) => `${when} ${action}`);
  const due = operations.flatMap(({ action }) =>
    ["before", "after"].flatMap((when) => byEvent.get(`${when} ${action}`) ?? []),
  );
  const stray = own.filter((one) => !due.includes(one));
  const [planned, invoked] = [
    [...due, ...stray].map((one) => one.invoked),
    begun.map((at) => progress[at]?.invoked),
  ].map((all) => all.join(", ") || "no action");
  if (planned !== invoked)
    return [
      {
        code: "not-as-planned",
        resource,
        expected: `${printedAddress} invokes ${planned}`,
        observed: `it invokes ${invoked}`,
      },
    ];

  const others = timeline(changes, progress).filter(
    (other) => other.action !== "delete" && !other.change.deposed && inSameInstances(other.change, change),
  );
  const needs = dependenciesIn(step.declared?.structure);
  const dependsOn = (a: Change, b: Change): boolean => needs(a.resource).has(b.resource);
  return due.flatMap((invocation, nth) => {
    const [trigger] = operations.filter(({ action }) => action === invocation.action) as [Timed];
    const orders: readonly (readonly [code: string, Invocation["when"], Timed])[] = [
      // From Terraform 1.16 on, a change's two progress lines enclose its actions.
      ["wrong-side", invocation.when, { ...trigger, begun: trigger.complete, complete: trigger.begun }],
      ...(invocation.action === "delete" ? [] : others).flatMap((other) => [
        ...(dependsOn(change, other.change) ? [["overtaken", "after", other] as const] : []),
        ...(dependsOn(other.change, change) ? [["overtaken", "before", other] as const] : []),
      ]),
    ];
    // An operation that turns out to need no call has no progress lines.
    const isKept = (side: Invocation["when"], other: Timed): boolean =>
      side === "before" ? (complete[nth] ?? 0) < (other.begun ?? Infinity) : (begun[nth] ?? 0) > (other.complete ?? -1);
    return orders
      .filter(([, side, other]) => !isKept(side, other))
      .map(([code, side, other]) => ({
        code,
        resource,
        expected: `${invocation.invoked} is invoked ${side} the ${other.action} of ${other.change.printedAddress}`,
        observed: side === "before" ? "that does not wait for the action" : "the action does not wait for that",
      }));
  });
}
