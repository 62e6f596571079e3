import { strayFromHints } from "../../hints/fit.js";
import type { Hints } from "../../hints/load.js";
import { addressOf } from "../../model/scenario/address.js";
import { childExpressions } from "../../model/scenario/expression.js";
import { findResource, type Resource, type ResourceScenario, type Step } from "../../model/scenario/scenario.js";
import { schemaOf } from "../../model/scenario/schemas.js";
import { secretsOfStep } from "../../model/scenario/sensitivity.js";
import type { Declared } from "../../model/trace/declared.js";
import { lookup, mapValues } from "../../support/records.js";

/** What a step of a real provider's scenario and the hints tell the properties. */
export function declaredBy(scenario: ResourceScenario, step: Step, hints: Hints): Declared {
  const typeOf = (resource: Resource): string => schemaOf(scenario, resource.type).real ?? "";
  return {
    unsettled: step.resources.flatMap((resource) =>
      hints.unsettled(typeOf(resource)).map((name) => `${addressOf(scenario, resource)}.${name}`),
    ),
    configured: step.resources.flatMap((resource) =>
      childExpressions(resource.config)
        .filter(([, { kind }]) => kind !== "null")
        .map(([name]) => `${addressOf(scenario, resource)}.${name}`),
    ),
    unvalidated: step.resources
      .filter((resource) => straysOnceIgnored(scenario, step, resource, hints))
      .map((resource) => addressOf(scenario, resource)),
    sensitive: secretsOfStep(scenario, step),
  };
}

/** The others stay as they are written, so it is this one that strays if any does. */
function straysOnceIgnored(scenario: ResourceScenario, step: Step, resource: Resource, hints: Hints): boolean {
  if (!resource.ignore) return false;
  const resources = step.resources.map((one) => (one === resource ? asIgnored(scenario, one) : one));
  return strayFromHints({ ...scenario, steps: [{ ...step, resources }] }, hints) !== undefined;
}

/** Each wholly ignored attribute keeps its first setting. Validators never see that configuration. */
function asIgnored(scenario: ResourceScenario, resource: Resource): Resource {
  const { name, config, ignore = [] } = resource;
  const first = findResource(scenario.steps[0], name)?.config;
  if (ignore === "all" || config.kind !== "mapping" || first?.kind !== "mapping") return resource;
  const isIgnored = (key: string): boolean => ignore.some((path) => path.length === 1 && path[0] === key);
  const entries = mapValues({ ...config.entries, ...first.entries }, (_, key) =>
    lookup(isIgnored(key) ? first.entries : config.entries, key),
  );
  return { ...resource, config: { ...config, entries } };
}
