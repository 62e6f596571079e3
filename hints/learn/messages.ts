import type { Dictionary } from "../../support/records.js";
import { uniqueBy } from "../../support/records.js";
import { escaped, fromRe2 } from "../re2.js";

// The words are those of the stock validators of the Plugin Framework and of SDKv2.

/** What a validator's message says, in the keywords of a hint. */
export type Lesson =
  | { readonly about: "value" | "collection" | "element" | "key"; readonly keywords: Dictionary<unknown> }
  | { readonly about: "group"; readonly keyword: "atMostOne" | "atLeastOne" | "exactlyOne"; readonly paths: string[] }
  | { readonly about: "needs"; readonly paths: string[]; readonly needed: string[] };

type Reading = readonly [RegExp, (...parts: string[]) => Lesson];

const NUMBER = String.raw`\(?(-?\d+(?:\.\d+)?)\)?`;
const QUOTED = /"(?:[^"\\]|\\.)*"/g;

const value = (keywords: Dictionary<unknown>): Lesson => ({ about: "value", keywords });
const pattern = (text: string): RegExp => new RegExp(text.replaceAll("#", NUMBER), "s");

/** JSON keeps whole numbers exact only so far, and a bound beyond that is never reached. */
function bound(text: string): number | undefined {
  return Math.abs(Number(text)) <= Number.MAX_SAFE_INTEGER ? Number(text) : undefined;
}

function range(least: string | undefined, most: string | undefined): Lesson {
  const isFractional = [least, most].some((text) => text?.includes("."));
  return value({
    minimum: least && bound(least),
    maximum: most && bound(most),
    type: isFractional ? "number" : undefined,
  });
}

/** Go quotes a string nearly as JSON does. */
function unquoted(text: string): string {
  return text.slice(1, -1).replace(/\\(.)/g, "$1");
}

/** The Framework's older releases quote each twice. */
function choices(list: string): (string | number)[] {
  const quoted = list.match(QUOTED)?.map(unquoted);
  return quoted?.map((one) => (/^".*"$/.test(one) ? unquoted(one) : one)) ?? list.split(" ");
}

function group(keyword: "atMostOne" | "atLeastOne" | "exactlyOne"): (...lists: string[]) => Lesson {
  return (...lists) => ({ about: "group", keyword, paths: lists.flatMap((list) => list.split(",")) });
}

function size(least: string | undefined, most: string | undefined): Lesson {
  return { about: "collection", keywords: { minItems: least && Number(least), maxItems: most && Number(most) } };
}

const length = (least: string | undefined, most: string | undefined): Lesson =>
  value({ minLength: least && Number(least), maxLength: most && Math.min(Number(most), 1_000_000) });

const urls = (scheme: string): string[] => [`${scheme}://127.0.0.1:9`, `${scheme}://127.0.0.1:9/a/`];

function networks(least: number, most: number): string[] {
  return uniqueBy([least, most].filter((bits) => bits <= 32).map((bits) => `${bits < 7 ? "0" : "10"}.0.0.0/${bits}`));
}

