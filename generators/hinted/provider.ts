import type fc from "fast-check";
import type { Feature } from "../../features/features.js";
import { strayFromHints } from "../../hints/fit.js";
import type { Life } from "../../hints/hint.js";
import { FUZZED, type Hints, type Prerequisite, type Slot } from "../../hints/hint.js";
import { misfit } from "../../hints/misfit.js";
import { neededBy } from "../../hints/prerequisites.js";
import {
  childExpressions,
  type Expression,
  mapChildExpressions,
  referencesIn,
  settled,
  sitesOf,
} from "../../model/scenario/expression.js";
import { unlessEmpty } from "../../model/scenario/removal.js";
import type { ProviderScenario, Resource, ResourceScenario, Sequel } from "../../model/scenario/scenario.js";
import { type Ignore, keyOf, type Path, type Traversal } from "../../model/values/path.js";
import type { Schema } from "../../model/values/schema.js";
import { type Field, fieldsAlong, isBlock, type ObjectType } from "../../model/values/type.js";
import { InputError } from "../../support/errors.js";
import { type Dictionary, lookup, mapValues } from "../../support/records.js";
import { ScenarioArbitrary, sharesOf } from "../arbitrary.js";
import { drawIgnore } from "../ignore.js";
import { Draft } from "../mutation.js";
import type { Random } from "../random.js";
import { PROVIDER_SHRINKING } from "../shrink/shrinking.js";
import { withRenamedParent, withSiblings } from "./relatives.js";
import { differences, drawUpdate, drawWideUpdate, oneOfNames } from "./update.js";
import { drawHinted } from "./value.js";

export interface RealTarget {
  /** The source address, as `hashicorp/random`. */
  readonly provider: string;
  readonly schemas: Dictionary<Schema>;
  /** The resource types to choose from. */
  readonly types: readonly string[];
  readonly hints: Hints;
  /** What follows the steps, where nothing is ignored. */
  readonly sequels?: readonly Sequel[];
  /** The object is only created, with no more set than it must have. */
  readonly isBare?: boolean;
}

/** A real provider's resources, with values that keep to its hints. */
export function providerScenarios(
  features: readonly Feature[],
  { provider, schemas, types, hints, sequels, isBare }: RealTarget,
): fc.Arbitrary<ResourceScenario> {
  const make = (random: Random): ResourceScenario => {
    const real = random.pick(types);
    const hint = hints.of(real);
    if (hint.length === 0) throw new InputError(`the hints allow no ${real} in this version of ${provider}`);
    const slot = { type: typeIn(provider, schemas, real), hint, isBlock: true };
    // A failing update hides what would follow it, so some objects are only created.
    const isOnlyCreated = isBare || (sequels && (sequels.includes("upgrade") || random.chance(0.1)));
    const versions: Resource[] = isOnlyCreated
      ? [
          {
            name: FUZZED,
            type: FUZZED,
            config: isBare ? drawBare(random, slot) : drawFirst(random, slot, random.chance(0.5)),
          },
        ]
      : drawVersions(random, typeIn(provider, schemas, real), slot);
    const later = versions.at(-1)?.ignore ? undefined : sequels;
    const alone = providerScenario(provider, schemas, real, versions, hints.prerequisites, {
      held: neededByHints(slot, versions),
      contests: hints.life(real).contests,
    });
    const scenario = { ...alone, ...(later && { sequels: later }) };
    if (isOnlyCreated || Object.keys(scenario.schemas).length === 1) return scenario;
    const around = random.weighted([7, undefined], [2, withSiblings], [1, withRenamedParent])?.(random, scenario);
    return around && !strayFromHints(around, hints) ? around : scenario;
  };
  return new ScenarioArbitrary(sharesOf(features), make, PROVIDER_SHRINKING, (scenario) =>
    strayFromHints(scenario, hints),
  );
}

/** A step for each version of the fuzzed resource, with the prerequisites that any of them needs. */
export function providerScenario(
  provider: string,
  schemas: Dictionary<Schema>,
  real: string,
  versions: readonly Resource[],
  prerequisites: readonly Prerequisite[],
  { held = [], contests = [] }: { readonly held?: readonly string[] } & Pick<Life, "contests"> = {},
): ProviderScenario {
  const needed = neededBy(versions, prerequisites);
  const fixed = needed.map(
    ({ name, type, config }): Resource => ({ name, type: name, config, ignore: contestedIn(type, contests) }),
  );
  const declared = [...needed, { name: FUZZED, type: real }].map(({ name, type }): [string, Schema] => [
    name,
    {
      type: cutDown(
        typeIn(provider, schemas, type),
        usedFields(name, [...fixed, ...versions]),
        name === FUZZED ? held : [],
      ),
      real: type,
    },
  ]);
  const steps = versions.map((version) => ({ mode: "normal" as const, resources: [...fixed, version] }));
  return { kind: "provider", provider, schemas: Object.fromEntries(declared), steps };
}

