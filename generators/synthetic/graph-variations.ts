import { flawOf } from "../../features/features.js";
import {
  callsOf,
  type Edit,
  editCall,
  editResource,
  inTurn,
  renameCall,
  resourcesOf,
} from "../../model/scenario/edit.js";
import {
  callKeys,
  callNamed,
  findResource,
  instanceKeys,
  MOVED,
  type Resource,
  type ResourceScenario,
  type Step,
} from "../../model/scenario/scenario.js";
import { schemaOf } from "../../model/scenario/schemas.js";
import type { Random } from "../random.js";

/** A graph with more of the language in it. Each variation that would give it a flaw is left out. */
export function varied(random: Random, graph: ResourceScenario): ResourceScenario {
  return [switchOff, aliasProviders, narrowTriggers, moveAcrossTypes, moveInstances, moveCalls]
    .flatMap((variations) => variations(random, graph))
    .reduce((sofar, edit) => (flawOf(edit(sofar)) ? sofar : edit(sofar)), graph);
}

type Variations = (random: Random, graph: ResourceScenario) => Edit[];

/** The edit in one step after the first, and in all that follow it. */
function fromSomeStep(random: Random, { steps }: ResourceScenario, edit: (index: number, from: number) => Edit): Edit {
  const from = random.between(1, steps.length - 1);
  return inTurn(...[...steps.keys()].slice(from).map((index) => edit(index, from)));
}

function managedIn(graph: ResourceScenario): Resource[] {
  return resourcesOf(graph).filter(({ type }) => !schemaOf(graph, type).dataSource);
}

const switchOff: Variations = (random, graph) => [
  ...resourcesOf(graph).flatMap(({ name }) =>
    random.uses("enabled", 0.4)
      ? graph.steps.map((_, index) => {
          const enabled = random.chance(0.6);
          return editResource(name, (one) => ({ ...one, enabled }), index);
        })
      : [],
  ),
  ...callsOf(graph)
    .filter(() => random.uses("enabled", 0.4))
    .map((name) => editCall(name, (call) => ({ ...call, repeat: "enabled", doubled: undefined }))),
];

const aliasProviders: Variations = (random, graph) => {
  const atSomeTime = (edit: (index?: number) => Edit): Edit[] =>
    random.uses("provider-aliases", 0.5) ? [random.chance(0.6) ? edit() : fromSomeStep(random, graph, edit)] : [];
  return [
    ...resourcesOf(graph).flatMap(({ name }) =>
      atSomeTime((index) => editResource(name, (one) => ({ ...one, aliased: true }), index)),
    ),
    ...callsOf(graph).flatMap((name) =>
      atSomeTime((index) => editCall(name, (call) => ({ ...call, aliased: true }), index)),
    ),
  ];
};

const narrowTriggers: Variations = (random, graph) =>
  managedIn(graph).flatMap(({ name }) =>
    (["first", "own"] as const)
      .filter(() => random.uses("replace-triggered-by", 0.5))
      .map((instance) =>
        editResource(name, ({ replaceTriggeredBy: trigger, ...one }) => ({
          ...one,
          replaceTriggeredBy: trigger && { ...trigger, instance },
        })),
      ),
  );

const moveAcrossTypes: Variations = (random, graph) =>
  managedIn(graph)
    .filter(() => random.uses("moved-across-types", 0.4))
    .map(({ name }) =>
      fromSomeStep(random, graph, (index) => editResource(name, (one) => ({ ...one, retyped: true }), index)),
    );

/** Where a resource's first instance has another key than in the step before, a `moved` block may say so. */
const moveInstances: Variations = (random, { steps }) =>
  steps.flatMap(({ resources }, index) =>
    resources.flatMap(({ name }) => {
      const was = findResource(steps[index - 1], name);
      if (!was || !random.uses("moved-instances", 0.7)) return [];
      const formerKey = instanceKeys(was).at(-1) ?? null;
      return [editResource(name, (one) => ({ ...one, formerKey }), index)];
    }),
  );

const moveCalls: Variations = (random, graph) =>
  callsOf(graph).flatMap((name) => {
    if (random.uses("moved-modules", 0.5))
      return [fromSomeStep(random, graph, (index) => renameCall(name, name + MOVED, index))];
    if (!random.uses("moved-instances", 0.25)) return [];
    const repeat = random.pick([undefined, "count", "for_each"] as const);
    const rekeyed = (index: number, from: number): Edit => {
      const formerKey =
        index === from ? (callKeys(callNamed(graph.steps[from - 1] as Step, name))[0] ?? null) : undefined;
      return editCall(name, (call) => ({ ...call, repeat, formerKey, doubled: repeat && call.doubled }), index);
    };
    return [fromSomeStep(random, graph, rekeyed)];
  });
