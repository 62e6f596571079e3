import {
  childExpressions,
  type Expression,
  literalType,
  type Marks,
  rewriteAt,
  rootSite,
  type Site,
  sitesOf,
} from "../model/scenario/expression.js";
import { configFlaw } from "../model/scenario/flaws.js";
import { isHidden } from "../model/scenario/sensitivity.js";
import { overlap, type Path } from "../model/values/path.js";
import { childType, fieldsOf, kindOf, type Type } from "../model/values/type.js";
import { lookup } from "../support/records.js";
import { drawKey, drawSecret } from "./literals.js";
import type { Random } from "./random.js";
import { drawElement, drawLiteral, drawSetting, drawValue } from "./value.js";

/** A configuration under way, and the places where it was touched: unknowns and ignored paths aim at those. */
export class Draft {
  readonly touched: Path[] = [];

  constructor(
    private readonly random: Random,
    private readonly type: Type,
    public config: Expression,
  ) {}

  /** Makes one change of the kind that people make between two applies. */
  mutate(): void {
    const { random } = this;
    const site = random.pick([rootSite(this.type, this.config), ...this.sites()]);
    const hasChildren = site.expression.kind === "mapping" || site.expression.kind === "sequence";
    const isInner = site.path.length > 0;
    random.weighted<() => void>(
      [isInner && (hasChildren ? 3 : 8), () => this.edit(site.path, (old) => this.redraw(site, old))],
      [isInner && 2, () => this.edit(site.path, () => undefined)],
      [isInner && 1, () => this.edit(site.path, () => ({ kind: "null" }))],
      [hasChildren && 5, () => this.grow(site)],
      [site.expression.kind === "sequence" && 1, () => this.edit(site.path, reversed)],
      [site.field?.behaviour === "case-insensitive" && 8, () => this.edit(site.path, otherCase)],
    )();
  }

  markUnknown(): void {
    const { random } = this;
    const isStructure = ({ expression }: Site): boolean => childExpressions(expression).length > 0;
    const canBeUnknown = ({ form }: Site): boolean =>
      form === "value" || (form === "blocks" && random.has("dynamic-blocks"));
    // Leaves outnumber the structures that hold them, so those get a chance of their own.
    const site =
      (random.chance(0.4) && this.aim((one) => canBeUnknown(one) && isStructure(one))) || this.aim(canBeUnknown);
    if (!site) return;
    const unknown = random.weighted(
      [2, "typed"],
      // Anywhere but at a `dynamic` place, the schema gives it a type at once.
      [site.form === "value" && random.has("untyped-unknowns") && (site.type === "dynamic" ? 8 : 2), "untyped"],
      [site.form === "value" && random.has("refined-unknowns") && 3, "refined"],
    );
    this.mark(site, { unknown });
  }

  /** Wraps a part in `sensitive()`, or unwraps one. */
  toggleSensitive(): void {
    const marked = this.sites().filter(({ expression }) => expression.sensitive);
    const unmarks = marked.length > 0 && this.random.chance(0.5);
    const site = unmarks ? this.random.pick(marked) : this.aim(({ form }) => form === "value");
    if (site) this.mark(site, { sensitive: unmarks ? undefined : true });
  }

  /** Puts a string expression in place of a string literal. */
  insert(expression: Expression): void {
    const site = this.aim(({ expression: { kind } }) => kind === "string");
    if (site) this.edit(site.path, () => expression);
  }

  /** Turns most of the sensitive strings that `earlier` did not have into secrets that can be searched for. */
  conceal(earlier?: Expression): void {
    const textAt = ({ path, expression }: Site): string =>
      JSON.stringify([path, "value" in expression && expression.value]);
    const old = new Set((earlier ? sitesOf(this.type, earlier) : []).map(textAt));
    for (const site of this.sites()) {
      if (!isHidden(site) || site.expression.kind !== "string" || old.has(textAt(site)) || this.random.chance(0.2))
        continue;
      const secret = { ...site.expression, value: drawSecret(this.random) };
      this.config = rewriteAt(this.config, site.path, () => secret);
    }
  }

  private sites(): Site[] {
    return sitesOf(this.type, this.config);
  }

  /** A site that suits, mostly one at, above or below a place that was touched. */
  private aim(suits: (site: Site) => boolean): Site | undefined {
    const sites = this.sites().filter(suits);
    const near = sites.filter(({ path }) => this.touched.some((touched) => overlap(path, touched)));
    const choices = near.length > 0 && this.random.chance(0.7) ? near : sites;
    return choices.length > 0 ? this.random.pick(choices) : undefined;
  }

  private mark({ path }: Site, marks: Marks): void {
    this.edit(path, (part) => ({ ...part, ...marks }));
  }

  /** An edit that would make the configuration invalid is not made. */
  private edit(path: Path, change: (part: Expression) => Expression | undefined, touched: Path = path): void {
    const edited = path.length === 0 ? change(this.config) : rewriteAt(this.config, path, change);
    if (!edited || configFlaw(this.type, edited)) return;
    this.config = edited;
    this.touched.push(touched);
  }

  private redraw({ type, form }: Site, old: Expression): Expression {
    const keepsType = type === "dynamic" && old.kind !== "null" && !this.random.uses("type-changes", 0.7);
    const fresh = keepsType
      ? drawLiteral(this.random, literalType(old))
      : drawValue(this.random, type, form === "blocks");
    return { ...fresh, sensitive: old.sensitive, generated: old.generated };
  }

  /** Adds an element, or sets a key or a field. */
  private grow({ path, type, form, expression }: Site): void {
    const { random } = this;
    const sample = childExpressions(expression)[0]?.[1];
    const element = (): Expression =>
      type === "dynamic" && sample
        ? drawLiteral(random, literalType(sample))
        : drawElement(random, childType(type, 0), form === "blocks");
    if (expression.kind === "sequence") {
      const index = random.between(0, expression.items.length);
      const items = expression.items.toSpliced(index, 0, element());
      this.edit(path, () => ({ ...expression, items }), [...path, index]);
    } else if (expression.kind === "mapping") {
      const settable = Object.entries(fieldsOf(type)).filter(([, field]) => field.presence !== "computed");
      if (kindOf(type) === "object" && settable.length === 0) return;
      const key = settable.length > 0 ? random.pick(settable)[0] : drawKey(random);
      const field = lookup(fieldsOf(type), key);
      const entry = field ? drawSetting(random, field) : element();
      if (entry)
        this.edit(path, () => ({ ...expression, entries: { ...expression.entries, [key]: entry } }), [...path, key]);
    }
  }
}

function reversed(part: Expression): Expression {
  return part.kind === "sequence" ? { ...part, items: part.items.toReversed() } : part;
}

function otherCase(part: Expression): Expression {
  if (part.kind !== "string") return part;
  const upper = part.value.toUpperCase();
  return { ...part, value: upper === part.value ? part.value.toLowerCase() : upper };
}
