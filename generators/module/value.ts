import { childSlot, type Rule, type Slot, sizeRange } from "../../hints/hint.js";
import { breach, misfit } from "../../hints/misfit.js";
import { childExpressions, type Expression, type Mapping } from "../../model/scenario/expression.js";
import { expressionOf } from "../../model/scenario/variables.js";
import type { Key } from "../../model/values/path.js";
import { childType, fieldsOf, isCollection, kindOf, type Type } from "../../model/values/type.js";
import { type Dictionary, lookup, mapValues, without } from "../../support/records.js";
import { tryNumber } from "../hinted/scalar.js";
import { drawHinted, drawHintedKey, NULL_IN_MODULE } from "../hinted/value.js";
import { drawString } from "../literals.js";
import type { Random } from "../random.js";
import { formOfName, formOfText, textOfForm, word } from "./forms.js";
import type { Use } from "./guide.js";

const TRIES = 6;

/** How long a table must be for a list to take a run of its keys, and how many it takes. */
const SWEEP = { from: 8, most: 64 };
/** Text that is not of its form ends a case early, and says the same each time. */
const MALFORMED = 0.01;
/** Names as people write them, on which formatting code trips. */
const AWKWARD = ["", "", "x", "My App", "Web", "WEB", "web-api", "web_api", "a.b", "1st", "-", "very-long-".repeat(7)];

/** A place for a value, with what people have written there. */
export interface Spot extends Slot {
  /** Its key in `Guide.uses`. */
  readonly name: string;
  readonly models: readonly Expression[];
  /** The position of the element that it is in, counted from 1. */
  readonly position?: number;
  /** The attributes that should be set or changed before others. */
  readonly wanted?: readonly string[];
}

export function childSpot(spot: Spot, rule: Rule, key: Key): Spot {
  const isNamed = isRecord(spot) && typeof key === "string";
  const isOwn = (at: Key): boolean => (isNamed || kindOf(spot.type) === "tuple" ? at === key : true);
  const models = spot.models.flatMap(childExpressions).filter(([at, { kind }]) => isOwn(at) && kind !== "null");
  return {
    ...childSlot(spot, rule, key),
    wanted: spot.wanted,
    name: isNamed ? `${spot.name === "" ? "var" : ""}.${key}` : spot.name,
    models: models.map(([, model]) => model),
    position: typeof key === "number" ? key + 1 : isNamed ? spot.position : 1,
  };
}

/** Whether its keys are attributes. Modules from before `optional()` say `any` or `list(map(string))` for objects. */
export function isRecord({ type, position, models }: Spot): boolean {
  const isLoose = type === "dynamic" || (kindOf(type) === "map" && position !== undefined);
  const isTable = (model: Expression): boolean => childExpressions(model).every(([, { kind }]) => kind === "mapping");
  return kindOf(type) === "object" || (isLoose && !models.every(isTable));
}

/** No two elements of a list should have the same. */
function namesElement({ name, position = 0 }: Pick<Spot, "name" | "position">): boolean {
  return position > 1 && /^\.(\w+_)?(name|key)$/.test(name);
}

/** Whether nothing shows what a value looks like, so that any guess would most likely end in an error. */
export function isShapeless({ type, name, models, hint }: Spot): boolean {
  const isLoose = (inner: Type): boolean =>
    inner === "dynamic" || (isCollection(inner) && inner.kind !== "map" && kindOf(inner.element) === "map");
  const isTelling = (model: Expression): boolean => "value" in model || childExpressions(model).length > 0;
  const isHinted = hint.some(
    (rule) => rule.types ?? rule.values ?? rule.examples ?? rule.children ?? rule.otherChildren ?? rule.text,
  );
  const isLooseAtTop = isLoose(type) || (isCollection(type) && isLoose(type.element));
  return isLooseAtTop && !isHinted && !models.some(isTelling) && !/(tags|labels)$/.test(name);
}

/** Draws values such as a module's users would give, for one case. */
export class ValueDrawer {
  private serial: number;
  /** Most of a case's collections have this size, since modules pair their elements by position. */
  private readonly size: number;

  constructor(
    private readonly random: Random,
    private readonly uses: Dictionary<Use>,
  ) {
    this.serial = random.between(0, 11);
    this.size = random.weighted([1, 1], [3, 2], [3, 3]);
  }

  /** A value that keeps the hint. */
  draw(spot: Spot): Expression {
    for (let tries = 0; tries < TRIES; tries++) {
      const rule = this.random.pick(spot.hint);
      if (rule.values || rule.unique || rule.examples?.length) break;
      const value = this.attempt(spot, rule);
      if (!breach(spot, rule, value)) return value;
    }
    return drawHinted(this.random, spot, spot.models[0]);
  }

