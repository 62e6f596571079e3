import type { Structure } from "../../model/trace/declared.js";
import { type Action, type Change, type Instance, type Milestone, withoutKeys } from "../../model/trace/trace.js";
import { reachable } from "../../support/graph.js";
import { memoized } from "../../support/records.js";

/** One operation on a current object, and the positions of its two progress lines. A line that is missing has none. */
export interface Timed {
  readonly change: Change;
  readonly action: Milestone["action"];
  readonly begun?: number;
  readonly complete?: number;
}

const PLANNED: Partial<Record<Action, readonly Timed["action"][]>> = {
  create: ["create"],
  read: ["read"],
  update: ["update"],
  delete: ["delete"],
  replace: ["create", "delete"],
  "forget-and-create": ["create"],
};

/** The operations that a plan calls for, as they went. */
export function timeline(changes: readonly Change[], progress: readonly Milestone[]): Timed[] {
  const positionOf = ({ printedAddress }: Change, action: Timed["action"], is: Milestone["is"]): number | undefined => {
    const at = progress.findIndex(
      (one) => one.printedAddress === printedAddress && one.action === action && one.is === is,
    );
    return at < 0 ? undefined : at;
  };
  return changes.flatMap((change) =>
    (PLANNED[change.action] ?? []).map((action) => ({
      change,
      action,
      begun: positionOf(change, action, "begun"),
      complete: positionOf(change, action, "complete"),
    })),
  );
}

/** Whether `later` began before `earlier` was complete. A create or a destroy that failed never is. */
export function overtakes(later: Timed, earlier: Timed, hasFailed: boolean): boolean {
  if (later.begun === undefined) return false;
  if (earlier.complete !== undefined) return later.begun < earlier.complete;
  // An update or a read may turn out to need no call.
  return hasFailed && (earlier.begun !== undefined || earlier.action === "create" || earlier.action === "delete");
}

/** Gives all that a resource is sure to depend on, directly or not. */
export function dependenciesIn({
  dependencies = {},
}: Partial<Structure> = {}): (resource: string) => ReadonlySet<string> {
  return memoized((resource) => reachable(dependencies, resource));
}

/** The engine keeps the instances of a module apart, so one's objects don't wait for another's. */
export function inSameInstances(a: Instance, b: Instance): boolean {
  const [left, right] = [callsOf(a), callsOf(b)];
  const fork = left.findIndex((call, depth) => call !== right[depth]);
  return fork < 0 || withoutKeys(left[fork] ?? "") !== withoutKeys(right[fork] ?? "");
}

function callsOf({ address }: Instance): string[] {
  return address.match(/module\.[\w-]+(\[(\d+|"(\\.|[^"\\])*")\])?\./gy) ?? [];
}
