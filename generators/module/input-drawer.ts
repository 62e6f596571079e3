import fc from "fast-check";
import { requiredNames } from "../../hints/hint.js";
import { fingerprint, misfit } from "../../hints/misfit.js";
import type { Expression, Mapping } from "../../model/scenario/expression.js";
import { childExpressions, mapChildExpressions, rewrite, rewriteAt, settled } from "../../model/scenario/expression.js";
import { configFlaw } from "../../model/scenario/flaws.js";
import type { Inputs } from "../../model/scenario/scenario.js";
import { asMapping, expressionOf } from "../../model/scenario/variables.js";
import type { Path } from "../../model/values/path.js";
import type { Type } from "../../model/values/type.js";
import { isCollection, kindOf } from "../../model/values/type.js";
import type { Dictionary } from "../../support/records.js";
import { lookup, mapValues } from "../../support/records.js";
import { sampleOnce } from "../arbitrary.js";
import { drawHinted } from "../hinted/value.js";
import { Random } from "../random.js";
import { failsValidation } from "./aim.js";
import type { Drawable, ModuleTarget } from "./drawable.js";
import { drawablesOf, variableSpot } from "./drawable.js";
import type { Guide, Start } from "./guide.js";
import { customaryVariables, NO_GUIDE } from "./guide.js";
import type { Spot } from "./value.js";
import { childSpot, isRecord, put, ValueDrawer } from "./value.js";

const TRIES = 10;
/** The share of changes that set a variable to null. Few modules expect that, and it says the same each time. */
const NULL_SHARE = 0.006;

/** The share of changes that make a collection empty or a number zero, which authors tend to forget. */
const LEAST_SHARE = 0.15;

/** Draws the inputs of one case. */
export class InputDrawer {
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
    const start = guide.starts.length > 0 && random.chance(0.5) ? random.pick(guide.starts) : undefined;
    const customary = start || random.chance(0.1) ? [] : customaryVariables(guide, this.defaults);
    const attempt = (): Mapping => {
      const written = this.asWritten(start ?? { values: this.fromExamples(customary), computed: customary });
      return this.filled(this.changed(settled(written) as Mapping, random.weighted([1, 1], [2, 2], [3, 4], [3, 8])));
    };
    return this.valid(attempt) ?? this.withoutHeld(drawHinted(random, this.drawable.root) as Mapping);
  }

  /** An example, with values drawn for what it leaves to the engine or must not set. */
  asWritten({ values, computed }: Start): Mapping {
    const { root, rule, names } = this.drawable;
    const needed = new Set([...requiredNames(root.type, rule), ...computed]);
    const entries = names.flatMap((name) => {
      const written = lookup(values, name);
      if (written && !misfit(this.spotOf(name), settled(written))) return [[name, written]];
      return needed.has(name) ? [[name, this.valueOf(name, undefined)]] : [];
    });
    return this.withoutHeld(asMapping(Object.fromEntries(entries)));
  }

  /** A `Move`. */
  moved(input: Mapping, name: string, attributes: readonly string[]): Mapping {
    if (!this.canSet(name)) return input;
    const [own, usual] = [lookup(input.entries, name), lookup(this.defaults, name)];
    if (own && usual && this.random.chance(0.2)) return put(input, name, undefined) as Mapping;
    const written = this.random.chance(0.3) ? lookup(this.fromExamples([name]), name) : undefined;
    const value = written ? settled(written) : this.valueOf(name, own ?? usual, attributes);
    return misfit(this.spotOf(name), value) ? input : this.withoutHeld(put(input, name, value) as Mapping);
  }

  canSet(name: string): boolean {
    return this.drawable.spots.has(name);
  }

  isValid(input: Mapping): boolean {
    const { root } = this.drawable;
    return !misfit(root, input) && !configFlaw(root.type, input);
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
  valueOf(name: string, old: Expression | undefined, attributes: readonly string[] = []): Expression {
    const accepted = lookup(this.guide.accepted, name) ?? [];
    const spot = { ...this.spotOf(name), wanted: attributes };
    const changed = (): Expression => this.values.change(spot, old);
    const value = accepted.length > 0 && this.random.chance(0.97) ? this.random.pick(accepted) : changed();
    const other = old && accepted.length === 0 && fingerprint(value) === fingerprint(old) ? changed() : value;
    return withoutFields(other, lookup(this.guide.heldFields ?? {}, name));
  }

  private fromExamples(names: readonly string[]): Inputs {
    const entries = names.flatMap((name) => {
      const written = this.guide.starts.flatMap(({ values }) => lookup(values, name) ?? []);
      return written.length > 0 ? [[name, this.random.pick(written)]] : [];
    });
    return Object.fromEntries(entries);
  }

  private withoutHeld({ entries }: Mapping): Mapping {
    return asMapping(
      mapValues(entries, (value, name) => withoutFields(value, lookup(this.guide.heldFields ?? {}, name))),
    );
  }

  /** The last tries may fail a validation, since the estimate of that can be wrong. */
  private valid(attempt: () => Mapping, other?: Mapping): Mapping | undefined {
    const tree = this.guide.aims?.tree;
    for (let tries = 0; tries < TRIES; tries++) {
      const config = attempt();
      const isRefused = tree && tries < TRIES / 2 && failsValidation(tree, config);
      if (!isRefused && this.isValid(config) && (!other || fingerprint(other) !== fingerprint(config))) return config;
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
      const least = random.chance(LEAST_SHARE) ? leastOf(this.spotOf(name).type) : undefined;
      if (least && !misfit(this.spotOf(name), least)) return put(sofar, name, least) as Mapping;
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
  const models = [defaults, ...guide.starts.map(({ values }) => values)]
    .flatMap((values) => lookup(values, name) ?? [])
    .map(settled);
  const values = fc.gen().map((source) => {
    const random = new Random(source);
    return random.several(count, count, () =>
      new InputDrawer(random, target).valueOf(name, random.pick([undefined, ...models])),
    );
  });
  return sampleOnce(values, name);
}

/** Without the attributes of these names, at any depth. */
export function withoutFields(value: Expression, names: readonly string[] | undefined): Expression {
  if (!names) return value;
  return rewrite(value, (part) =>
    mapChildExpressions(part, (child, key) => (names.includes(String(key)) ? undefined : child)),
  );
}

function leastOf(type: Type): Expression | undefined {
  if (type === "number") return expressionOf(0);
  return isCollection(type) ? expressionOf(type.kind === "map" ? {} : []) : undefined;
}
