import { lookup } from "../../support/records.js";
import type { DeclaredSecrets } from "../trace/declared.js";
import { type Field, fieldsIn, isComputed } from "../values/type.js";
import { addressOf } from "./address.js";
import { type Site, sitesOf } from "./expression.js";
import { findResource, type Resource, type ResourceScenario, type Step } from "./scenario.js";
import { configSites, schemaOf } from "./schemas.js";

export function hasSensitivePart(field: Field | undefined): boolean {
  return field !== undefined && [field, ...fieldsIn(field.type)].some(({ sensitive }) => sensitive);
}

/** Whether any part of a top-level field is sensitive in any step: by its schema, a call or a reference. */
export function maybeSensitive(
  scenario: ResourceScenario,
  resource: Resource,
  name: string,
  followed: Set<string> = new Set(),
): boolean {
  // No step has a cycle, but a reference can point one way in one step and the other way in the next.
  const field = `${resource.name}.${name}`;
  if (followed.has(field)) return false;
  followed.add(field);
  if (hasSensitivePart(lookup(schemaOf(scenario, resource.type).type.fields, name))) return true;
  return scenario.steps.some((step) => {
    const version = findResource(step, resource.name);
    return (version ? configSites(scenario, version) : []).some(({ path, expression }) => {
      if (path[0] !== name) return false;
      if (expression.sensitive || expression.kind !== "reference") return expression.sensitive;
      const source = findResource(step, expression.resource);
      return source && maybeSensitive(scenario, source, expression.attribute, followed);
    });
  });
}

/** What a step's configuration and events write. Keys are never sensitive. */
export function writtenStrings(scenario: ResourceScenario, step: Step): { hidden: string[]; open: string[] } {
  const sites = step.resources.flatMap((resource) => {
    const events = (step.events ?? []).filter((event) => event.resource === resource.name);
    const written = [resource.config, ...events.flatMap((event) => ("values" in event ? [event.values] : []))];
    return written.flatMap((values) => sitesOf(schemaOf(scenario, resource.type).type, values));
  });
  return {
    hidden: stringsAt(sites.filter(isHidden)),
    open: [...stringsAt(sites.filter((site) => !isHidden(site))), ...sites.map(({ path }) => String(path.at(-1)))],
  };
}

/** The same, for a provider whose copies of a value only a run can show. */
export function secretsOfStep(scenario: ResourceScenario, step: Step): DeclaredSecrets {
  const { hidden, open } = writtenStrings(scenario, step);
  const places = step.resources.flatMap((resource) =>
    configSites(scenario, resource)
      .filter(isHidden)
      .map(({ path }) => `${addressOf(scenario, resource)}.${path[0]}`),
  );
  return { strings: hidden, variables: [], outputs: [], places, readers: [], open };
}

/** The strings that only a `sensitive()` call hid in a computed attribute, and that a step up to `last` stops setting. */
export function releasedStrings(scenario: ResourceScenario, last: number): string[] {
  const outlivesCall = (site: Site): boolean => {
    const fields = [...site.above, site].map(({ field }) => field);
    return fields.some(isComputed) && !fields.some((field) => field?.sensitive);
  };
  return scenario.steps.slice(0, last).flatMap((step, index) =>
    step.resources.flatMap((resource) => {
      const next = findResource(scenario.steps[index + 1], resource.name);
      const kept = next && stringsAt(configSites(scenario, next));
      return kept
        ? stringsAt(configSites(scenario, resource).filter(outlivesCall)).filter((text) => !kept.includes(text))
        : [];
    }),
  );
}

function stringsAt(sites: readonly Site[]): string[] {
  return sites.flatMap(({ expression }) => (expression.kind === "string" ? [expression.value] : []));
}

/** Whether the schema or a `sensitive()` call covers a site. */
export function isHidden(site: Site): boolean {
  return [...site.above, site].some(({ expression, field }) => expression.sensitive || field?.sensitive);
}
