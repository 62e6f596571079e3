import { type Dictionary, mapValues } from "../../support/records.js";
import { type Expression, NO_INSTANCE, rewrite } from "./expression.js";
import type { Call, Resource, Step } from "./scenario.js";

/** A step without a resource. What referred to it gets a literal in its place, or goes too. */
export function withoutResource(step: Step, name: string): Step {
  const isOther = (other: string): boolean => other !== name;
  const resources = step.resources.filter((resource) => isOther(resource.name));
  const calls = mapValues(step.calls ?? {}, (call, key) =>
    resources.some(({ module }) => module?.includes(key))
      ? { ...call, dependsOn: unlessEmpty(call.dependsOn?.filter(isOther)) }
      : undefined,
  );
  return {
    ...step,
    resources: resources.map((resource) => dependingOnlyOn(resource, isOther)),
    outputs: unlessEmpty(step.outputs?.filter(({ resource }) => isOther(resource))),
    events: unlessEmpty(step.events?.filter(({ resource }) => isOther(resource))),
    calls: unlessBlank(calls),
    forgotten: unlessEmpty(step.forgotten?.filter(isOther)),
  };
}

/** A resource that names no others than those which `stay`. */
export function dependingOnlyOn(resource: Resource, stays: (name: string) => boolean): Resource {
  const { config, replaceTriggeredBy: trigger, dependsOn } = resource;
  const detach = (part: Expression): Expression =>
    part.kind === "reference" && !stays(part.resource) ? { kind: "string", value: NO_INSTANCE } : part;
  return {
    ...resource,
    config: rewrite(config, detach),
    replaceTriggeredBy: trigger && stays(trigger.resource) ? trigger : undefined,
    dependsOn: unlessEmpty(dependsOn?.filter(stays)),
  };
}

/** The calls that have any setting, if there are any. */
export function unlessBlank(calls: Dictionary<Call>): Step["calls"] {
  const set = mapValues(calls, (call) => (Object.values(call).some((one) => one !== undefined) ? call : undefined));
  return Object.keys(set).length > 0 ? set : undefined;
}

/** Keeps empty lists out of scenarios, so that equal scenarios have equal JSON. */
export function unlessEmpty<T>(items: readonly T[] | undefined): readonly T[] | undefined {
  return items?.length ? items : undefined;
}
