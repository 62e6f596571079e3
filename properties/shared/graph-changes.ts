import { sorted } from "../../features/traits.js";
import { possibleDependencies } from "../../model/scenario/dependencies.js";
import { instancesIn, type Step } from "../../model/scenario/scenario.js";
import type { StepTrace } from "../../model/trace/trace.js";
import { type Edges, reachable } from "../../support/graph.js";
import { type Dictionary, lookup, mapValues } from "../../support/records.js";
import type { Case } from "../property.js";

interface Graph {
  readonly edges: Edges;
  /** Those that set `create_before_destroy` themselves. */
  readonly createdFirst: readonly string[];
  /** The keys of each resource's instances. */
  readonly instances: Dictionary<readonly unknown[]>;
  readonly hasFailed: boolean;
}

/** How a step's graph differs from those that made the state. One cycle is told from another by these. */
export function graphChanges({ scenario, trace }: Pick<Case, "scenario" | "trace">, index: number): string[] {
  if (!scenario && trace.steps.some(({ declared }) => declared?.structure?.hasMoves)) return [];
  const graphs = scenario ? scenario.steps.map(generatedGraph) : trace.steps.map(writtenGraph);
  const [now, before] = [graphs[index] as Graph, graphs.slice(0, index)];
  // A failed apply can leave its dependencies in the state beside older ones, whatever the configuration says now.
  const failed = before.filter(({ hasFailed }) => hasFailed);
  const changes = before.flatMap((then) =>
    Object.entries(then.instances).flatMap(([name, keys]) => {
      const left = lookup(now.instances, name);
      const stays = left !== undefined && keys.every((key) => left.includes(key));
      const needed = [...reachable(then.edges, name)];
      const isTurned = [now, ...failed].some(({ edges }) => reachable(edges, ...needed).has(name));
      return [
        !stays && "an instance goes",
        needed.some((other) => !stays || !reachable(now.edges, name).has(other)) && "a dependency is dropped",
        isTurned && "a dependency is turned round",
        isCreatedFirst(now, name) && !isCreatedFirst(then, name) && "create_before_destroy spreads",
      ];
    }),
  );
  return sorted(changes);
}

function isCreatedFirst({ edges, createdFirst }: Graph, name: string): boolean {
  return createdFirst.includes(name) || reachable(edges, ...createdFirst).has(name);
}

function generatedGraph(step: Step): Graph {
  const { resources, events = [] } = step;
  return {
    edges: Object.fromEntries(resources.map((one) => [one.name, possibleDependencies(step, one)])),
    createdFirst: resources.filter(({ createBeforeDestroy }) => createBeforeDestroy).map(({ name }) => name),
    instances: Object.fromEntries(resources.map((one) => [one.name, instancesIn(step, one)])),
    hasFailed: events.some(({ kind }) => kind === "fail"),
  };
}

/** Only the engine knows the instances of hand-written HCL, so one is seen to go only with its whole resource. */
function writtenGraph({ declared, failures }: StepTrace): Graph {
  const { possibleDependencies: edges = {}, createdFirst = [] } = declared?.structure ?? {};
  const hasFailed = failures.some(({ phase }) => phase === "apply");
  return { edges, createdFirst, instances: mapValues(edges, () => []), hasFailed };
}
