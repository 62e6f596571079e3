import { lookup, uniqueBy } from "../../support/records.js";
import type { Traversal } from "../values/path.js";
import type { Schema } from "../values/schema.js";
import type { Expression } from "./expression.js";
import { unlessBlank, unlessEmpty } from "./removal.js";
import { type Call, callNamed, type Event, type Resource, type ResourceScenario, type Step } from "./scenario.js";

/** A change to a scenario. It does nothing where what it is about is gone, so that edits can be combined. */
export type Edit<S = ResourceScenario> = (scenario: S) => S;

/** Proposes edits of one kind. They need not give a valid or a smaller scenario: the shrinker sees to that. */
export type Pass<S = ResourceScenario> = (scenario: S) => Edit<S>[];

/** Each resource once, as it first appears. */
export function resourcesOf({ steps }: ResourceScenario): Resource[] {
  return uniqueBy(
    steps.flatMap((step) => step.resources),
    ({ name }) => name,
  );
}

/** The name of each module call, once. */
export function callsOf({ steps }: Pick<ResourceScenario, "steps">): string[] {
  return uniqueBy(steps.flatMap(({ resources }) => resources.flatMap(({ module = [] }) => module)));
}

/** A resource in each step that has it. */
export function versionsOf({ steps }: ResourceScenario, name: string): Resource[] {
  return steps.flatMap(({ resources }) => resources.filter((resource) => resource.name === name));
}

/** A resource's configurations and remote values, each with its step. */
export function valuesOf({ steps }: ResourceScenario, name: string): { step: number; values: Expression }[] {
  return steps.flatMap(({ resources, events = [] }, step) => [
    ...resources.flatMap((resource) => (resource.name === name ? [{ step, values: resource.config }] : [])),
    ...events.flatMap((event) =>
      event.resource === name && "values" in event ? [{ step, values: event.values }] : [],
    ),
  ]);
}

export function inTurn<S = ResourceScenario>(...edits: readonly Edit<S>[]): Edit<S> {
  return (scenario) => edits.reduce((sofar, edit) => edit(sofar), scenario);
}

/** Here and below, `only` limits the edit to one step. */
export function editSteps(change: (step: Step) => Step, only?: number): Edit {
  return (scenario) => ({
    ...scenario,
    steps: scenario.steps.map((step, index) => ((only ?? index) === index ? change(step) : step)),
  });
}

export function editCall(name: string, change: (call: Call) => Call, only?: number): Edit {
  const inStep = (step: Step): Step =>
    step.resources.some(({ module }) => module?.includes(name))
      ? { ...step, calls: unlessBlank({ ...step.calls, [name]: change(callNamed(step, name)) }) }
      : step;
  return editSteps(inStep, only);
}

/** An edit for each call. */
export function editCalls(scenario: ResourceScenario, change: (call: Call) => Call): Edit[] {
  return callsOf(scenario).map((name) => editCall(name, change));
}

export function renameCall(name: string, to: string, only?: number): Edit {
  const renamed = (call: string): string => (call === name ? to : call);
  const inStep = ({ resources, calls, ...step }: Step): Step => ({
    ...step,
    resources: resources.map((one) => ({ ...one, module: one.module?.map(renamed) })),
    calls: calls && Object.fromEntries(Object.entries(calls).map(([call, settings]) => [renamed(call), settings])),
  });
  return editSteps(inStep, only);
}

export function dropEvents({ kind, resource }: Pick<Event, "kind" | "resource">, only?: number): Edit {
  const isOther = (event: Event): boolean => event.kind !== kind || event.resource !== resource;
  return editSteps((step) => ({ ...step, events: unlessEmpty(step.events?.filter(isOther)) }), only);
}

export function editResource(name: string, change: (resource: Resource) => Resource, only?: number): Edit {
  const inStep = (step: Step): Step => ({
    ...step,
    resources: step.resources.map((resource) => (resource.name === name ? change(resource) : resource)),
  });
  return editSteps(inStep, only);
}

export function editValues(name: string, change: (values: Expression) => Expression, only?: number): Edit {
  const inEvents = (step: Step): Step => ({
    ...step,
    events: step.events?.map((event) =>
      event.resource === name && "values" in event ? { ...event, values: change(event.values) } : event,
    ),
  });
  return inTurn(
    editResource(name, (resource) => ({ ...resource, config: change(resource.config) }), only),
    editSteps(inEvents, only),
  );
}

export function editIgnores(name: string, change: (path: Traversal) => Traversal | undefined): Edit {
  return editResource(name, ({ ignore, ...resource }) => ({
    ...resource,
    ignore:
      typeof ignore === "object"
        ? unlessEmpty(uniqueBy(ignore.flatMap((path) => [change(path) ?? []]).filter((path) => path.length > 0)))
        : ignore,
  }));
}

export function editSchema(type: string, change: (schema: Schema) => Schema): Edit {
  return (scenario) => {
    const schema = lookup(scenario.schemas, type);
    return schema ? { ...scenario, schemas: { ...scenario.schemas, [type]: change(schema) } } : scenario;
  };
}
