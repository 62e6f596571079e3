import { lookup, uniqueBy } from "../../support/records.js";

/** What an expression most likely gives, as JSON. `undefined`, at any depth, is a value that we can't work out. */
export type Guess = undefined | null | boolean | number | string | readonly Guess[] | GuessedObject;

export interface GuessedObject {
  readonly [key: string]: Guess;
}

/** Thrown where the engine would give an error. It has no stack, since `try` meets thousands a second. */
export const FAILURE: object = { reason: "the expression fails" };

const SETS: WeakSet<readonly Guess[]> = new WeakSet();

export function fail(): never {
  throw FAILURE;
}

/** What `compute` gives, or else `otherwise`. */
export function attempt<T>(compute: () => T, otherwise: () => T): T {
  try {
    return compute();
  } catch (error) {
    if (error !== FAILURE) throw error;
    return otherwise();
  }
}

export function isList(value: Guess): value is readonly Guess[] {
  return Array.isArray(value);
}

export function isObject(value: Guess): value is GuessedObject {
  return typeof value === "object" && value !== null && !isList(value);
}

export function setOf(items: readonly Guess[]): readonly Guess[] {
  const set = uniqueBy(items, (item) => JSON.stringify(item) ?? "");
  SETS.add(set);
  return set;
}

/** A collection's keys and values, as `for` has them. */
export function elementsOf(value: Guess): [key: Guess, value: Guess][] {
  if (isList(value)) return value.map((item, at) => [SETS.has(value) ? item : at, item]);
  return isObject(value) ? Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)) : fail();
}

export function elementAt(value: Guess, key: Guess): Guess {
  if (value === undefined || key === undefined) return undefined;
  const isThere = typeof value === "object" && value !== null && key !== "length" && Object.hasOwn(value, String(key));
  return isThere ? (value as GuessedObject)[String(key)] : fail();
}

export function asText(value: Guess): string {
  return typeof value === "object" ? fail() : String(value);
}

export function asNumber(value: Guess): number {
  const number = Number(asText(value));
  return Number.isNaN(number) ? fail() : number;
}

export function asBool(value: Guess): boolean {
  return lookup({ true: true, false: false }, asText(value)) ?? fail();
}

export function asList(value: Guess): readonly Guess[] {
  return isList(value) ? value : fail();
}

export function asObject(value: Guess): GuessedObject {
  return isObject(value) ? value : fail();
}

/** Whether it is true, a number above 0, or a collection with elements. */
export function isOn(value: Guess): boolean {
  return typeof value === "object" && value !== null
    ? Object.keys(value).length > 0
    : Boolean(value) && value !== "false";
}
