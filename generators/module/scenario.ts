import fc from "fast-check";
import type { Feature } from "../../features/features.js";
import { strayInputs } from "../../hints/fit.js";
import { type Hints, type Rule, requiredNames, VARIABLES } from "../../hints/hint.js";
import { fingerprint, misfit } from "../../hints/misfit.js";
import { childExpressions, type Expression, type Mapping, rewriteAt } from "../../model/scenario/expression.js";
import { configFlaw } from "../../model/scenario/flaws.js";
import type { ModuleScenario } from "../../model/scenario/scenario.js";
import { asMapping } from "../../model/scenario/variables.js";
import type { Path } from "../../model/values/path.js";
import type { Schema } from "../../model/values/schema.js";
import { kindOf } from "../../model/values/type.js";
import { type Dictionary, lookup, mapValues, weaklyMemoized } from "../../support/records.js";
import { ScenarioArbitrary, sampleOnce, sharesOf } from "../arbitrary.js";
import { drawHinted } from "../hinted/value.js";
import { Random } from "../random.js";
import { MODULE_SHRINKING } from "../shrink/module.js";
import { type Guide, NO_GUIDE } from "./guide.js";
import { childSpot, isRecord, isShapeless, put, type Spot, ValueDrawer } from "./value.js";

const TRIES = 10;
/** The share of changes that set a variable to null. Few modules expect that, and it says the same each time. */
const NULL_SHARE = 0.006;

export interface ModuleTarget {
  readonly variables: Schema;
  readonly hints: Hints;
  readonly defaults?: Dictionary<Expression>;
  readonly guide?: Guide;
}

/** Values for a module's variables: its defaults or an example with a few changes, and then an edit or two. */
export function moduleScenarios(features: readonly Feature[], target: ModuleTarget): fc.Arbitrary<ModuleScenario> {
  const { variables, hints } = target;
  const make = (random: Random): ModuleScenario => {
    const inputs = new InputDrawer(random, target);
    const first = inputs.first();
    const second = inputs.after(first);
    const configs = [first, second, ...(random.has("third-step") ? [inputs.after(second)] : [])];
    // A large module has hundreds of variables, and each would be stored and shrunk.
    const fields = mapValues(variables.type.fields, (field, name) =>
      configs.some(({ entries }) => lookup(entries, name)) ? field : undefined,
    );
    return { kind: "module", variables: { kind: "object", fields }, steps: configs.map(({ entries }) => entries) };
  };
  return new ScenarioArbitrary(sharesOf(features), make, MODULE_SHRINKING, (scenario) => strayInputs(scenario, hints));
}

/** The variables for which no value can be guessed, of those that have a default or are `preset` by a file. */
export function shapelessVariables(target: ModuleTarget, preset: readonly string[]): string[] {
  const root = rootSpot(target);
  const isHeld = (name: string): boolean =>
    root.hint.every((rule) => isShapeless(variableSpot(root, rule, name)) && !rule.required?.includes(name));
  return Object.keys(target.variables.type.fields).filter(
    (name) => (lookup(target.defaults ?? {}, name) || preset.includes(name)) && isHeld(name),
  );
}

function rootSpot({ variables: { type }, hints, defaults = {}, guide = NO_GUIDE }: ModuleTarget): Spot {
  const models = [defaults, ...guide.starts.map(({ values }) => values)].map(asMapping);
  return { type, hint: hints.of(VARIABLES), isBlock: true, inModule: true, name: "", models };
}

/** Looks only at the variable's own models, so that it takes no longer in a module with many. */
function variableSpot(root: Spot, rule: Rule, name: string): Spot {
  const models = root.models.flatMap((model) => {
    const own = lookup((model as Mapping).entries, name);
    return own ? [asMapping({ [name]: own })] : [];
  });
  return childSpot({ ...root, models }, rule, name);
}

/** What all the cases of a module have in common, under one rule of its hints. */
interface Drawable {
  readonly root: Spot;
  readonly rule: Rule;
  /** Of the variables that may be set. */
  readonly spots: ReadonlyMap<string, Spot>;
  readonly names: readonly string[];
  readonly lists: readonly string[];
}

const drawablesOf = weaklyMemoized((target: ModuleTarget): Drawable[] => {
  const root = rootSpot(target);
  const held = new Set(target.guide?.shapeless);
  return root.hint.map((rule) => {
    const spots = Object.keys(target.variables.type.fields)
      .map((name) => [name, variableSpot(root, rule, name)] as const)
      .filter(([name, { hint }]) => hint.length > 0 && !held.has(name));
    const lists = spots.filter(([, { type }]) => kindOf(type) === "list").map(([name]) => name);
    return { root, rule, spots: new Map(spots), names: spots.map(([name]) => name), lists };
  });
});

/** Draws the inputs of one case. */
class InputDrawer {
  private readonly guide: Guide;
  private readonly defaults: Dictionary<Expression>;
  private readonly drawable: Drawable;
  private readonly values: ValueDrawer;
  /** A list that this case fills, and then takes an element from. */
  private readonly shortened: string | undefined;

  constructor(
    private readonly random: Random,
    target: ModuleTarget,
  ) {
    this.guide = target.guide ?? NO_GUIDE;
    this.defaults = target.defaults ?? {};
    this.drawable = random.pick(drawablesOf(target));
    this.values = new ValueDrawer(random, this.guide.uses);
    const { lists } = this.drawable;
    this.shortened = lists.length > 0 && random.chance(0.3) ? random.pick(lists) : undefined;
  }