  /** `old` with one small change, or else a new value. */
  change(spot: Spot, old: Expression | undefined): Expression {
    const { random } = this;
    const children = old ? childExpressions(old) : [];
    const rule = random.pick(spot.hint);
    if (old?.kind === "bool" && !misfit(spot, { ...old, value: !old.value })) return { ...old, value: !old.value };
    const fuller =
      old?.kind === "mapping" && isRecord(spot) && random.chance(0.4) ? this.withAttribute(spot, rule, old) : undefined;
    if (fuller) return fuller;
    if (!old || children.length === 0 || rule.values || random.chance(spot.wanted?.length ? 0.1 : 0.25))
      return this.draw(spot);
    const key = this.preferred(
      spot,
      children.map(([name]) => name),
    );
    const child = children.find(([name]) => name === key)?.[1];
    const inner = childSpot(spot, rule, key);
    if (inner.hint.length === 0 || (isRecord(spot) && isShapeless(inner))) return this.draw(spot);
    const canResize = kindOf(spot.type) !== "tuple" && !isRecord(spot);
    const how = random.weighted([3, "edit"], [canResize && 2, "add"], [canResize && 2, "drop"]);
    const last = childSpot(spot, rule, children.length);
    const value = how === "drop" ? undefined : how === "add" ? this.draw(last) : this.change(inner, child);
    const changed = put(
      old,
      how !== "add" ? key : old.kind === "mapping" ? this.key(spot, rule) : children.length,
      value,
    );
    return misfit(spot, changed) ? this.draw(spot) : changed;
  }

  private preferred<K extends Key>({ wanted = [] }: Spot, keys: readonly K[]): K {
    const named = keys.filter((key) => wanted.includes(String(key)));
    return this.random.pick(named.length > 0 && this.random.chance(0.8) ? named : keys);
  }

  /** With one more of the attributes that its type has, or that somebody has written. */
  private withAttribute(spot: Spot, rule: Rule, old: Mapping): Expression | undefined {
    const written = spot.models.flatMap((model) => (model.kind === "mapping" ? Object.keys(model.entries) : []));
    const all = kindOf(spot.type) === "object" ? Object.keys(fieldsOf(spot.type)) : [...new Set(written)];
    const unset = all.filter((name) => !lookup(old.entries, name));
    if (unset.length === 0 || rule.values) return undefined;
    const name = this.preferred(spot, unset);
    const child = childSpot(spot, rule, name);
    const fuller = child.hint.length === 0 || isShapeless(child) ? undefined : put(old, name, this.draw(child));
    return fuller && !misfit(spot, fuller) ? fuller : undefined;
  }

  private attempt(spot: Spot, rule: Rule): Expression {
    const { random } = this;
    const model = spot.models.length > 0 ? random.pick(spot.models) : undefined;
    const kind = spot.type === "dynamic" ? (model?.kind ?? rule.types?.[0] ?? "string") : kindOf(spot.type);
    switch (kind) {
      case "bool":
      case "boolean":
        return { kind: "bool", value: random.chance(0.5) };
      case "number":
      case "integer":
        return this.number(spot, rule, model);
      case "string":
        return { kind: "string", value: this.text(spot, model) };
      case "map":
      case "object":
      case "mapping":
        return isRecord(spot) ? this.record(spot, rule, model) : this.map(spot, rule);
      default:
        return this.sequence(spot, rule);
    }
  }

  private text({ name, position }: Spot, model: Expression | undefined): string {
    const { random } = this;
    const { form: used, choices = [], mentions = [] } = lookup(this.uses, name) ?? {};
    const written = model?.kind === "string" ? model.value : undefined;
    if (choices.length > 0) return random.chance(MALFORMED) ? word(random, 0) : random.pick(choices);
    if (mentions.length > 0 && random.chance(0.5)) return String(random.pick(mentions));
    // The models of a collection's elements are few, and would often be drawn twice.
    if (written && !namesElement({ name, position }) && random.chance(position ? 0.1 : 0.2)) return written;
    const form = used ?? (written ? formOfText(written) : undefined) ?? formOfName(name);
    const serial = position ? ++this.serial : 0;
    if (form && !random.chance(MALFORMED)) return textOfForm(form, random, form === "zone" ? (position ?? 0) : serial);
    if (random.uses("odd-strings", 0.15)) return drawString(random);
    return random.chance(position ? 0.08 : 0.3) ? random.pick(AWKWARD) : word(random, serial);
  }

  private number({ name, position }: Spot, rule: Rule, model: Expression | undefined): Expression {
    const { random } = this;
    const mentions = (lookup(this.uses, name)?.mentions ?? []).filter((one) => typeof one === "number");
    const written = model?.kind === "number" ? Number(model.value) : undefined;
    if ((rule.minimum || rule.maximum) && random.chance(0.6)) {
      const bounded = tryNumber(random, rule, model);
      if (rule.minimum || (bounded.kind === "number" && Number(bounded.value) >= 0)) return bounded;
    }
    const near = (number: number): number => Math.max(Math.min(number, 0), number + random.between(-1, 1));
    const number = random.weighted<() => number>(
      [6, () => random.weighted([2, 0], [3, 1], [3, 2], [2, 3], [2, 4], [1, 5], [1, 8])],
      [mentions.length > 0 && 4, () => near(random.pick(mentions))],
      [written !== undefined && 8, () => near(written ?? 0)],
      [Boolean(written) && 1, () => (written ?? 0) * 2],
      [/port/.test(name) && 30, () => (position ? 8000 + ++this.serial : random.pick([22, 80, 443, 8080]))],
    )();
    return { kind: "number", value: String(number) };
  }