const READINGS: readonly Reading[] = [
  [/"(\S+)" cannot be specified when "(\S+)" is specified/, group("atMostOne")],
  [/"(\S+)": conflicts with (\S+)/, group("atMostOne")],
  [/cannot be configured together: \[(.*)\]/, group("atMostOne")],
  [/one \(and only one\) of \[(.*)\] is required/, group("exactlyOne")],
  [/Exactly one of these attributes must be configured: \[(.*)\]/, group("exactlyOne")],
  [/only one of `(.*?)` can be specified/, group("atMostOne")],
  [/At least one (?:attribute out of|of these attributes must be configured:) \[(.*)\]/, group("atLeastOne")],
  [/: one of `(.*?)` must be specified/, group("atLeastOne")],
  [/"(\S+)" must be specified when "(\S+)" is/, (needed, by) => ({ about: "needs", paths: [by], needed: [needed] })],
  [/"(\S+)": all of `(.*?)` must be/, (by, all) => ({ about: "needs", paths: [by], needed: all.split(",") })],
  [
    /must be configured together: \[(.*)\]/,
    (all) => ({ about: "needs", paths: all.split(","), needed: all.split(",") }),
  ],

  [/contains a null value|Null value found in|Null values are not allowed/, () => ({ about: "element", keywords: {} })],
  [
    /contains duplicate values|to not have duplicates/,
    () => ({ about: "collection", keywords: { uniqueItems: true } }),
  ],
  [/must contain at least (\d+) elements(?: and at most (\d+))?/, size],
  [/requires (\d+) item minimum/, (least) => size(least, undefined)],
  [/(?:must contain at most|supports) (\d+) (?:elements|item maximum)/, (most) => size(undefined, most)],

  [/(?:must be none of:|to not be (?:any|one) of) \[(.*?)\], got/s, (list) => value({ not: { enum: choices(list) } })],
  [/(?:must be one of:|to be one of) \[(.*?)\], got/s, (list) => value({ enum: choices(list) })],
  [/must match regular expression '(.*)', got/s, (text) => value({ pattern: fromRe2(text) })],
  [/to match regular expression (".*"), got/s, (text) => value({ pattern: fromRe2(unquoted(text)) })],
  [/to not match regular expression (".*"), got/s, (text) => value({ not: { pattern: fromRe2(unquoted(text)) } })],
  [
    /to not contain any of (".*"), got/s,
    (text) => value({ not: { pattern: [...unquoted(text)].map(escaped).join("|") } }),
  ],
  [pattern("(?:length|character count) must be between # and #"), length],
  [pattern("expected length of \\S+ to be in the range # - #"), length],
  [pattern("(?:length|character count) must be at least #"), (least) => length(least, undefined)],
  [pattern("(?:length|character count) must be at most #"), (most) => length(undefined, most)],
  [pattern("(?:must be between|to be in the range) # (?:and|-) #"), range],
  [pattern("(?:must|to) be at least #"), (least) => range(least, undefined)],
  [pattern("(?:must|to) be at most #"), (most) => range(undefined, most)],
  [pattern("to be divisible by #"), (step) => value({ multipleOf: Number(step) })],
  [/to not be an empty string or whitespace/, () => value({ pattern: "^\\S(.*\\S)?$" })],
  [/to not be an empty string/, () => value({ minLength: 1 })],
  [/to be a valid port number/, () => range("1", "65535")],
  [/valid UUID/, () => value({ format: "uuid" })],
  [/valid RFC3339/, () => value({ format: "date-time" })],
  [/to be a base64 string/, () => value({ format: "base64" })],
  [
    /network Value with between (\d+) and (\d+) significant bits/,
    (least, most) => value({ enum: networks(Number(least), Number(most)) }),
  ],
  [/valid (CIDR|network Value)/, () => value({ format: "cidr" })],
  [/valid IP range/, () => value({ enum: ["10.0.0.1-10.0.0.9", "10.1.0.0-10.1.0.0"] })],
  [/valid MAC address/, () => value({ pattern: "^02(:[0-9a-f]{2}){5}$" })],
  [/invalid JSON|not valid JSON|Invalid JSON String/, () => value({ contentSchema: { type: "object" } })],
  // Nothing may send the server to another host.
  [/to have a url with schema of: "(\w+)/, (scheme) => value({ enum: urls(scheme) })],
  [/url to not be empty|to be a valid url|to have a host/, () => value({ enum: urls("https") })],
  [
    pattern("Map key lengths should be in the range # - #"),
    (least, most) => ({ ...length(least, most), about: "key" }) as Lesson,
  ],
  [pattern("Map value lengths should be in the range # - #"), length],
  [
    /Map key expected to match regular expression (".*"):/s,
    (text) => ({ about: "key", keywords: { pattern: fromRe2(unquoted(text)) } }),
  ],
  [/Map value expected to match regular expression (".*"):/s, (text) => value({ pattern: fromRe2(unquoted(text)) })],
  [/valid IPv6 address/, () => value({ format: "ipv6" })],
  [/valid IP(?:v4 address|,)/, () => value({ format: "ipv4" })],
];

export function lessonIn(message: string): Lesson | undefined {
  for (const [words, read] of READINGS) {
    const parts = words.exec(message)?.slice(1);
    if (parts) return read(...(parts as string[]));
  }
  return undefined;
}

/** The path at the start of a stock message. It can lead further in than the place of the error, which stops at a set. */
export function pathIn(message: string): string | undefined {
  const framework = /\bAttribute ([a-z_]\w*(?:\[.*?\]|\.\w+)*) /s;
  const legacy = /^(?:expected (?:\w+ of )?|invalid value for )?"?([a-z_]\w*(?:\.\w+)+)/;
  return (framework.exec(message) ?? legacy.exec(message))?.[1];
}
