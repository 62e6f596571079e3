import { FUZZED } from "../../hints/hint.js";
import { type Edit, editSteps } from "../../model/scenario/edit.js";
import { type Expression, partsOfExpression, referencesIn, rewrite } from "../../model/scenario/expression.js";
import { findResource, type Resource, type ResourceScenario, type Step } from "../../model/scenario/scenario.js";
import type { Chance } from "../../support/chance.js";

// What happens around the fuzzed object: others are made on its parent at the same time, or the parent is renamed.

const SIBLINGS = ["beta", "gamma"];

export function isSibling({ name }: Resource): boolean {
  return SIBLINGS.some((sibling) => name === sibling || name.endsWith(`_of_${sibling}`));
}

export const dropSiblings: Edit = editSteps((step) => ({
  ...step,
  resources: step.resources.filter((one) => !isSibling(one)),
}));

const isNamed = ({ config }: Resource): boolean => partsOfExpression(config).some(({ unique }) => unique);
const parentsOf = ({ config }: Resource): string[] => referencesIn(config).map(({ resource }) => resource);

function renamed(config: Expression, ending: string): Expression {
  return rewrite(config, (part) =>
    part.unique && part.kind === "string" ? { ...part, value: part.value + ending } : part,
  );
}

/** Two more objects like the fuzzed one. Each has another name or, where it has none, a parent of its own beside those that they share. */
export function withSiblings(chance: Chance, scenario: ResourceScenario): ResourceScenario {
  const [first] = scenario.steps as [Step];
  const fuzzed = findResource(first, FUZZED) as Resource;
  const everywhere = (name: string): boolean =>
    scenario.steps.every((step) => parentsOf(findResource(step, FUZZED) as Resource).includes(name));
  const leaves = first.resources.filter(
    (one) =>
      everywhere(one.name) &&
      isNamed(one) &&
      first.resources.every((other) => other === fuzzed || !parentsOf(other).includes(one.name)),
  );
  if (parentsOf(fuzzed).length < (isNamed(fuzzed) ? 1 : 2) || (!isNamed(fuzzed) && leaves.length === 0))
    return scenario;
  const own = isNamed(fuzzed) ? undefined : chance.pick(leaves);
  const steps = scenario.steps.map((step) => {
    const version = findResource(step, FUZZED) as Resource;
    const more = SIBLINGS.flatMap((name): Resource[] => {
      const parent = own && { ...own, name: `${own.name}_of_${name}`, config: renamed(own.config, name.slice(0, 1)) };
      const config = rewrite(renamed(version.config, name.slice(0, 1)), (part) =>
        parent && part.kind === "reference" && part.resource === own.name ? { ...part, resource: parent.name } : part,
      );
      return [...(parent ? [parent] : []), { ...version, name, config }];
    });
    return { ...step, resources: [...step.resources, ...more] };
  });
  // An object's later life is judged where it is alone.
  return { ...scenario, steps, sequels: undefined } as ResourceScenario;
}

/** One of the fuzzed object's parents has another name from the second step on. */
export function withRenamedParent(chance: Chance, scenario: ResourceScenario): ResourceScenario {
  const parents = (scenario.steps[0]?.resources ?? []).filter((one) => one.name !== FUZZED && isNamed(one));
  if (parents.length === 0 || scenario.steps.some((step) => findResource(step, FUZZED)?.ignore)) return scenario;
  const { name } = chance.pick(parents);
  const steps = scenario.steps.map((step, index) => ({
    ...step,
    resources: step.resources.map((one) =>
      index > 0 && one.name === name ? { ...one, config: renamed(one.config, "r") } : one,
    ),
  }));
  return { ...scenario, steps, sequels: undefined } as ResourceScenario;
}
