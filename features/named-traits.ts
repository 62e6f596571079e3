import { resourcesOf, versionsOf } from "../model/scenario/edit.js";
import { childExpressions, type Expression, referencesIn, settled, sitesOf } from "../model/scenario/expression.js";
import { type Resource, type Scenario, VARIABLES } from "../model/scenario/scenario.js";
import { schemaOf } from "../model/scenario/schemas.js";
import type { Schema } from "../model/values/schema.js";
import { lookup, uniqueBy } from "../support/records.js";
import { sorted, structuralTraits } from "./traits.js";

// A real provider's defect is in one attribute of one type, and a module's in one variable, so these traits name
// them: `random_pet.prefix`, `random_pet.prefix is empty`. Like all traits, they keep their names once released.

export function providerTraits(scenario: Scenario): string[] {
  return namedTraits(scenario, ({ real, type }, versions) => [
    `${real}`,
    ...Object.keys(type.fields).flatMap((name) =>
      fieldTraits(name, versions).map((trait) => `${real}.${name}${trait}`),
    ),
  ]);
}

export function moduleTraits(scenario: Scenario): string[] {
  return namedTraits(scenario, ({ type }, versions) =>
    Object.entries(type.fields).flatMap(([name, { presence }]) =>
      fieldTraits(name, versions)
        // That a required variable is set says nothing of a defect.
        .filter((trait) => trait !== "" || presence !== "required")
        .map((trait) => `${VARIABLES}.${name}${trait}`),
    ),
  );
}

/** A resource that is referred to is a fixed prerequisite, and has no traits of its own. */
function namedTraits(
  scenario: Scenario,
  traitsOf: (schema: Schema, versions: readonly Resource[]) => string[],
): string[] {
  const references = scenario.steps.flatMap(({ resources }) => resources.flatMap(({ config }) => referencesIn(config)));
  const prerequisites = references.map(({ resource }) => resource);
  const own = resourcesOf(scenario)
    .filter(({ name }) => !prerequisites.includes(name))
    .flatMap(({ name, type }) => traitsOf(schemaOf(scenario, type), versionsOf(scenario, name)));
  return sorted([...structuralTraits(scenario), ...own]);
}

/** Says where a violation is, so that a defect in one attribute never stands for one in another. */
export function placeTrait(place: string): string {
  return `at ${place}`;
}

export function isPlaceTrait(trait: string): boolean {
  return trait.startsWith("at ");
}

function fieldTraits(name: string, versions: readonly Resource[]): string[] {
  const settings = versions.map(({ config }) => (config.kind === "mapping" ? lookup(config.entries, name) : undefined));
  const set = settings.flatMap((one) => (one && (one.kind !== "null" || one.unknown) ? [one] : []));
  const inner = set.flatMap((one) => sitesOf("dynamic", one).map(({ expression }) => expression));
  const parts = [...set, ...inner];
  const contentOf = (one: Expression | undefined): string =>
    JSON.stringify(one && one.kind !== "null" ? settled(one) : null);
  const traits = [
    set.length > 0 && "",
    uniqueBy(settings, contentOf).length > 1 && " changes",
    parts.some(({ unknown }) => unknown) && " is unknown",
    parts.some(({ sensitive }) => sensitive) && " is sensitive",
    ...set.map((one) => boundaryOf(one) && ` is ${boundaryOf(one)}`),
    ...inner.map((one) => boundaryOf(one) && ` holds ${boundaryOf(one)}`),
    versions.some(({ ignore }) => ignore !== "all" && ignore?.some(([top]) => top === name)) && " is ignored",
  ];
  return traits.filter((trait) => typeof trait === "string");
}

function boundaryOf(expression: Expression): string | undefined {
  switch (expression.kind) {
    case "null":
      return "null";
    case "string":
      return expression.value === "" ? "empty" : undefined;
    case "number": {
      const number = Number(expression.value);
      if (Math.abs(number) >= 2 ** 31 - 1) return "huge";
      return number === 0 ? "zero" : number < 0 ? "negative" : Number.isInteger(number) ? undefined : "fractional";
    }
    case "sequence":
    case "mapping":
      return childExpressions(expression).length === 0 ? "empty" : undefined;
    default:
      return undefined;
  }
}