  first(): Mapping {
    const { random, guide } = this;
    const { root, rule, names } = this.drawable;
    const start = guide.starts.length > 0 && random.chance(0.65) ? random.pick(guide.starts) : undefined;
    const needed = new Set([...requiredNames(root.type, rule), ...(start?.computed ?? [])]);
    const attempt = (): Mapping => {
      const entries = names.flatMap((name) => {
        const written = lookup(start?.values ?? {}, name);
        if (written && !misfit(this.spotOf(name), written)) return [[name, written]];
        return needed.has(name) ? [[name, this.valueOf(name, undefined)]] : [];
      });
      const count = random.weighted([1, 1], [2, 2], [3, 4], [3, 8]);
      return this.filled(this.changed(asMapping(Object.fromEntries(entries)), count));
    };
    return this.valid(attempt) ?? (drawHinted(random, root) as Mapping);
  }

  /** An edit such as people make between two applies. */
  after(config: Mapping): Mapping {
    const { random } = this;
    const attempt = (): Mapping =>
      (random.chance(this.shortened ? 0.9 : 0.25) && this.withoutAnElement(config)) ||
      this.changed(config, random.between(1, 3));
    return this.valid(attempt, config) ?? config;
  }

  /** A value for one variable, other than by chance the one that it has. */
  valueOf(name: string, old: Expression | undefined): Expression {
    const accepted = lookup(this.guide.accepted, name) ?? [];
    if (accepted.length > 0 && this.random.chance(0.97)) return this.random.pick(accepted);
    const spot = this.spotOf(name);
    const value = this.values.change(spot, old);
    return old && fingerprint(value) === fingerprint(old) ? this.values.change(spot, old) : value;
  }

  private valid(attempt: () => Mapping, other?: Mapping): Mapping | undefined {
    const { root } = this.drawable;
    for (let tries = 0; tries < TRIES; tries++) {
      const config = attempt();
      if (
        !misfit(root, config) &&
        !configFlaw(root.type, config) &&
        (!other || fingerprint(other) !== fingerprint(config))
      )
        return config;
    }
    return undefined;
  }

  private spotOf(name: string): Spot {
    const { root, rule, spots } = this.drawable;
    return spots.get(name) ?? variableSpot(root, rule, name);
  }

  private changed(config: Mapping, count: number): Mapping {
    const { random, guide } = this;
    const { names, spots } = this.drawable;
    if (names.length === 0) return config;
    const group = guide.groups.length > 0 && random.chance(0.7) ? random.pick(guide.groups) : [];
    const near = group.filter((name) => spots.has(name));
    const chosen = random.several(count, count, () =>
      random.pick(near.length > 0 && random.chance(0.8) ? near : names),
    );
    return [...new Set(chosen)].reduce((sofar, name) => {
      const [own, usual] = [lookup(sofar.entries, name), lookup(this.defaults, name)];
      if (own && usual && random.chance(0.15)) return put(sofar, name, undefined) as Mapping;
      const isNull = usual?.kind !== "null" && random.chance(NULL_SHARE);
      return put(sofar, name, isNull ? { kind: "null" } : this.valueOf(name, own ?? usual)) as Mapping;
    }, config);
  }

  private filled(config: Mapping): Mapping {
    const { shortened } = this;
    if (!shortened) return config;
    let value = lookup(config.entries, shortened) ?? lookup(this.defaults, shortened);
    for (let tries = 0; tries < TRIES && (!value || childExpressions(value).length < 2); tries++) {
      value = this.valueOf(shortened, undefined);
    }
    return put(config, shortened, value) as Mapping;
  }

  /** Never the last of a list, whose going moves no other. */
  private withoutAnElement(config: Mapping): Mapping | undefined {
    const removable = (spot: Spot, value: Expression, path: Path): Path[] => {
      const [children, [rule]] = [childExpressions(value), spot.hint];
      if (!rule) return [];
      if (kindOf(spot.type) !== "tuple" && !(value.kind === "mapping" && isRecord(spot))) {
        return children.slice(0, -1).map(([key]) => [...path, key]);
      }
      return children.flatMap(([key, child]) => removable(childSpot(spot, rule, key), child, [...path, key]));
    };
    const elements = (this.shortened ? [this.shortened] : this.drawable.names).flatMap((name) => {
      const value = lookup(config.entries, name) ?? lookup(this.defaults, name);
      return value ? removable(this.spotOf(name), value, []).map((path) => ({ name, value, path })) : [];
    });
    if (elements.length === 0) return undefined;
    const { name, value, path } = this.random.pick(elements);
    return put(
      config,
      name,
      rewriteAt(value, path, () => undefined),
    ) as Mapping;
  }
}

/** Values for one variable. The same module gives the same. */
export function sampleValues(target: ModuleTarget, name: string, count: number): Expression[] {
  const { defaults = {}, guide = NO_GUIDE } = target;
  const models = [defaults, ...guide.starts.map(({ values }) => values)].flatMap(
    (values) => lookup(values, name) ?? [],
  );
  const values = fc.gen().map((source) => {
    const random = new Random(source);
    return random.several(count, count, () =>
      new InputDrawer(random, target).valueOf(name, random.pick([undefined, ...models])),
    );
  });
  return sampleOnce(values, name);
}
