import type fc from "fast-check";
import type { Feature } from "../../features/features.js";
import { strayFromHints } from "../../hints/fit.js";
import { type Hints, type Rule, requiredNames } from "../../hints/hint.js";
import { fingerprint, misfit } from "../../hints/misfit.js";
import { childExpressions, type Expression, type Mapping } from "../../model/scenario/expression.js";
import { configFlaw } from "../../model/scenario/flaws.js";
import { type Scenario, type Step, VARIABLES } from "../../model/scenario/scenario.js";
import type { Schema } from "../../model/values/schema.js";
import { kindOf } from "../../model/values/type.js";
import { type Dictionary, lookup, mapValues } from "../../support/records.js";
import { ScenarioArbitrary, sharesOf } from "../arbitrary.js";
import { drawHinted } from "../hinted/value.js";
import type { Random } from "../random.js";
import { MODULE_SHRINKING } from "../shrink/shrinking.js";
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
export function moduleScenarios(features: readonly Feature[], target: ModuleTarget): fc.Arbitrary<Scenario> {
  const { variables, hints } = target;
  const make = (random: Random): Scenario => {
    const inputs = new Inputs(random, target);
    const first = inputs.first();
    const second = inputs.after(first);
    const configs = [first, second, ...(random.has("third-step") ? [inputs.after(second)] : [])];
    // A large module has hundreds of variables, and each would be stored and shrunk.
    const fields = mapValues(variables.type.fields, (field, name) =>
      configs.some(({ entries }) => lookup(entries, name)) ? field : undefined,
    );
    const steps = configs.map(
      (config): Step => ({ mode: "normal", resources: [{ name: VARIABLES, type: VARIABLES, config }] }),
    );
    return { module: true, schemas: { [VARIABLES]: { type: { kind: "object", fields } } }, steps };
  };
  return new ScenarioArbitrary(sharesOf(features), make, MODULE_SHRINKING, (scenario) =>
    strayFromHints(scenario, hints),
  );
}

/** The optional variables for which no value can be guessed. */
export function shapelessVariables(target: ModuleTarget): string[] {
  const root = rootSpot(target);
  const isHeld = (name: string): boolean =>
    root.hint.every((rule) => isShapeless(childSpot(root, rule, name)) && !rule.required?.includes(name));
  return Object.keys(target.variables.type.fields).filter(
    (name) => lookup(target.defaults ?? {}, name) && isHeld(name),
  );
}

function rootSpot({ variables: { type }, hints, defaults = {}, guide = NO_GUIDE }: ModuleTarget): Spot {
  const models = [defaults, ...guide.starts.map(({ values }) => values)].map(mappingOf);
  return { type, hint: hints.of(VARIABLES), isBlock: true, inModule: true, name: "", models };
}

/** Draws the inputs of one case. */
export class Inputs {
  private readonly guide: Guide;
  private readonly defaults: Dictionary<Expression>;
  private readonly root: Spot;
  private readonly rule: Rule;
  private readonly values: ValueDrawer;
  private readonly names: readonly string[];
  /** A list that this case fills, and then takes an element from. */
  private readonly shortened: string | undefined;

  constructor(
    private readonly random: Random,
    target: ModuleTarget,
  ) {
    const {
      variables: { type },
      defaults = {},
      guide = NO_GUIDE,
    } = target;
    this.guide = guide;
    this.defaults = defaults;
    this.root = rootSpot(target);
    this.rule = random.pick(this.root.hint);
    this.values = new ValueDrawer(random, guide.uses);
    this.names = Object.keys(type.fields).filter(
      (name) => this.spotOf(name).hint.length > 0 && !guide.shapeless.includes(name),
    );
    const lists = this.names.filter((name) => kindOf(this.spotOf(name).type) === "list");
    this.shortened = lists.length > 0 && random.chance(0.3) ? random.pick(lists) : undefined;
  }

  first(): Mapping {
    const { random, guide, root } = this;
    const start = guide.starts.length > 0 && random.chance(0.65) ? random.pick(guide.starts) : undefined;
    const needed = [...requiredNames(root.type, this.rule), ...(start?.computed ?? [])];
    const attempt = (): Mapping => {
      const entries = this.names.flatMap((name) => {
        const written = lookup(start?.values ?? {}, name);
        if (written && !misfit(this.spotOf(name), written)) return [[name, written]];
        return needed.includes(name) ? [[name, this.valueOf(name, undefined)]] : [];
      });
      const count = random.weighted([1, 1], [2, 2], [3, 4], [3, 8]);
      return this.filled(this.changed(mappingOf(Object.fromEntries(entries)), count));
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
    for (let tries = 0; tries < TRIES; tries++) {
      const config = attempt();
      if (
        !misfit(this.root, config) &&
        !configFlaw(this.root.type, config) &&
        (!other || fingerprint(other) !== fingerprint(config))
      )
        return config;
    }
    return undefined;
  }

  private spotOf(name: string): Spot {
    return childSpot(this.root, this.rule, name);
  }

  private changed(config: Mapping, count: number): Mapping {
    const { random, guide } = this;
    if (this.names.length === 0) return config;
    const group = guide.groups.length > 0 && random.chance(0.7) ? random.pick(guide.groups) : [];
    const near = group.filter((name) => this.names.includes(name));
    const chosen = random.several(count, count, () =>
      random.pick(near.length > 0 && random.chance(0.8) ? near : this.names),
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
    const shorter = (spot: Spot, value: Expression): Expression[] => {
      const [children, [rule]] = [childExpressions(value), spot.hint];
      if (!rule) return [];
      if (kindOf(spot.type) !== "tuple" && !(value.kind === "mapping" && isRecord(spot))) {
        return children.slice(0, -1).map(([key]) => put(value, key, undefined));
      }
      return children.flatMap(([key, child]) =>
        shorter(childSpot(spot, rule, key), child).map((one) => put(value, key, one)),
      );
    };
    const edits = (this.shortened ? [this.shortened] : this.names).flatMap((name) => {
      const value = lookup(config.entries, name) ?? lookup(this.defaults, name);
      return value ? shorter(this.spotOf(name), value).map((one) => put(config, name, one) as Mapping) : [];
    });
    return edits.length > 0 ? this.random.pick(edits) : undefined;
  }
}

function mappingOf(entries: Dictionary<Expression>): Mapping {
  return { kind: "mapping", entries };
}
