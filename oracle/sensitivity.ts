import { findResource, type Resource } from "../model/scenario/scenario.js";
import { configSites, schemaOf } from "../model/scenario/schemas.js";
import { hasSensitivePart, maybeSensitive } from "../model/scenario/sensitivity.js";
import { isWithin, overlap, type Path } from "../model/values/path.js";
import { fieldsAlong, isComputed, type Type } from "../model/values/type.js";
import { childrenOf, holdsSensitive, type Value } from "../model/values/value.js";
import { ignoredPaths, withoutDeadEnds } from "./ignores.js";
import type { Situation } from "./references.js";
import { Unspecified } from "./unspecified.js";

/** The outermost sensitive places of a value. A set with a sensitive element is sensitive as a whole. */
function sensitivePaths(value: Value, path: Path = []): Path[] {
  const isSensitive = value.kind === "set" ? holdsSensitive(value) : value.sensitive;
  return isSensitive ? [path] : childrenOf(value).flatMap(([key, child]) => sensitivePaths(child, [...path, key]));
}

/** The places that a `sensitive()` call covers in one of two values and not in the other. */
export function sensitivityChanges(type: Type, a: Value, b: Value): Path[] {
  const byCall = (value: Value): Path[] =>
    sensitivePaths(value).filter((path) => !fieldsAlong(type, path).some((field) => field?.sensitive));
  const uncovered = (paths: readonly Path[], cover: readonly Path[]): Path[] =>
    paths.filter((path) => !cover.some((outer) => isWithin(path, outer)));
  return [...uncovered(byCall(a), sensitivePaths(b)), ...uncovered(byCall(b), sensitivePaths(a))];
}

/**
 * Whether ignoring is sure to keep the prior sensitivity of a place. A computed value may be unset, and a path into
 * it then leads nowhere, though the provider keeps the value.
 */
export function keepsSensitivity(type: Type, ignored: readonly Path[], path: Path): boolean {
  return ignored.some((outer) => isWithin(path, outer) && !fieldsAlong(type, outer.slice(0, -1)).some(isComputed));
}

/**
 * Whether an object whose values stay as they are is updated all the same, because their sensitivity changes.
 * Plans show only the outermost marks, and the engine keeps more, so this is often not decidable.
 */
export function changesSensitivity(situation: Situation, resource: Resource, config: Value, before: Value): boolean {
  const { scenario, observed } = situation;
  const { type } = schemaOf(scenario, resource.type);
  const ignored = ignoredPaths(type, resource.ignore);
  const versions = scenario.steps
    .slice(0, observed.index + 1)
    .flatMap((step) => findResource(step, resource.name) ?? []);
  const sites = versions.flatMap((version) => configSites(scenario, version));
  const isMarked = ({ expression, path }: (typeof sites)[number]): boolean =>
    expression.sensitive || (expression.kind === "reference" && maybeSensitive(scenario, resource, String(path[0])));
  const effective = withoutDeadEnds(ignored, [config, before]);
  const marked = sites.filter(isMarked).filter(({ path }) => !keepsSensitivity(type, effective, path));
  if (marked.length === 0) return false;

  const isCertain = (path: Path): boolean =>
    !ignored.some((other) => overlap(path, other)) &&
    !fieldsAlong(type, path).some((field) => field?.writeOnly || hasSensitivePart(field)) &&
    !sites.some((site) => site.expression.kind === "reference" && overlap(site.path, path));
  if (sensitivityChanges(type, config, before).some(isCertain)) return true;
  throw new Unspecified("sensitivity may change");
}