/** As the pages of such resources advise, a parent ignores what they change in it. */
function contestedIn(type: string, contests: readonly string[]): Ignore | undefined {
  const paths = contests.flatMap((place) => (place.startsWith(`${type}.`) ? [[place.slice(type.length + 1)]] : []));
  return contests.includes(type) ? "all" : unlessEmpty(paths);
}

function typeIn(provider: string, schemas: Dictionary<Schema>, name: string): ObjectType {
  const schema = lookup(schemas, name);
  if (!schema) throw new InputError(`${provider} has no resource type "${name}"`);
  return schema.type;
}

function drawFirst(random: Random, slot: Slot, isWide: boolean): Expression {
  const config = drawHinted(random, slot);
  return isWide ? drawWideUpdate(random, slot, config, 0.55) : config;
}

function drawBare(random: Random, slot: Slot): Expression {
  const config = drawHinted(random, slot);
  return childExpressions(config).reduce(
    (rest, [name]) => (misfit(slot, lacking(rest, name)) ? rest : lacking(rest, name)),
    config,
  );
}

function lacking(config: Expression, name: string | number): Expression {
  return mapChildExpressions(config, (child, key) => (key === name ? undefined : child));
}

/**
 * The attributes that the hints require, alone or as the one of a group that every version has. The scenario's schema
 * calls them required, so that shrinking holds them still.
 */
function neededByHints(slot: Slot, versions: readonly Resource[]): string[] {
  const isNeededIn = (config: Expression, name: string): boolean =>
    childExpressions(config).some(([key]) => key === name) && misfit(slot, lacking(config, name)) !== undefined;
  const names = slot.hint.flatMap((rule) => [...(rule.required ?? []), ...oneOfNames(rule)]);
  return names.filter((name) => versions.every(({ config }) => isNeededIn(config, name)));
}

/** The fuzzed resource in each step. */
function drawVersions(random: Random, type: ObjectType, slot: Slot): Resource[] {
  const configs: Expression[] = [];
  const touched: Path[] = [];
  // Most bugs need one attribute to be set, changed or removed, so a wide case tries many at once. A narrow one gets past
  // the bugs of other attributes, and past what the API refuses.
  const isWide = random.chance(0.5);
  const update = (config: Expression): Expression => {
    const wide = isWide ? drawWideUpdate(random, slot, config, 0.4) : config;
    return wide !== config || random.chance(0.12) ? wide : drawUpdate(random, slot, config);
  };
  for (let left = random.has("third-step") ? 3 : 2; left > 0; left--) {
    const previous = configs.at(-1);
    const last = previous && settled(previous);
    const config = last ? update(last) : drawFirst(random, slot, isWide);
    const draft = new Draft(random, type, config);
    if (last) draft.touched.push(...differences(last, config));
    if (random.uses("sensitive-values", 0.5)) draft.toggleSensitive();
    if (random.uses("unknowns", last ? 0.85 : 0.4)) random.several(1, 2, () => draft.markUnknown());
    configs.push(draft.config);
    touched.push(...draft.touched);
  }
  // Ignoring hides the update from the provider, so it is rarer here than where the engine is under test.
  const aim = (): Ignore | undefined => {
    const hasFields = Object.keys(type.fields).length > 0;
    const ignore =
      hasFields && random.chance(0.2) ? drawIgnore(random, { type, versions: configs, touched }) : undefined;
    // Both engines warn that to ignore what only the provider sets is redundant.
    const isSettable = (path: Traversal): boolean =>
      !fieldsAlong(type, path.map(keyOf)).some((field) => field?.presence === "computed");
    return ignore === "all" ? ignore : unlessEmpty(ignore?.filter(isSettable));
  };
  const lasting = aim();
  const isNamed = configs.some((config) => sitesOf(type, config).some(({ expression }) => expression.unique));
  const createBeforeDestroy = isNamed ? undefined : random.uses("create-before-destroy", 0.6);
  return configs.map((config, index) => ({
    name: FUZZED,
    type: FUZZED,
    config,
    ignore: random.uses("changing-ignores", 0.5) ? aim() : lasting,
    createBeforeDestroy,
    replace: index > 0 ? random.uses("replace-option", 0.5) : undefined,
  }));
}

/** The top-level fields of a resource that are configured, ignored or referred to. */
function usedFields(name: string, resources: readonly Resource[]): Set<unknown> {
  const own = resources.filter((resource) => resource.name === name);
  return new Set([
    ...own.flatMap(({ config }) => childExpressions(config).map(([key]) => key)),
    ...own.flatMap(({ ignore = [] }) =>
      ignore === "all" ? [] : ignore.flatMap((path) => path.slice(0, 1).map(keyOf)),
    ),
    ...resources
      .flatMap(({ config }) => referencesIn(config))
      .flatMap(({ resource, attribute }) => (resource === name ? [attribute] : [])),
  ]);
}

function cutDown({ fields }: ObjectType, used: ReadonlySet<unknown>, held: readonly string[]): ObjectType {
  const kept = (field: Field, name: string): Field =>
    held.includes(name) && !isBlock(field) ? { ...field, presence: "required" } : field;
  return {
    kind: "object",
    fields: mapValues(fields, (field, name) => (used.has(name) ? kept(field, name) : undefined)),
  };
}
