import { sorted } from "../../features/traits.js";
import { possibleDependencies } from "../../model/scenario/dependencies.js";
import { findResource, instancesIn, type ResourceScenario, type Step } from "../../model/scenario/scenario.js";
import { type Edges, reachable } from "../../support/graph.js";

/** How a step's graph differs from those that made the state. One cycle is told from another by these. */
export function graphChanges({ steps }: ResourceScenario, index: number): string[] {
  const step = steps[index] as Step;
  const now = graphOf(step);
  const before = steps.slice(0, index);
  // A failed apply can leave its dependencies in the state beside older ones, whatever the configuration says now.
  const failed = before.filter(({ events }) => events?.some(({ kind }) => kind === "fail")).map(graphOf);
  const changes = before.flatMap((earlier) => {
    const then = graphOf(earlier);
    return earlier.resources.flatMap((was) => {
      const is = findResource(step, was.name);
      const stays = is !== undefined && instancesIn(earlier, was).every((key) => instancesIn(step, is).includes(key));
      const needed = [...reachable(then.edges, was.name)];
      const isTurned = [now, ...failed].some(({ edges }) => reachable(edges, ...needed).has(was.name));
      return [
        !stays && "an instance goes",
        needed.some((name) => !stays || !reachable(now.edges, was.name).has(name)) && "a dependency is dropped",
        isTurned && "a dependency is turned round",
        now.createdFirst.includes(was.name) && !then.createdFirst.includes(was.name) && "create_before_destroy spreads",
      ];
    });
  });
  return sorted(changes);
}

function graphOf(step: Step): { readonly edges: Edges; readonly createdFirst: readonly string[] } {
  const edges = Object.fromEntries(step.resources.map((one) => [one.name, possibleDependencies(step, one)]));
  const own = step.resources.filter(({ createBeforeDestroy }) => createBeforeDestroy).map(({ name }) => name);
  return { edges, createdFirst: [...own, ...reachable(edges, ...own)] };
}
