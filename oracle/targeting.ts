import type { Declared } from "../model/trace/declared.js";
import { type Change, type Instance, withoutKeys } from "../model/trace/trace.js";
import { closureOf, reachable, reversed } from "../support/graph.js";
import { lookup } from "../support/records.js";

// The page on the `plan` command: `-target` plans what it names and all that that depends on. `-exclude` plans all but
// what it names and all that depends on that.

/** Whether an address that is given to a flag names this instance, its resource or a module that it is in. */
export function names(given: string, address: string): boolean {
  return address === given || [".", "["].some((mark) => address.startsWith(given + mark));
}

/** Tells the resources that a plan must take in whole. It serves for flags that name whole resources. */
export function surelyPlanned({ targets, excludes, structure }: Declared = {}): (resource: string) => boolean {
  if (!structure) return () => true;
  if (targets) return among([...targets, ...reachable(structure.dependencies, ...targets)]);
  if (!excludes) return () => true;
  const isLeftOut = among([...excludes, ...reachable(reversed(structure.possibleDependencies), ...excludes)]);
  // What is no longer declared depends on what the state says.
  return (resource) => !isLeftOut(resource) && lookup(structure.dependencies, resource) !== undefined;
}

/** Tells the instances that a plan from a state with these objects must leave alone. */
export function surelyLeftOut(
  { targets, excludes, structure }: Declared,
  stored: readonly Instance[],
): (instance: Change) => boolean {
  const declared = Object.keys(structure?.dependencies ?? {});
  const isNamed = (given: readonly string[], { printedAddress, resource }: Change): boolean =>
    given.some((one) => names(one, printedAddress) || names(one, resource));
  if (targets?.length) {
    const isTarget = (resource: string): boolean => targets.some((one) => names(withoutKeys(one), resource));
    const needs = (resource: string): readonly string[] =>
      lookup(structure?.possibleDependencies ?? {}, resource) ?? [];
    const ofLeftovers = stored
      .filter(({ resource }) => !declared.includes(resource) && isTarget(resource))
      .flatMap(({ resource }) => ["", ...modulesAround(resource)])
      .flatMap((module) => lookup(structure?.moduleDependencies ?? {}, module) ?? []);
    const needed = closureOf([...declared.filter(isTarget).flatMap(needs), ...ofLeftovers], needs);
    // A dependency on a whole module is one on the objects that are left over in it, too.
    const isWhollyNeeded = (module: string): boolean =>
      declared.every((one) => !one.startsWith(module) || needed.has(one));
    const isNeeded = ({ resource }: Change): boolean =>
      declared.includes(resource) ? needed.has(resource) : modulesAround(resource).some(isWhollyNeeded);
    return (change) => !isNamed(targets, change) && !isNeeded(change);
  }
  const wholly = declared.filter((resource) => excludes?.some((one) => names(one, resource)));
  const dependent = reachable(reversed(structure?.dependencies ?? {}), ...wholly);
  return (change) => isNamed(excludes ?? [], change) || dependent.has(change.resource);
}

/** For `module.a.module.b.x.y`: `module.a.` and `module.a.module.b.`. */
function modulesAround(resource: string): string[] {
  const calls = resource.match(/module\.[\w-]+\./gy) ?? [];
  return calls.map((_, depth) => calls.slice(0, depth + 1).join(""));
}

function among(resources: readonly string[]): (resource: string) => boolean {
  return (resource) => resources.includes(resource);
}
