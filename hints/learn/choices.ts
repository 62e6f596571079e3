import fc from "fast-check";
import { sampleOnce } from "../../generators/arbitrary.js";
import { drawHinted } from "../../generators/hinted/value.js";
import { Random } from "../../generators/random.js";
import type { Expression } from "../../model/scenario/expression.js";
import { partsOfExpression, referencesIn, rewrite } from "../../model/scenario/expression.js";
import type { Schema } from "../../model/values/schema.js";
import type { Field } from "../../model/values/type.js";
import type { ProviderSchema } from "../../provider/schema-json.js";
import { type Dictionary, groupBy, interleaved, lookup, mapValues, memoized, uniqueBy } from "../../support/records.js";
import { attributeSlot, type Hints, isPlumbing, requiredNames, type Slot } from "../hint.js";
import { fingerprint, misfit } from "../misfit.js";
import {
  allowsDestroy,
  around,
  isKeyName,
  isOwnId,
  keepsObject,
  keysOf,
  mayNameAnother,
  needsPaidEdition,
  PLAIN,
  parentFor,
  reachesOut,
  stringsFor,
} from "./guesses.js";
import { innermost } from "./learnt-type.js";
import { type Choice, isOurs, keyFor, type Recipe, referTo, UNIQUE, withChoice } from "./recipes.js";
import type { Written } from "./source/samples.js";
import type { Source } from "./source/source.js";

/** How many parents deep a snippet is followed. */
const DEEPEST = 3;
/** What so many of the types with an attribute say of it holds for the others too. */
const OFTEN = { times: 3, share: 0.25 };
/** So many of an attribute's values in the source go before any guess. */
const FIRST_WRITTEN = 4;

/** What is worth trying for each type: whole objects, and values for each attribute. */
export class Choices {
  /** For each type, the recipe that others refer to. */
  readonly working: Map<string, Recipe> = new Map();

  /** No parent that does not work by now will, so an attribute that seems to name one may be something else. */
  isLastRound: boolean = false;
  /** The types whose objects have names, by which others may refer to them. */
  private readonly parents: readonly string[];

  /** `hints` have what the validators say. Only `types` are made on a guess. */
  constructor(
    private readonly offered: ProviderSchema,
    private readonly hints: Hints,
    private readonly types: readonly string[],
    private readonly source?: Source,
  ) {
    this.parents = types.filter((type) => Object.keys(this.fields(type)).some((name) => this.isKey(type, name)));
  }

  /** The attributes that a case may set. */
  fields(type: string): Dictionary<Field> {
    return this.fieldsOf(type);
  }

  private readonly fieldsOf: (type: string) => Dictionary<Field> = memoized((type) => {
    const { fields = {} } = lookup(this.offered.schemas, type)?.type ?? {};
    const paidOnly = this.paidOnly(type);
    return mapValues(fields, (field, name) =>
      field.presence === "computed" ||
      isPlumbing(name, field) ||
      isOwnId(type, name, field) ||
      keepsObject(name) ||
      allowsDestroy(name, field) ||
      this.overridesSetting(name, field) ||
      paidOnly.includes(name) ||
      this.slot(type, name).hint.length === 0
        ? undefined
        : field,
    );
  });

  /** The optional attributes that only a paid edition of the server has, by their descriptions here or in many types. */
  paidOnly(type: string): string[] {
    return this.optional(type).filter(
      (name) => needsPaidEdition(this.description(type, name)) || this.isOftenPaid(name),
    );
  }

  private readonly isOftenPaid: (name: string) => boolean = memoized((name) => {
    const types = Object.keys(this.offered.schemas).filter(
      (type) => !type.startsWith("data.") && this.optional(type).includes(name),
    );
    const paid = types.filter((type) => needsPaidEdition(this.description(type, name)));
    return paid.length >= Math.max(OFTEN.times, types.length * OFTEN.share);
  });

  private optional(type: string): string[] {
    const { fields = {} } = lookup(this.offered.schemas, type)?.type ?? {};
    return Object.entries(fields).flatMap(([name, field]) =>
      field.presence === "required" || field.presence === "computed" || this.overridesSetting(name, field) ? [] : name,
    );
  }

  /** An optional attribute that the provider's own block has too only says where to work. */
  overridesSetting(name: string, field: Field): boolean {
    return (
      field.presence === undefined &&
      lookup(this.offered.settings.fields, name) !== undefined &&
      !isKeyName(name, field)
    );
  }

  description(type: string, name: string): string {
    const paged = lookup(this.source?.evidence(type).descriptions ?? {}, name) ?? "";
    return `${lookup(this.offered.descriptions, `${type}.${name}`) ?? ""} ${paged}`.replace(/\s+/g, " ");
  }

  parentOf(type: string, name: string): string | undefined {
    const field = lookup(this.fields(type), name);
    if (!field || innermost(field.type) !== "string") return undefined;
    if (this.isKey(type, name) && !mayNameAnother(type, name)) return undefined;
    // The first object of a type can't need another.
    return parentFor(
      type,
      name,
      this.parents.filter((other) => other !== type || field.presence !== "required"),
    );
  }

  /** Whether an attribute seems to name the object that this one is in, as `database` does. */
  isOwner(type: string, name: string): boolean {
    const parent = this.parentOf(type, name);
    return parent !== type && parent?.endsWith(`_${name}`) === true;
  }

