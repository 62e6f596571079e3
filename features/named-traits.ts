import { resourcesOf, versionsOf } from "../model/scenario/edit.js";
import { childExpressions, type Expression, referencesIn, settled, sitesOf } from "../model/scenario/expression.js";
import type { ModuleScenario, ResourceScenario } from "../model/scenario/scenario.js";
import { schemaOf } from "../model/scenario/schemas.js";
import { lookup, uniqueBy } from "../support/records.js";
import { sorted, structuralTraits } from "./traits.js";

// A real provider's defect is in one attribute of one type, and a module's in one variable, so these traits name
// them: `random_pet.prefix`, `random_pet.prefix is empty`. Like all traits, they keep their names once released.

/** A resource that is referred to is a fixed prerequisite, and has no traits of its own. */
export function providerTraits(scenario: ResourceScenario): string[] {
  const references = scenario.steps.flatMap(({ resources }) => resources.flatMap(({ config }) => referencesIn(config)));
  const fuzzed = resourcesOf(scenario).filter(({ name }) => !references.some(({ resource }) => resource === name));
  const own = fuzzed.flatMap((resource) => {
    const [{ real, type }, versions] = [schemaOf(scenario, resource.type), versionsOf(scenario, resource.name)];
    const ofFields = Object.keys(type.fields).flatMap((name) => {
      const settings = versions.map(({ config }) =>
        config.kind === "mapping" ? lookup(config.entries, name) : undefined,
      );
      const isIgnored = versions.some(({ ignore }) => ignore !== "all" && ignore?.some(([top]) => top === name));
      return [...fieldTraits(settings), ...(isIgnored ? [" is ignored"] : [])].map(
        (trait) => `${real}.${name}${trait}`,
      );
    });
    return [`${real}`, ...ofFields];
  });
  return sorted([...structuralTraits(scenario), ...own]);
}

export function moduleTraits({ variables, steps }: ModuleScenario): string[] {
  const traits = Object.entries(variables.fields).flatMap(([name, { presence }]) =>
    fieldTraits(steps.map((inputs) => lookup(inputs, name)))
      // That a required variable is set says nothing of a defect.
      .filter((trait) => trait !== "" || presence !== "required")
      .map((trait) => `var.${name}${trait}`),
  );
  return sorted(traits);
}

/** Says where a violation is, so that a defect in one attribute never stands for one in another. */
export function placeTrait(place: string): string {
  return `at ${place}`;
}

export function isPlaceTrait(trait: string): boolean {
  return trait.startsWith("at ");
}

/** `settings` are a field's in each step. */
function fieldTraits(settings: readonly (Expression | undefined)[]): string[] {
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
