import { versionsOf } from "../model/scenario/edit.js";
import type { Expression } from "../model/scenario/expression.js";
import { rewrite, sitesOf } from "../model/scenario/expression.js";
import { configFlaw } from "../model/scenario/flaws.js";
import type { Inputs, ModuleScenario } from "../model/scenario/scenario.js";
import { instanceKeys, type Resource, type ResourceScenario, type Step } from "../model/scenario/scenario.js";
import { UPSTREAM } from "../model/scenario/schemas.js";
import { asMapping } from "../model/scenario/variables.js";
import type { Path } from "../model/values/path.js";
import { fieldsOf } from "../model/values/type.js";
import { firstOf, lookup } from "../support/records.js";
import type { Hints } from "./hint.js";
import { VARIABLES } from "./hint.js";
import { fingerprint, misfit } from "./misfit.js";

const MAX_STEPS = 8;
const MAX_INSTANCES = 3;
const UNNAMED: Expression = { kind: "string", value: "", unique: true };
/** All that hinted scenarios use. Whatever else the model has or gains is refused. */
const RESOURCE_SETTINGS = ["name", "type", "config", "ignore", "repeat", "createBeforeDestroy", "replace"];

/**
 * Why a scenario is outside the hints, if it is. This guards the replay of other people's files, so it goes by the
 * schemas that the hints were loaded with, and refuses whatever the hints have no word for.
 */
export function strayFromHints(scenario: ResourceScenario, hints: Hints): string | undefined {
  if (scenario.steps.length > MAX_STEPS) return `it has more than ${MAX_STEPS} steps`;
  for (const [index, step] of scenario.steps.entries()) {
    const problem = stepProblem(scenario, step, hints);
    if (problem) return `step ${index + 1}: ${problem}`;
  }
  return undefined;
}

/** The same for a module's inputs. */
export function strayInputs({ steps }: ModuleScenario, hints: Hints): string | undefined {
  const type = lookup(hints.schemas, VARIABLES)?.type ?? "dynamic";
  const problemIn = (inputs: Inputs): string | undefined => {
    const stranger = Object.keys(inputs).find((name) => !lookup(fieldsOf(type), name));
    if (stranger !== undefined) return `the module has no variable ${JSON.stringify(stranger)}`;
    const flaw = configFlaw(type, asMapping(inputs));
    if (flaw) return `the module doesn't fit its schema: ${flaw}`;
    const found = misfit({ type, hint: hints.of(VARIABLES), isBlock: true, inModule: true }, asMapping(inputs));
    return found && `var${spell(found.path)} ${found.problem}`;
  };
  if (steps.length > MAX_STEPS) return `it has more than ${MAX_STEPS} steps`;
  return firstOf([...steps.entries()], ([index, inputs]) => {
    const problem = problemIn(inputs);
    return problem && `step ${index + 1}: ${problem}`;
  });
}

function stepProblem(
  scenario: ResourceScenario,
  { resources, events, outputs }: Step,
  hints: Hints,
): string | undefined {
  if (events?.length || outputs?.length) return "it has events or outputs";
  if (new Set(resources.map(({ name }) => name)).size < resources.length) return "two resources have the same name";
  const prerequisites: string[] = [];
  for (const resource of resources) {
    const problem = declarationProblem(scenario, resource, hints);
    if (problem) return `${resource.name} ${problem}`;
    const isFixed = isPrerequisite(scenario, resource, hints);
    const found =
      (isFixed ? undefined : valueProblem(scenario, resource, hints)) ?? looseReference(resource, prerequisites);
    if (found) return found;
    if (isFixed) prerequisites.push(resource.name);
  }
  return resources.length - prerequisites.length > MAX_INSTANCES ? "it has too many resources" : undefined;
}

function settingsBeyond(holder: object, allowed: readonly string[]): string[] {
  return Object.entries(holder).flatMap(([name, value]) => (value === undefined || allowed.includes(name) ? [] : name));
}

function realType({ schemas }: ResourceScenario, resource: Resource): string {
  return lookup(schemas, resource.type)?.real ?? "";
}

function declarationProblem(scenario: ResourceScenario, resource: Resource, hints: Hints): string | undefined {
  const { type, repeat, config } = resource;
  const claimed = lookup(scenario.schemas, type);
  const live = lookup(hints.schemas, realType(scenario, resource));
  if (!claimed || !live || claimed.dataSource || live.dataSource || type === UPSTREAM) {
    return "is not of a resource type that the provider has";
  }
  if ((typeof repeat === "number" ? repeat : instanceKeys(resource).length) > MAX_INSTANCES) {
    return `has more than ${MAX_INSTANCES} instances`;
  }
  const [setting] = settingsBeyond(resource, RESOURCE_SETTINGS);
  if (setting) return `has ${setting}, which is only for the synthetic provider`;
  const sites = sitesOf(live.type, config);
  const stranger = sites.find(({ path, field }) => path.length === 1 && !field);
  if (stranger) return `has no attribute ${JSON.stringify(stranger.path[0])}`;
  const flaw = configFlaw(live.type, config);
  if (flaw) return `doesn't fit its schema: ${flaw}`;
  const miswritten = sitesOf(claimed.type, config).find(({ form }, index) => form !== sites[index]?.form);
  return miswritten && `takes ${spell(miswritten.path).slice(1)} in another syntax`;
}

function isPrerequisite(scenario: ResourceScenario, resource: Resource, hints: Hints): boolean {
  const { name: _, type, config, ...lifecycle } = resource;
  const fixed = hints.prerequisites.find(({ name }) => name === type);
  // It may be renamed, or be one of several copies.
  const nameless = (one: Expression): string => fingerprint(rewrite(one, (part) => (part.unique ? UNNAMED : part)));
  const isPlain = sitesOf("dynamic", config).every(
    ({ expression }) => !expression.unknown && (expression.kind !== "reference" || expression.via === "first"),
  );
  return (
    fixed?.type === realType(scenario, resource) &&
    nameless(config) === nameless(fixed.config) &&
    isPlain &&
    Object.values(lifecycle).every((setting) => setting === undefined)
  );
}

function valueProblem(scenario: ResourceScenario, resource: Resource, hints: Hints): string | undefined {
  const name = realType(scenario, resource);
  const type = lookup(hints.schemas, name)?.type ?? "dynamic";
  // A copy of a prerequisite stands for it.
  const config = rewrite(resource.config, (part) =>
    part.kind === "reference"
      ? { ...part, resource: versionsOf(scenario, part.resource)[0]?.type ?? part.resource }
      : part,
  );
  const found = misfit({ type, hint: hints.of(name), isBlock: true }, config);
  return found && `${name}.${resource.name}${spell(found.path)} ${found.problem}`;
}

function looseReference({ name, config }: Resource, prerequisites: readonly string[]): string | undefined {
  for (const { expression, path } of sitesOf("dynamic", config)) {
    if (expression.kind === "reference" && !prerequisites.includes(expression.resource)) {
      return `${name}${spell(path)} refers to ${expression.resource}, which is not the prerequisite that the hints give`;
    }
  }
  return undefined;
}

function spell(path: Path): string {
  return path.map((key) => (/^[a-z_]\w*$/i.test(String(key)) ? `.${key}` : `[${JSON.stringify(key)}]`)).join("");
}
