import { basename } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Dictionary } from "../../support/records.js";
import type { Guess } from "./guess.js";
import { asBool, asList, asNumber, asObject, asText, elementAt, elementsOf, fail, isList, setOf } from "./guess.js";

type Estimate = (...args: Guess[]) => Guess;

/** No guard needs a longer range. */
const LONGEST_RANGE = 1024;

const same: Estimate = (value) => value;
const ofText =
  (change: (...texts: string[]) => Guess): Estimate =>
  (...args) =>
    change(...args.map(asText));
const ofNumbers =
  (change: (...numbers: number[]) => Guess): Estimate =>
  (...args) =>
    change(...args.map(asNumber));
const orNull =
  (convert: Estimate): Estimate =>
  (value) =>
    value === null ? null : convert(value);
const unlessUnsure = (items: readonly Guess[], give: () => Guess): Guess =>
  items.includes(undefined) ? undefined : give();

/** The functions that guards and examples commonly call, as their pages describe them. No argument is `undefined`. */
export const ESTIMATED_FUNCTIONS: Dictionary<Estimate> = {
  alltrue: (list) => !asList(list).includes(false) && unlessUnsure(asList(list), () => true),
  anytrue: (list) => asList(list).includes(true) || unlessUnsure(asList(list), () => false),
  base64encode: ofText((text) => Buffer.from(text).toString("base64")),
  basename: ofText((path) => basename(path)),
  ceil: ofNumbers(Math.ceil),
  cidrsubnet: (prefix, bits, number) => subnet(asText(prefix), asNumber(bits), asNumber(number)),
  coalesce: (...args) => args.find((one) => one !== null && one !== "") ?? fail(),
  coalescelist: (...lists) => lists.find((list) => asList(list).length > 0) ?? fail(),
  compact: (list) => asList(list).filter((one) => one !== null && one !== ""),
  concat: (...lists) => lists.flatMap(asList),
  contains: (list, value) =>
    asList(list).some((one) => isDeepStrictEqual(one, value)) || unlessUnsure(asList(list), () => false),
  distinct: (list) => [...setOf(asList(list))],
  element: (list, at) => elementAt(list, asNumber(at) % asList(list).length),
  endswith: ofText((text, end) => text.endsWith(end)),
  flatten: (list) => flatten(asList(list)),
  floor: ofNumbers(Math.floor),
  format: (pattern, ...args) => asText(pattern).replace(/%[-#\d.]*[a-z]/g, () => String(args.shift())),
  join: (separator, ...lists) =>
    unlessUnsure(lists.flatMap(asList), () => lists.flatMap(asList).map(asText).join(asText(separator))),
  jsonencode: (value) => JSON.stringify(value),
  keys: (map) => elementsOf(asObject(map)).map(([key]) => key),
  length: (value) => (typeof value === "string" ? value : elementsOf(value)).length,
  lookup: (map, key, ...fallback) =>
    fallback.length > 0 && !Object.hasOwn(asObject(map), asText(key)) ? fallback[0] : elementAt(map, key),
  lower: ofText((text) => text.toLowerCase()),
  max: ofNumbers(Math.max),
  merge: (...maps) => Object.fromEntries(maps.flatMap((map) => Object.entries(asObject(map ?? {})))),
  min: ofNumbers(Math.min),
  nonsensitive: same,
  one: (list) => (asList(list).length === 0 ? null : asList(list)[0]),
  range: ofNumbers((...limits) => {
    const [start = 0, end = 0, step = 1] = limits.length === 1 ? [0, ...limits] : limits;
    return Array.from(
      { length: Math.min(LONGEST_RANGE, Math.ceil((end - start) / step)) },
      (_, at) => start + at * step,
    );
  }),
  replace: ofText((text, old, fresh) => (/^\/.*\/$/.test(old) ? undefined : text.split(old).join(fresh))),
  sensitive: same,
  slice: (list, start, end) =>
    asNumber(end) > asList(list).length ? fail() : asList(list).slice(asNumber(start), asNumber(end)),
  sort: (list) => asList(list).toSorted(),
  split: ofText((separator, text) => text.split(separator)),
  startswith: ofText((text, start) => text.startsWith(start)),
  strcontains: ofText((text, part) => text.includes(part)),
  tobool: orNull(asBool),
  tolist: orNull((list) => [...asList(list)]),
  tomap: same,
  tonumber: orNull(asNumber),
  toset: orNull((list) => setOf(asList(list))),
  tostring: orNull(asText),
  trimspace: ofText((text) => text.trim()),
  upper: ofText((text) => text.toUpperCase()),
  values: (map) => elementsOf(asObject(map)).map(([, value]) => value),
  zipmap: (keys, values) => Object.fromEntries(asList(keys).map((key, at) => [asText(key), elementAt(values, at)])),
};

/** By operator. Those that may decide on one operand are not among them. */
export const ESTIMATED_OPERATORS: Dictionary<Estimate> = {
  "!": (value) => !asBool(value),
  "==": (a, b) => isDeepStrictEqual(a, b),
  "!=": (a, b) => !isDeepStrictEqual(a, b),
  "<": ofNumbers((a, b) => a < b),
  "<=": ofNumbers((a, b) => a <= b),
  ">": ofNumbers((a, b) => a > b),
  ">=": ofNumbers((a, b) => a >= b),
  "+": ofNumbers((a, b) => a + b),
  "-": ofNumbers((a, b) => (b === undefined ? -a : a - b)),
  "*": ofNumbers((a, b) => a * b),
  "/": ofNumbers((a, b) => (b === 0 ? undefined : a / b)),
  "%": ofNumbers((a, b) => (b === 0 ? undefined : a % b)),
};

function flatten(items: readonly Guess[]): Guess[] {
  return items.flatMap((item) => (isList(item) ? flatten(item) : [item]));
}

/** For IPv4 only. */
function subnet(prefix: string, bits: number, number: number): Guess {
  const parts = /^(\d+)\.(\d+)\.(\d+)\.(\d+)\/(\d+)$/.exec(prefix)?.slice(1).map(Number);
  if (!parts) return undefined;
  const length = (parts.pop() ?? 0) + bits;
  const address = parts.reduce((sum, part) => sum * 256 + part, 0) + number * 2 ** (32 - length);
  return `${[24, 16, 8, 0].map((shift) => (address >>> shift) & 255).join(".")}/${length}`;
}
