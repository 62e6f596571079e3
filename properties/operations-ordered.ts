import { sorted } from "../features/traits.js";
import type { WrongOrder } from "../model/findings/violation.js";
import { withoutMoves } from "../model/scenario/address.js";
import { isPartial, type Structure } from "../model/trace/declared.js";
import type { Milestone } from "../model/trace/trace.js";
import { type Change, currentAt, type StepTrace, type Trace, withoutKeys } from "../model/trace/trace.js";
import { reachable } from "../support/graph.js";
import { lookup } from "../support/records.js";
import { jsonSign } from "./detection/detection.js";
import type { Breach, Case, Exemption, Property } from "./property.js";
import { LIFECYCLE } from "./shared/sources.js";
import { dependenciesIn, inSameInstances, overtakes, type Timed, timeline } from "./shared/timeline.js";

const deposedObject: Exemption<Change> = {
  name: "deposed-object",
  rule: "Progress lines don't tell a deposed object from the current one, and go missing when both change at once.",
  covers: ({ address }, { plan }) =>
    (plan?.changes ?? []).some((change) => change.address === address && change.deposed),
};

const DESTROYING = "By `docs/destroying.md` in the engine's repository";
const REPLACING = `By ${LIFECYCLE}, a replacement destroys the old object first. \`create_before_destroy\` makes the new one first, and holds for all that the resource depends on.`;

/** `earlier` must be complete before `later` begins, where this holds of the two. */
interface Order {
  readonly code: string;
  holds(earlier: Timed, later: Timed): boolean;
}

/** An object is made after all that it depends on, and destroyed before. `create_before_destroy` puts a destroy last. */
export const operationsOrdered: Property = {
  name: "operations-ordered",
  severity: "misleads",
  detect({ facts }) {
    const line = ({ action, address }: WrongOrder["early"], is: Milestone["is"]): Milestone => ({
      printedAddress: address,
      action: action as Milestone["action"],
      is,
    });
    return (
      facts?.order && {
        kind: "overtaken",
        phase: "apply",
        begun: line(facts.order.early, "begun"),
        complete: line(facts.order.awaited, "complete"),
      }
    );
  },
  kinds: {
    "changed-early": {
      symptom: "an object is changed before what it depends on",
      rule: "By the page on `depends_on`, all actions on a dependency are complete before those on what depends on it begin.",
    },
    "destroyed-early": {
      symptom: "an object is destroyed before what depends on it",
      rule: `${DESTROYING}, an object is destroyed only after the objects that depend on it.`,
    },
    "destroyed-before-replacement": {
      symptom: "an object is destroyed before its replacement is made, despite create_before_destroy",
      rule: REPLACING,
      severity: "destroys",
    },
    "created-first": {
      symptom: "a replacement is made before the old object is destroyed, without create_before_destroy",
      rule: REPLACING,
    },
    "destroyed-before-update": {
      symptom: "an object is destroyed before what depends on it is updated, despite create_before_destroy",
      rule: `${DESTROYING}, an object with \`create_before_destroy\` is destroyed only after what depends on it is updated.`,
    },
    "read-early": {
      symptom: "a data source is read before a change that it depends on",
      rule: "By the page on data sources, one that depends on a resource with a planned change is read during the apply.",
      // A data source that is read while planning is not among the changes.
      detect: ({ facts }) => jsonSign("plan", { printedAddress: facts?.address ?? "" }, {}, 'local.action != "read"'),
    },
  },
  exemptions: [deposedObject],
  applies: (step, whole) =>
    step.declared?.structure !== undefined && (dueOrders(step, whole).length > 0 || earlyReads(step).length > 0),
  check(step, whole) {
    const hasFailed = step.failures.some(({ phase }) => phase === "apply");
    const overtaken = dueOrders(step, whole).filter(({ earlier, later }) => overtakes(later, earlier, hasFailed));
    return [
      ...overtaken.map(({ code, earlier, later }) => breachOf(code, earlier, later, step, whole)),
      ...earlyReads(step),
    ];
  },
};

/** The pairs of an apply's operations that have an order. */
function dueOrders(step: StepTrace, { trace, isExempt }: Case): { code: string; earlier: Timed; later: Timed }[] {
  if (!step.apply) return [];
  const changes = (step.plan?.changes ?? []).filter((one) => one.action !== "no-op" && !isExempt(one, deposedObject));
  const operations = timeline(changes, step.apply.progress);
  const orders = ordersIn(step, trace);
  return operations.flatMap((later) =>
    operations.flatMap((earlier) =>
      orders
        .filter(
          ({ holds }) => earlier !== later && holds(earlier, later) && inSameInstances(earlier.change, later.change),
        )
        .map(({ code }) => ({ code, earlier, later })),
    ),
  );
}

