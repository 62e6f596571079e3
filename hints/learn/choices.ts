import fc from "fast-check";
import { sampleOnce } from "../../generators/arbitrary.js";
import { drawHinted } from "../../generators/hinted/value.js";
import { Random } from "../../generators/random.js";
import type { Expression } from "../../model/scenario/expression.js";
import { referencesIn, rewrite } from "../../model/scenario/expression.js";
import type { Schema } from "../../model/values/schema.js";
import type { Field } from "../../model/values/type.js";
import type { ProviderSchema } from "../../provider/schema-json.js";
import { type Dictionary, groupBy, lookup, mapValues, uniqueBy } from "../../support/records.js";
import { childSlot, type Hints, isPlumbing, requiredNames, type Slot } from "../hint.js";
import { fingerprint, misfit } from "../misfit.js";
import { around, keepsObject, NAMING, PLAIN, parentFor, reachesOut, stringsFor } from "./guesses.js";
import { innermost } from "./learnt-type.js";
import { type Choice, isOurs, keyFor, type Recipe, referTo, UNIQUE, withChoice } from "./recipes.js";
import type { Written } from "./source/samples.js";
import type { Source } from "./source/source.js";

/** How many parents deep a snippet is followed. */
const DEEPEST = 3;

/** What is worth trying for each type: whole objects, and values for each attribute. */
export class Choices {
  /** For each type, the recipe that others refer to. */
  readonly working: Map<string, Recipe> = new Map();

  /** `hints` have what the validators say. Only `types` are made on a guess. */
  constructor(
    private readonly offered: ProviderSchema,
    private readonly hints: Hints,
    private readonly types: readonly string[],
    private readonly source?: Source,
  ) {}

  /** The attributes that a case may set. */
  fields(type: string): Dictionary<Field> {
    const { fields = {} } = lookup(this.offered.schemas, type)?.type ?? {};
    return mapValues(fields, (field, name) =>
      field.presence === "computed" ||
      isPlumbing(name, field) ||
      keepsObject(name) ||
      this.slot(type, name).hint.length === 0
        ? undefined
        : field,
    );
  }

  description(type: string, name: string): string {
    const paged = lookup(this.source?.evidence(type).descriptions ?? {}, name) ?? "";
    return `${lookup(this.offered.descriptions, `${type}.${name}`) ?? ""} ${paged}`.replace(/\s+/g, " ");
  }

  parentOf(type: string, name: string): string | undefined {
    const field = lookup(this.fields(type), name);
    return field && innermost(field.type) === "string"
      ? parentFor(type, name, this.description(type, name), this.types)
      : undefined;
  }

  /** A reference to a working object of the type that the attribute seems to name. */
  reference(type: string, name: string): Choice | undefined {
    const parent = this.working.get(this.parentOf(type, name) ?? "");
    const key = parent && keyFor(name, parent, lookup(this.offered.schemas, parent.type) as Schema);
    if (!parent || !key) return undefined;
    // `role` and `grant_role` are two objects, and `database` is the same one for all.
    const { value, parents } = referTo(parent, key, parent.type.endsWith(`_${name}`) ? "" : name);
    const whole = around(lookup(this.fields(type), name)?.type ?? "string", value);
    return whole && { value: whole, parents };
  }

  /** A value that an attribute takes if it takes any, if the validators leave it so free. */
  plain(type: string, name: string): Expression | undefined {
    const slot = this.slot(type, name);
    const scalars: Dictionary<Expression> = {
      string: PLAIN,
      number: { kind: "number", value: "60" },
      bool: { kind: "bool", value: true },
    };
    const scalar = lookup(scalars, String(innermost(slot.type)));
    const value = scalar && around(slot.type, scalar);
    return value && !reachesOut(name) && !misfit(slot, value) ? value : undefined;
  }

  /** The values that the source has for an attribute, the commonest first. */
  written(type: string, name: string): Expression[] {
    const all = (this.source?.written(type) ?? []).flatMap(({ values }) => lookup(values, name) ?? []);
    const literal = all.filter((value) => referencesIn(value).length === 0 && !reachesOut(name));
    return [...groupBy(literal, fingerprint).values()]
      .sort((a, b) => b.length - a.length)
      .flatMap(([first]) => first ?? []);
  }

  /** The likeliest first. */
  others(type: string, name: string): Choice[] {
    const slot = this.slot(type, name);
    const leaf = innermost(slot.type);
    const numbers = ["1", "3600", "2048"].map((value): Expression => ({ kind: "number", value }));
    const scalars =
      leaf === "string" ? stringsFor(name, this.description(type, name)) : leaf === "number" ? numbers : [];
    const isConstrained = !this.plain(type, name) && !reachesOut(name);
    const drawn = isConstrained
      ? sampleOnce(
          fc.gen().map((draw) => [1, 2, 3, 4, 5, 6].map(() => drawHinted(new Random(draw), slot))),
          type + name,
        )
      : [];
    const values = [
      ...this.written(type, name),
      ...scalars.flatMap((scalar) => around(slot.type, scalar) ?? []),
      ...drawn,
    ];
    return uniqueBy(values, fingerprint).flatMap((value) => (misfit(slot, value) ? [] : { value }));
  }