  /** A reference to a working object of the type that the attribute seems to name. */
  reference(type: string, name: string): Choice | undefined {
    const parent = this.working.get(this.parentOf(type, name) ?? "");
    const key = parent && keyFor(name, parent, lookup(this.offered.schemas, parent.type) as Schema);
    if (!parent || !key) return undefined;
    // `role` and `grant_role` are two objects, and `database` is the same one for all.
    const { value, parents } = referTo(parent, key, this.isOwner(type, name) ? "" : name);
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
    const isForeign = reachesOut(name) || this.working.has(this.parentOf(type, name) ?? "");
    const literal = all.filter((value) => referencesIn(value).length === 0 && !isForeign);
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
    const written = this.written(type, name);
    const words = written.flatMap(partsOfExpression).flatMap((part) => (part.kind === "string" ? part.value : []));
    const listed = (leaf === "string" ? (this.source?.listedWith(words) ?? []) : []).map(
      (value): Expression => ({ kind: "string", value }),
    );
    const wholes = (some: readonly Expression[]): Expression[] => some.flatMap((one) => around(slot.type, one) ?? []);
    const values = [
      ...written.slice(0, FIRST_WRITTEN),
      ...interleaved([wholes(scalars), wholes(listed), written.slice(FIRST_WRITTEN)]),
      ...drawn,
    ];
    return uniqueBy(values, fingerprint).flatMap((value) => (misfit(slot, value) || value.unique ? [] : { value }));
  }

  /** The objects to try first: those of the source, the smallest first, and then guesses. `wanted` is what a refusal has named. */
  recipes(type: string, wanted: readonly string[]): Recipe[] {
    const written = (this.source?.written(type) ?? []).toSorted(
      (a, b) => Object.keys(a.values).length - Object.keys(b.values).length,
    );
    const fromSource = written.flatMap((one) => [this.adapted(one, 0, true), this.adapted(one, 0, false)]);
    const guessed = [0, 1, 2, 3].flatMap((nth) =>
      [true, false].map((isRenamed) => this.completed({ type, values: {}, parents: [] }, wanted, nth, isRenamed)),
    );
    // What the source leaves blank, such as a host, may need another form than the first.
    const refilled = written.slice(0, 1).flatMap((one) => [1, 2, 3, 4].map((nth) => this.adapted(one, 0, true, nth)));
    const mixed = [...fromSource.slice(0, 10), ...refilled, ...guessed, ...fromSource.slice(10)];
    return uniqueBy(mixed.filter((recipe) => recipe !== undefined).filter(isOurs), ({ values }) =>
      JSON.stringify(values),
    );
  }

  /** A recipe with objects of our own in place of those that the source takes for granted. */
  private adapted(
    { type, values, blanks, beside }: Written,
    depth: number,
    isRenamed: boolean,
    nth: number = 0,
  ): Recipe | undefined {
    const fields = this.fields(type);
    let recipe: Recipe = { type, values: {}, parents: [] };
    for (const name of Object.keys(fields).filter((key) => lookup(values, key) ?? blanks.includes(key))) {
      const value = lookup(values, name);
      const [reference, second] = value ? referencesIn(value) : [];
      const written = reference && !second && depth < DEEPEST ? beside.get(reference.resource) : undefined;
      const parent = written && this.adapted(written, depth + 1, true);
      const followed = parent && reference && referTo(parent, reference.attribute, written.label);
      // A name that the source takes for granted may be that of one of the server's own objects.
      const literal = value && !reference && !reachesOut(name) && !this.parentOf(type, name) ? { value } : undefined;
      const choice: Choice | undefined = followed
        ? {
            ...followed,
            value: rewrite(value as Expression, (part) => (part.kind === "reference" ? followed.value : part)),
          }
        : (this.reference(type, name) ?? (isRenamed && this.isKey(type, name) ? { value: UNIQUE } : literal));
      if (choice) recipe = withChoice(recipe, name, choice);
    }
    return this.completed(recipe, [], nth, isRenamed);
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
    // Without its key, an object would take a default name that is not ours.
    if (!isRenamed && (!key || lookup(fields, key)?.presence !== "required")) return undefined;
    const owners = nth % 2 === 0 ? Object.keys(fields).filter((name) => this.isOwner(type, name)) : [];
    const names = uniqueBy([...needed, ...owners, ...(isRenamed && key ? [key] : [])]);
    return names.reduce<Recipe | undefined>((recipe, name) => {
      if (!recipe || lookup(recipe.values, name)) return recipe;
      const plain = this.plain(type, name);
      const isAwaited = this.parentOf(type, name) !== undefined && !this.isLastRound;
      const others = isAwaited ? [] : [...this.others(type, name), ...(plain ? [{ value: plain }] : [])];
      const choice =
        this.reference(type, name) ??
        (isRenamed && this.isKey(type, name)
          ? { value: UNIQUE }
          : needed.includes(name)
            ? others[nth % others.length]
            : undefined);
      return choice ? withChoice(recipe, name, choice) : needed.includes(name) ? undefined : recipe;
    }, this.destroyable(start));
  }

  private destroyable(recipe: Recipe): Recipe {
    const { fields = {} } = lookup(this.offered.schemas, recipe.type)?.type ?? {};
    const switches = mapValues(fields, (field, name) =>
      allowsDestroy(name, field) ? ({ kind: "bool", value: true } as const) : undefined,
    );
    return { ...recipe, values: { ...recipe.values, ...switches } };
  }

  private isKey(type: string, name: string): boolean {
    // The validators of a parent that only the source names were not asked.
    const takesOurs = !this.types.includes(type) || this.slot(type, name).hint.some(({ unique }) => unique);
    return keysOf(type, this.offered.schemas).includes(name) && takesOurs;
  }

  private slot(type: string, name: string): Slot {
    const body = lookup(this.offered.schemas, type)?.type ?? "dynamic";
    return attributeSlot(body, this.hints.of(type), name);
  }
}