function ordersIn(step: StepTrace, { steps }: Trace): Order[] {
  const now = step.declared?.structure as Structure;
  // Destroys go by the state, which has the configuration that was last applied in full.
  const last = steps[step.index - 1];
  const before =
    last?.mode === "normal" && last.apply && last.failures.length === 0 ? last.declared?.structure : undefined;
  const formerly = ({ movedFrom, resource }: Change): string => withoutKeys(movedFrom ?? resource);
  const wasApplied = ({ movedFrom, address }: Change): boolean =>
    currentAt(last?.apply?.after.objects ?? [], movedFrom ?? address) !== undefined;
  const [needs, needed] = [dependenciesIn(now), dependenciesIn(before)];
  const depends = (a: Timed, b: Timed): boolean => needs(a.change.resource).has(b.change.resource);
  const depended = (a: Timed, b: Timed): boolean =>
    wasApplied(a.change) && wasApplied(b.change) && needed(formerly(a.change)).has(formerly(b.change));
  // A resource that `-target` or `-exclude` leaves out of the plan passes nothing on.
  const isPlanned = (resource: string): boolean =>
    !isPartial(step.declared) || (step.plan?.changes ?? []).some((change) => change.resource === resource);
  const createdFirst = surelyCreatedFirst({ ...now, createdFirst: now.createdFirst.filter(isPlanned) });
  const remembered = surelyCreatedFirst(before);
  const goesLast = ({ change }: Timed): boolean =>
    change.action === "replace"
      ? createdFirst.has(change.resource)
      : !lookup(now.dependencies, change.resource) && remembered.has(formerly(change));
  const mayGoLast = new Set(
    steps
      .slice(0, step.index + 1)
      .flatMap(({ declared }) => possiblyCreatedFirst(declared?.structure))
      .map(withoutMoves),
  );
  const isDestroy = ({ action }: Timed): boolean => action === "delete";
  return [
    {
      code: "changed-early",
      holds: (earlier, later) => !isDestroy(earlier) && !isDestroy(later) && depends(later, earlier),
    },
    {
      code: "destroyed-early",
      holds: (earlier, later) => isDestroy(earlier) && isDestroy(later) && depended(earlier, later),
    },
    {
      code: "destroyed-before-replacement",
      holds: (earlier, later) => earlier.change === later.change && isDestroy(later) && goesLast(later),
    },
    {
      code: "created-first",
      holds: (earlier, later) =>
        earlier.change === later.change &&
        isDestroy(earlier) &&
        !earlier.change.movedFrom &&
        !mayGoLast.has(withoutMoves(earlier.change.resource)),
    },
    {
      code: "destroyed-before-update",
      holds: (earlier, later) =>
        earlier.action === "update" && isDestroy(later) && goesLast(later) && depended(earlier, later),
    },
  ];
}

function surelyCreatedFirst({ createdFirst = [], dependencies = {} }: Partial<Structure> = {}): Set<string> {
  return new Set([...createdFirst, ...reachable(dependencies, ...createdFirst)]);
}

function possiblyCreatedFirst(structure: Partial<Structure> = {}): string[] {
  const own = [...(structure.createdFirst ?? []), ...(structure.possiblyCreatedFirst ?? [])];
  return [...own, ...reachable(structure.possibleDependencies ?? {}, ...own)];
}

function breachOf(code: string, earlier: Timed, later: Timed, { declared, index }: StepTrace, { trace }: Case): Breach {
  const hasOwnSetting = [trace.steps[index - 1]?.declared, declared].some((one) =>
    one?.structure?.createdFirst.includes(later.change.resource),
  );
  const [first, second] = [earlier, later].map(({ action, change }) => `the ${action} of ${change.printedAddress}`);
  return {
    code,
    resource: later.change.resource,
    circumstances: sorted([
      withoutKeys(later.change.movedFrom ?? later.change.address) !== later.change.resource && "the object moves",
      later.action !== "delete" &&
        !lookup(declared?.structure?.dependencies ?? {}, later.change.resource)?.includes(earlier.change.resource) &&
        "the dependency is not direct",
      code === "destroyed-before-update" && !hasOwnSetting && "the setting is inherited",
    ]),
    expected: `${second} waits for ${first}`,
    observed: `${second} begins${earlier.complete === undefined ? `, though ${first} is never complete` : ` before ${first} is complete`}`,
    facts: {
      order: {
        early: { action: later.action, address: later.change.printedAddress },
        awaited: { action: earlier.action, address: earlier.change.printedAddress },
      },
    },
  };
}

function earlyReads({ plan, mode, declared }: StepTrace): Breach[] {
  const { changes = [], reads = [] } = mode === "normal" ? (plan ?? {}) : {};
  return reads.flatMap((read) => {
    const awaited = lookup(declared?.structure?.readsAfter ?? {}, read.resource) ?? [];
    const pending = changes.find(
      ({ resource, action, deposed }) =>
        awaited.includes(resource) && !deposed && ["create", "update", "replace"].includes(action),
    );
    if (!pending || currentAt(changes, read.address) || !inSameInstances(read, pending)) return [];
    const code = "read-early";
    return [
      {
        code,
        resource: read.resource,
        expected: `it waits for the ${pending.action} of ${pending.printedAddress}`,
        observed: "it is read while planning",
        facts: {
          address: read.address,
          order: {
            early: { action: "read", address: read.resource },
            awaited: { action: pending.action, address: pending.printedAddress },
          },
        },
      },
    ];
  });
}
