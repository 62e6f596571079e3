import { type Expression, referencesIn } from "../../model/scenario/expression.js";
import type { Failure } from "../../model/trace/trace.js";
import type { Field } from "../../model/values/type.js";
import { type Dictionary, interleaved, lookup, mapValues, uniqueBy } from "../../support/records.js";
import { fingerprint } from "../misfit.js";
import type { Choices } from "./choices.js";
import { type Choice, isOurs, type Recipe, referenceCount, withChoice } from "./recipes.js";

/** Creates each object and destroys it again. Gives the failure of each that had one. */
export type Create = (recipes: readonly Recipe[]) => Promise<(Pick<Failure, "kind" | "detail"> | undefined)[]>;

const ROUNDS = 4;
/** In one round: whole objects for a type, and values for an attribute. */
const TRIES = { recipes: 6, values: 8 };
/** The most objects for each kind of question, so that a provider with hundreds of types still starts soon. */
const MOST_OBJECTS = 500;
const MOST_FORMS = 4;

/** What creating objects has shown of one type. */
export interface Shown {
  /** Each works. The first is the smallest, and is the one to which each attribute was added. */
  readonly forms: readonly [Recipe, ...Recipe[]];
  /** The attributes without which that is refused, or would not be ours. */
  readonly needed: readonly string[];
  /** Those that take a plain value, and so are taken to take any. */
  readonly free: readonly string[];
  /** By attribute, the values that were accepted, and those that were not. */
  readonly accepted: Dictionary<readonly Choice[]>;
  readonly refused: Dictionary<readonly Choice[]>;
}

/** One attribute of a working object, set otherwise or left out. */
interface Question {
  readonly base: Recipe;
  readonly name: string;
  readonly choice?: Choice;
}

/**
 * Finds the smallest create that works for each type, and then adds to it. Gives the first error of a type that has none.
 * `parents` are made only for the others to refer to.
 */
export async function runTrials(
  types: readonly string[],
  parents: readonly string[],
  choices: Choices,
  create: Create,
): Promise<Map<string, Shown | string>> {
  const { forms, errors } = await findForms([...types, ...parents], choices, create);
  const bases = types.flatMap((type) => forms.get(type)?.[0] ?? []);
  const answers = new Map<Question, boolean>();
  const ask = async (byType: readonly (readonly Question[])[]): Promise<void> => {
    const questions = fairly(byType).filter(({ base, name, choice }) => isOurs(withChoice(base, name, choice)));
    const failures = await create(questions.map(({ base, name, choice }) => withChoice(base, name, choice)));
    // A crash is for the run to find, and must not be learnt away.
    for (const [at, question] of questions.entries()) answers.set(question, failures[at]?.kind !== "refusal");
  };
  const answered = (base: Recipe, name: string, isAccepted: boolean): Question[] =>
    [...answers].flatMap(([question, answer]) =>
      question.base === base && question.name === name && answer === isAccepted ? question : [],
    );
  const isFree = (base: Recipe, name: string): boolean => {
    const plain = choices.plain(base.type, name);
    const known = [...answered(base, name, true).map(({ choice }) => choice?.value), lookup(base.values, name)];
    return plain !== undefined && known.some((value) => value && fingerprint(value) === fingerprint(plain));
  };
  const isSettled = (base: Recipe, name: string): boolean => {
    const own = lookup(base.values, name);
    return own !== undefined && (own.unique === true || referencesIn(own).length > 0);
  };
  const about = (base: Recipe, options: (name: string, field: Field) => readonly (Choice | undefined)[]): Question[] =>
    Object.entries(choices.fields(base.type)).flatMap(([name, field]) =>
      options(name, field).map((choice) => ({ base, name, choice })),
    );

  await ask(
    bases.map((base) =>
      about(base, (name, { presence }) => {
        const plain = choices.plain(base.type, name);
        const others = [choices.reference(base.type, name), plain && { value: plain }].filter(
          (one) => one !== undefined,
        );
        return [
          ...(lookup(base.values, name) && !isSettled(base, name) && presence !== "required" ? [undefined] : []),
          ...(isSettled(base, name) ? [] : others),
        ];
      }),
    ),
  );
  await ask(
    bases.map((base) =>
      about(base, (name, { type }) => {
        if (isSettled(base, name) || answered(base, name, true).some(({ choice }) => choice?.parents)) return [];
        if (type === "bool") return isFree(base, name) ? [] : [{ value: { kind: "bool", value: false } }];
        if (!isFree(base, name)) return choices.others(base.type, name).slice(0, TRIES.values);
        return type === "number" ? [{ value: { kind: "number", value: "-1" } }] : [];
      }),
    ),
  );

  const shown = (all: readonly [Recipe, ...Recipe[]]): Shown => {
    const [base] = all;
    const fields = choices.fields(base.type);
    const those = (isAccepted: boolean): Dictionary<Choice[]> =>
      mapValues(fields, (_, name) => answered(base, name, isAccepted).flatMap(({ choice }) => choice ?? []));
    return {
      forms: all,
      needed: Object.keys(base.values).filter((name) => answered(base, name, true).every(({ choice }) => choice)),
      free: Object.keys(fields).filter((name) => isFree(base, name)),
      accepted: those(true),
      refused: those(false),
    };
  };
  // A parent is only a guess, so its error matters only where it may explain another.
  const named = types.flatMap((type) =>
    forms.has(type) ? [] : Object.keys(choices.fields(type)).map((name) => choices.parentOf(type, name)),
  );
  const lacking = parents.filter((type) => !forms.has(type) && named.includes(type));
  return new Map(
    [...types, ...lacking].flatMap((type): [string, Shown | string][] => {
      const [first, ...rest] = forms.get(type) ?? [];
      const error = errors.get(type);
      return first ? [[type, shown([first, ...rest])]] : error ? [[type, error]] : [];
    }),
  );
}

