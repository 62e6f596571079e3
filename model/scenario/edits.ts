import { type Expression, NO_INSTANCE, rewrite } from "./expression.js";
import type { Step } from "./scenario.js";

/** A step without a resource. What referred to it gets a literal in its place, or goes too. */
export function withoutResource(step: Step, name: string): Step {
  const detach = (part: Expression): Expression =>
    part.kind === "reference" && part.resource === name ? { kind: "string", value: NO_INSTANCE } : part;
  const resources = step.resources
    .filter((resource) => resource.name !== name)
    .map(({ replaceTriggeredBy: trigger, ...resource }) => ({
      ...resource,
      config: rewrite(resource.config, detach),
      replaceTriggeredBy: trigger?.resource === name ? undefined : trigger,
    }));
  return {
    ...step,
    resources,
    outputs: unlessEmpty(step.outputs?.filter(({ resource }) => resource !== name)),
    events: unlessEmpty(step.events?.filter(({ resource }) => resource !== name)),
  };
}

/** Keeps empty lists out of scenarios, so that equal scenarios have equal JSON. */
export function unlessEmpty<T>(items: readonly T[] | undefined): readonly T[] | undefined {
  return items?.length ? items : undefined;
}