  private count(spot: Spot, rule: Rule): number {
    const [least, most] = sizeRange(spot, rule);
    const size = this.random.weighted([12, this.size], [3, 0], [2, 1], [1, this.size + 1], [1, 5]);
    return rule.otherChildren?.length === 0 ? 0 : Math.min(most, Math.max(least, size));
  }

  private element(spot: Spot): Expression {
    const isNull = this.random.uses("null-elements", NULL_IN_MODULE);
    return isNull || spot.hint.length === 0 ? { kind: "null" } : this.draw(spot);
  }

  private sequence(spot: Spot, rule: Rule): Expression {
    const { random } = this;
    const { type } = spot;
    const { choices = [] } = lookup(this.uses, spot.name) ?? {};
    // One row of a long table may be wrong, and a list can try many at once.
    if (choices.length > SWEEP.from && childType(type, 0) === "string" && random.chance(0.5)) {
      const start = random.between(0, Math.ceil(choices.length / SWEEP.most) - 1) * SWEEP.most;
      return expressionOf(choices.slice(start, start + SWEEP.most));
    }
    const length = typeof type !== "string" && type.kind === "tuple" ? type.elements.length : this.count(spot, rule);
    const items = Array.from({ length }, (_, index) => this.element(childSpot(spot, rule, index)));
    const [first, last] = [items[0], items.at(-1)];
    if (!first || !last || length < 2 || !isCollection(type) || !random.chance(0.08))
      return { kind: "sequence", items };
    // Two elements that agree, wholly or in one attribute, are what a `for` with a key trips on.
    const shared = first.kind === "mapping" ? childExpressions(first) : [];
    return { kind: "sequence", items: items.with(-1, shared.length > 0 ? put(last, ...random.pick(shared)) : first) };
  }

  private key(spot: Spot, rule: Rule): string {
    const { random } = this;
    const written = spot.models.flatMap((model) => (model.kind === "mapping" ? Object.keys(model.entries) : []));
    const { keys: read = [] } = lookup(this.uses, spot.name) ?? {};
    const known = [...written, ...read];
    // A map of which the module reads several keys by name stands for an object.
    if (known.length > 0 && random.chance(read.length > 1 ? 0.95 : 0.4)) return random.pick(known);
    if (rule.keys || rule.children) return drawHintedKey(random, rule);
    return random.chance(0.08) ? random.pick(AWKWARD.filter(Boolean)) : word(random, ++this.serial);
  }

  private map(spot: Spot, rule: Rule): Expression {
    const free = Array.from({ length: this.count(spot, rule) }, () => this.key(spot, rule));
    const entries = [...(rule.required ?? []), ...free].map((key, index) => [
      key,
      this.element({ ...childSpot(spot, rule, key), position: index + 1 }),
    ]);
    return { kind: "mapping", entries: Object.fromEntries(entries) };
  }

  private record(spot: Spot, rule: Rule, model: Expression | undefined): Mapping {
    const { random } = this;
    const written = model?.kind === "mapping" ? model.entries : {};
    const isTyped = kindOf(spot.type) === "object";
    const names: Dictionary<unknown> = isTyped ? fieldsOf(spot.type) : written;
    // A large object is a bundle of settings, of which people change a few.
    const fresh = model ? Math.min(1, 4 / Object.keys(names).length) : 1;
    const entries = mapValues(names, (_, name) => {
      const child = childSpot(spot, rule, name);
      const isNeeded = !isTyped || child.field?.presence === "required" || rule.required?.includes(name);
      const own = lookup(written, name);
      const share = own || spot.wanted?.includes(name) ? 0.6 : Math.min(0.5, 3 / Object.keys(names).length);
      if (child.hint.length === 0 || (!isNeeded && (!random.chance(share) || (!own && isShapeless(child)))))
        return undefined;
      return own && (isShapeless(child) || !(namesElement(child) || random.chance(fresh))) ? own : this.draw(child);
    });
    return { kind: "mapping", entries };
  }
}

/** The collection with another value under a key, or without that key. */
export function put(collection: Expression, key: Key, value: Expression | undefined): Expression {
  if (collection.kind === "sequence") {
    return { ...collection, items: collection.items.toSpliced(Number(key), 1, ...(value ? [value] : [])) };
  }
  if (collection.kind !== "mapping") return collection;
  return { ...collection, entries: value ? { ...collection.entries, [key]: value } : without(collection.entries, key) };
}