async function findForms(
  types: readonly string[],
  choices: Choices,
  create: Create,
): Promise<{ forms: Map<string, Recipe[]>; errors: Map<string, string> }> {
  const [forms, errors] = [new Map<string, Recipe[]>(), new Map<string, string>()];
  const tried = new Set<string>();
  const [wanted, crashing] = [new Map<string, string[]>(), new Map<string, Recipe>()];
  for (let round = 0; round < ROUNDS; round++) {
    choices.isLastRound = round === ROUNDS - 1;
    // Once its parents work, a type has other recipes, which are ours in more of their values.
    const recipes = fairly(
      types.map((type) => {
        const untried = choices.recipes(type, wanted.get(type) ?? []).filter((one) => !tried.has(JSON.stringify(one)));
        const best = Math.max(-1, ...(forms.get(type) ?? []).map(referenceCount));
        return untried.filter((one) => referenceCount(one) > best).slice(0, TRIES.recipes);
      }),
    );
    const failures = await create(recipes);
    for (const [at, recipe] of recipes.entries()) {
      const { type } = recipe;
      const failure = failures[at];
      tried.add(JSON.stringify(recipe));
      // The first tries are the likeliest, so their error tells most.
      if (failure?.kind === "refusal") errors.set(type, errors.get(type) ?? failure.detail);
      else if (failure) crashing.set(type, recipe);
      else forms.set(type, [...(forms.get(type) ?? []), recipe]);
      const named = Object.keys(choices.fields(type)).filter(
        (name) => !lookup(recipe.values, name) && isAskedFor(name, failure?.detail),
      );
      wanted.set(type, uniqueBy([...(wanted.get(type) ?? []), ...named]));
    }
    for (const [type, working] of forms) {
      forms.set(type, distinct(working, choices));
      choices.working.set(type, forms.get(type)?.[0] as Recipe);
    }
  }
  // An object that meets a bug is no parent for others, but the run must meet that bug too.
  for (const [type, recipe] of crashing) if (!forms.has(type)) forms.set(type, [recipe]);
  return { forms, errors };
}

function isAskedFor(name: string, refusal: string = ""): boolean {
  return refusal
    .split("\n")
    .some((line) => /requir|missing|must|need|empty/i.test(line) && new RegExp(`\\b${name}\\b`).test(line));
}

/** The best few: those that are most inside objects of ours, and the smallest. No two agree in what is required. */
function distinct(working: readonly Recipe[], choices: Choices): Recipe[] {
  const owners = ({ type, values }: Recipe): number =>
    Object.keys(values).filter(
      (name) => choices.isOwner(type, name) && referencesIn(values[name] as Expression).length > 0,
    ).length;
  const isNamed = ({ values }: Recipe): number => Number(Object.values(values).some(({ unique }) => unique));
  const size = ({ values }: Recipe): number => Object.keys(values).length;
  const required = ({ type, values }: Recipe): string =>
    JSON.stringify(
      mapValues(choices.fields(type), ({ presence }, name) =>
        presence === "required" && "value" in (lookup(values, name) ?? {}) ? values[name] : undefined,
      ),
    );
  const sorted = working.toSorted((a, b) => isNamed(b) - isNamed(a) || owners(b) - owners(a) || size(a) - size(b));
  return uniqueBy(sorted, required)
    .filter((one) => isNamed(one) === isNamed(sorted[0] as Recipe))
    .slice(0, MOST_FORMS);
}

/** As many as may be made, with each type's share. */
function fairly<T>(lists: readonly (readonly T[])[]): T[] {
  return interleaved(lists).slice(0, MOST_OBJECTS);
}
