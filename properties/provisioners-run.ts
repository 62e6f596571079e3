import { isAmong } from "../model/trace/declared.js";
import { says } from "../model/trace/message.js";
import type { Action, Change, StepTrace } from "../model/trace/trace.js";
import { currentAt } from "../model/trace/trace.js";
import { groupBy, lookup } from "../support/records.js";
import type { Breach, Case, Exemption, Property } from "./property.js";

const taintedOrDeposed: Exemption<Change> = {
  name: "tainted-or-deposed",
  rule: "A destroy-time provisioner does not run for an object that is tainted or deposed, nor under `create_before_destroy`.",
  covers: ({ address, resource, deposed, json }, { before, declared }) =>
    deposed !== undefined ||
    currentAt(before.objects, address)?.tainted === true ||
    json?.actions[0] === "create" ||
    isAmong(declared?.structure?.createdFirst, resource),
};

/** Each provisioner runs once when its object is created, or destroyed, and at no other time. */
export const provisionersRun: Property = {
  name: "provisioners-run",
  severity: "misleads",
  kinds: {
    skipped: { symptom: "a provisioner does not run" },
    "not-tainted": { symptom: "an object whose provisioner failed is not tainted" },
    "not-passed-over": { symptom: "a provisioner with on_failure = continue fails the apply", severity: "blocks" },
    repeated: { symptom: "a provisioner runs when it is not due" },
  },
  rule:
    "By the page on provisioners, one runs when its resource's object is created, or with `when = destroy` before that is " +
    "destroyed, also from a `removed` block. It does not run for an update. Its failure taints a new object, unless it has `on_failure = continue`.",
  exemptions: [taintedOrDeposed],
  applies: ({ apply, declared }) => apply !== undefined && Object.keys(declared?.provisioners ?? {}).length > 0,
  check: (step, whole) => (step.failures.length === 0 ? miscounted(step, whole) : mishandled(step)),
};

function miscounted({ plan, apply, declared }: StepTrace, { isExempt }: Case): Breach[] {
  return [...groupBy(plan?.changes ?? [], ({ printedAddress }) => printedAddress)].flatMap(([address, changes]) => {
    const [{ resource }] = changes as [Change];
    const { atCreate = 0, atDestroy = 0 } = lookup(declared?.provisioners ?? {}, resource) ?? {};
    const having = (...actions: Action[]): Change[] => changes.filter(({ action }) => actions.includes(action));
    const [created, destroyed] = [having("create", "replace", "forget-and-create"), having("delete", "replace")];
    const sure = destroyed.filter((change) => atDestroy > 0 && !isExempt(change, taintedOrDeposed));
    const [least = 0, most = 0] = [sure, destroyed].map(({ length }) => created.length * atCreate + length * atDestroy);
    const ran = (apply?.provisioned ?? []).filter((one) => one === address).length;
    if (ran >= least && ran <= most) return [];
    const [code, due] = ran < least ? ["skipped", least] : ["repeated", most];
    return {
      code,
      resource,
      expected: `the apply runs ${due} of the provisioners of ${address}`,
      observed: `it runs ${ran}`,
    };
  });
}

function mishandled({ failures, apply, declared }: StepTrace): Breach[] {
  return failures
    .filter((failure) => says(failure, "command-fails"))
    .flatMap(({ resource = "" }) => {
      const { goOn, atDestroy } = lookup(declared?.provisioners ?? {}, resource) ?? {};
      if (goOn) return { code: "not-passed-over", resource, expected: "the apply goes on", observed: "it fails" };
      // An error names a resource's instance only in words, so one tainted object is enough.
      const isTainted = apply?.after.objects.some((object) => object.resource === resource && object.tainted);
      return atDestroy === 0 && !isTainted
        ? { code: "not-tainted", resource, expected: "tainted", observed: "not tainted" }
        : [];
    });
}
