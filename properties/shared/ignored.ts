import type { Instance, StepTrace, Trace } from "../../model/trace/trace.js";
import { mismatches, type Pair } from "../../model/values/compare.js";
import type { Path } from "../../model/values/path.js";
import { fieldsAlong, isComputed, kindOf, type Type, typeAt } from "../../model/values/type.js";
import { childOf, isUnset, textOf, type Value, valueAt } from "../../model/values/value.js";
import { ignoredPaths, withoutDeadEnds } from "../../oracle/ignores.js";
import { lookup } from "../../support/records.js";

// What the three properties about `ignore_changes` share.

/** A resource's type, and the places that it ignores in one step. */
export interface Ignoring {
  readonly resource: string;
  readonly type: Type;
  readonly paths: readonly Path[];
}

export function ignoringOf(trace: Trace, step: StepTrace, instance: Instance & { movedFrom?: string }): Ignoring {
  const { resource, type: name, movedFrom } = instance;
  const type = lookup(trace.schemas, name)?.type ?? "dynamic";
  const paths = ignoredPaths(type, lookup(step.ignores, resource));
  if (paths.every((path) => path.length === 1)) return { resource, type, paths };

  // No path leads into a set or an unknown value. A plan shows the one as a list, and may show the other as an
  // object of unknowns, so this asks the state and the provider.
  const stored = [step.before, step.apply?.after].flatMap((snapshot) =>
    (snapshot?.objects ?? [])
      .filter((object) => object.resource === resource || object.address === movedFrom)
      .flatMap(({ value }) => [value, snapshot?.remote.get(textOf(value, "id") ?? "")]),
  );
  // An object that is imported is in no state before the step.
  const imported = (step.plan?.changes ?? [])
    .filter((change) => change.isImported && change.resource === resource)
    .map(({ before }) => step.before.remote.get(textOf(before, "id") ?? ""));
  const views = [
    ...stored,
    ...imported,
    ...step.calls.filter((call) => call.type === name).map(({ config }) => config),
  ];
  return { resource, type, paths: withoutDeadEnds(paths, views) };
}

/** Where `later` departs from `prior` at an ignored path that could be ignored. */
export function ignoredDiffs({ type, paths }: Ignoring, prior: Value, later: Value): Path[] {
  return paths.flatMap((path) => {
    const fields = fieldsAlong(type, path);
    if (fields.some((field) => field?.presence === "computed" || field?.writeOnly)) return [];
    const [was, is] = [valueAt(prior, path), valueAt(later, path)];
    if (!was || !is) return isKeyOnOneSide(type, path, prior, later) ? [path] : [];
    const judge = (pair: Pair): boolean | undefined => isProvidersToPlan(pair) || undefined;
    if (judge({ expected: was, actual: is, type, field: fields.at(-1) })) return [];
    return mismatches(was, is, { type: typeAt(type, path), judge }).map((inner) => [...path, ...inner]);
  });
}

/** Ignoring replaces the configured value, so it has no hold on a value that is not configured even then. */
function isProvidersToPlan({ field, expected: prior }: Pair): boolean {
  return field?.presence === "computed" || field?.writeOnly || (isComputed(field) && isUnset(field, prior));
}

function isKeyOnOneSide(type: Type, path: Path, prior: Value, later: Value): boolean {
  const [parent, key = ""] = [path.slice(0, -1), path.at(-1)];
  const [was, is] = [valueAt(prior, parent), valueAt(later, parent)];
  if (!was || !is || is.kind === "unknown" || kindOf(typeAt(type, parent)) !== "map") return false;
  if (is.kind === "null" && isComputed(fieldsAlong(type, parent).at(-1))) return false;
  return (childOf(was, key) === undefined) !== (childOf(is, key) === undefined);
}
