import type { Violation } from "../model/findings/violation.js";
import { childExpressions, type Expression, settled, sitesOf } from "../model/scenario/expression.js";
import {
  addressOf,
  configSites,
  type Resource,
  type Scenario,
  schemaOf,
  VARIABLES,
} from "../model/scenario/scenario.js";
import { lookup, uniqueBy } from "../support/records.js";

// A real provider's defect is in one attribute of one type, and a module's in one variable, so these traits name
// them: `random_pet.prefix`, `random_pet.prefix is empty`. Like all traits, they keep their names once released.

export function realTraits(scenario: Scenario): string[] {
  const resources = scenario.steps.flatMap((step) => step.resources);
  const prerequisites = resources
    .flatMap((resource) => configSites(scenario, resource))
    .flatMap(({ expression }) => (expression.kind === "reference" ? [expression.resource] : []));
  return uniqueBy(resources, ({ name }) => name).flatMap(({ name, type }) => {
    const title = schemaOf(scenario, type).real ?? VARIABLES;
    if (prerequisites.includes(name)) return [];
    const versions = resources.filter((resource) => resource.name === name);
    const fields = Object.entries(schemaOf(scenario, type).type.fields);
    return [
      ...(scenario.provider ? [title] : []),
      ...fields.flatMap(([field, { presence }]) =>
        fieldTraits(field, versions)
          // That a module's required variable is set says nothing of a defect.
          .filter((trait) => trait !== "" || !scenario.module || presence !== "required")
          .map((trait) => `${title}.${field}${trait}`),
      ),
    ];
  });
}

/**
 * Where a violation is, so that a defect in one attribute never stands for one in another. Which of a resource's
 * computed attributes go wrong depends on the values, so those count as the resource.
 */
export function placeTrait(scenario: Scenario, { resource, path = [], step }: Violation): string[] {
  if (scenario.module) return resource ? [`at ${[resource, ...path.slice(0, 1)].join(".")}`] : [];
  const owner = scenario.steps[step]?.resources.find((one) => addressOf(scenario, one) === resource);
  if (!owner) return [];
  const { real, type } = schemaOf(scenario, owner.type);
  const field = lookup(type.fields, String(path[0]));
  return [field && field.presence !== "computed" ? `at ${real}.${path[0]}` : `at ${real}`];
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
