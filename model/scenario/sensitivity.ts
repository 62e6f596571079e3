import { lookup } from "../../support/records.js";
import { type Field, fieldsIn, isComputed } from "../values/type.js";
import { type Site, sitesOf } from "./expression.js";
import { configSites, findResource, type Resource, type Scenario, schemaOf } from "./scenario.js";

export function hasSensitivePart(field: Field | undefined): boolean {
  return field !== undefined && [field, ...fieldsIn(field.type)].some(({ sensitive }) => sensitive);
}

/** Whether any part of a top-level field is sensitive in any step: by its schema, a call or a reference. */
export function maybeSensitive(scenario: Scenario, resource: Resource, name: string): boolean {
  if (hasSensitivePart(lookup(schemaOf(scenario, resource.type).type.fields, name))) return true;
  return scenario.steps.some((step) => {
    const version = findResource(step, resource.name);
    return (version ? configSites(scenario, version) : []).some(({ path, expression }) => {
      if (path[0] !== name) return false;
      if (expression.sensitive || expression.kind !== "reference") return expression.sensitive;
      const source = findResource(step, expression.resource);
      return source && maybeSensitive(scenario, source, expression.attribute);
    });
  });
}

/** The strings that a scenario writes only where they are sensitive. */
export function secretStrings(scenario: Scenario): string[] {
  const sites = scenario.steps.flatMap((step) =>
    step.resources.flatMap((resource) => {
      const events = (step.events ?? []).filter((event) => event.resource === resource.name);
      const written = [resource.config, ...events.flatMap((event) => ("values" in event ? [event.values] : []))];
      return written.flatMap((values) => sitesOf(schemaOf(scenario, resource.type).type, values));
    }),
  );
  const strings = (hidden: boolean): string[] =>
    sites.flatMap((site) =>
      site.expression.kind === "string" && isHidden(site) === hidden ? [site.expression.value] : [],
    );
  // A provider that ignores case keeps a secret where the configuration has it openly in other case.
  const keys = sites.map(({ path }) => String(path.at(-1)));
  const open = [...strings(false), ...keys].map((text) => text.toLowerCase());
  const released = releasedStrings(scenario);
  return [...new Set(strings(true))].filter(
    (secret) => !released.includes(secret) && !open.some((text) => text.includes(secret.toLowerCase())),
  );
}

/** A computed attribute keeps its value when it is unset, and the `sensitive()` call goes with the setting. */
function releasedStrings(scenario: Scenario): string[] {
  const stringsAt = (sites: readonly Site[]): string[] =>
    sites.flatMap(({ expression }) => (expression.kind === "string" ? [expression.value] : []));
  const outlivesCall = (site: Site): boolean => {
    const fields = [...site.above, site].map(({ field }) => field);
    return fields.some(isComputed) && !fields.some((field) => field?.sensitive);
  };
  return scenario.steps.flatMap((step, index) =>
    step.resources.flatMap((resource) => {
      const next = findResource(scenario.steps[index + 1], resource.name);
      const kept = next && stringsAt(configSites(scenario, next));
      return kept
        ? stringsAt(configSites(scenario, resource).filter(outlivesCall)).filter((text) => !kept.includes(text))
        : [];
    }),
  );
}

/** Whether the schema or a `sensitive()` call covers a site. */
export function isHidden(site: Site): boolean {
  return [...site.above, site].some(({ expression, field }) => expression.sensitive || field?.sensitive);
}