  /** The objects to try first: those of the source, the smallest first, and then guesses. `wanted` is what a refusal has named. */
  recipes(type: string, wanted: readonly string[]): Recipe[] {
    const written = (this.source?.written(type) ?? []).toSorted(
      (a, b) => Object.keys(a.values).length - Object.keys(b.values).length,
    );
    const fromSource = written.flatMap((one) => [this.adapted(one, 0, true), this.adapted(one, 0, false)]);
    const guessed = [0, 1, 2, 3].flatMap((nth) => [
      this.guessed(type, wanted, nth, true),
      this.guessed(type, wanted, nth, false),
    ]);
    const mixed = [...fromSource.slice(0, 10), ...guessed, ...fromSource.slice(10)];
    return uniqueBy(mixed.filter((recipe) => recipe !== undefined).filter(isOurs), ({ values }) =>
      JSON.stringify(values),
    );
  }

  /** A recipe with objects of our own in place of those that the source takes for granted. */
  private adapted({ type, values, blanks, beside }: Written, depth: number, isRenamed: boolean): Recipe | undefined {
    const fields = this.fields(type);
    let recipe: Recipe | undefined = { type, values: {}, parents: [] };
    for (const name of Object.keys(fields).filter((key) => lookup(values, key) ?? blanks.includes(key))) {
      const value = lookup(values, name);
      const [reference, second] = value ? referencesIn(value) : [];
      const written = reference && !second && depth < DEEPEST ? beside.get(reference.resource) : undefined;
      const parent = written && this.adapted(written, depth + 1, true);
      const followed = parent && reference && referTo(parent, reference.attribute, written.label);
      const literal = value && !reference && !reachesOut(name) ? { value } : undefined;
      const choice: Choice | undefined = followed
        ? {
            ...followed,
            value: rewrite(value as Expression, (part) => (part.kind === "reference" ? followed.value : part)),
          }
        : (this.reference(type, name) ?? (isRenamed && this.isKey(type, name) ? { value: UNIQUE } : literal));
      if (choice) recipe = withChoice(recipe, name, choice);
    }
    recipe = this.completed(recipe, [], 0, isRenamed);
    return recipe;
  }

  private guessed(type: string, wanted: readonly string[], nth: number, isRenamed: boolean): Recipe | undefined {
    return this.completed({ type, values: {}, parents: [] }, wanted, nth, isRenamed);
  }

  /** With the `nth` choice for all that it lacks, and in or under an object of ours. */
  private completed(start: Recipe, wanted: readonly string[], nth: number, isRenamed: boolean): Recipe | undefined {
    const { type } = start;
    const [rule = {}] = this.hints.of(type);
    const fields = this.fields(type);
    const groups = (rule.groups ?? []).filter(
      ({ least, names }) => least > 0 && !names.some((name) => lookup(start.values, name)),
    );
    const needed = [
      ...requiredNames({ kind: "object", fields }, rule),
      ...groups.flatMap(({ names }) => names[nth % names.length] ?? []),
      ...wanted,
    ];
    const key = Object.keys(fields).find((name) => this.isKey(type, name));
    const owners =
      nth % 2 === 0 ? Object.keys(fields).filter((name) => this.parentOf(type, name)?.endsWith(`_${name}`)) : [];
    const names = uniqueBy([...needed, ...owners, ...(isRenamed && key ? [key] : [])]);
    return names.reduce<Recipe | undefined>((recipe, name) => {
      if (!recipe || lookup(recipe.values, name)) return recipe;
      const plain = this.plain(type, name);
      const others = [...this.others(type, name), ...(plain ? [{ value: plain }] : [])];
      const choice =
        this.reference(type, name) ??
        (isRenamed && this.isKey(type, name)
          ? { value: UNIQUE }
          : needed.includes(name)
            ? others[nth % others.length]
            : undefined);
      return choice ? withChoice(recipe, name, choice) : needed.includes(name) ? undefined : recipe;
    }, start);
  }

  /** Of the optional attributes, only the plainest names count. */
  isKey(type: string, name: string): boolean {
    const field = lookup(this.fields(type), name);
    const isNaming = field?.presence === "required" ? NAMING.test(name) : name === "name" || name === "path";
    const slot = this.slot(type, name);
    return (
      field?.type === "string" &&
      isNaming &&
      (slot.hint.some(({ unique }) => unique) || !misfit(slot, { kind: "string", value: "pfpf0a1b2c3d" }))
    );
  }

  private slot(type: string, name: string): Slot {
    const body = lookup(this.offered.schemas, type)?.type ?? "dynamic";
    const hint = this.hints.of(type);
    return childSlot({ type: body, hint, isBlock: true }, hint[0] ?? {}, name);
  }
}
