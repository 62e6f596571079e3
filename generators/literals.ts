import fc from "fast-check";
import type { Random } from "./random.js";

// Plain values come from short lists, so that two of them are often equal.
const STRINGS = ["a", "b", "c", "d", "A", ""];
const NUMBERS = ["0", "1", "2", "-1", "42"];
const KEYS = ["k", "m", "n"];

const ODD_TEXT = [
  ...["${x}", "%{ if x }", "$${x}", '"', "\\", "a.b", "a,b", " ", "two\nlines", "line\n", "\r\n", "\t", "\u0000"],
  ...["\u00e9", "日本語", "🙂", "\u202e", "__proto__", "constructor", "null", "true", "0", "1", "%", "#", "id"],
];
/** The plan renderer compares strings that hold JSON by their structure. */
const JSON_TEXT = [
  "{}",
  "[]",
  "[null]",
  "[[]]",
  "[1,2]",
  '{"k":1}',
  '{ "k": 1 }',
  '{"k":null}',
  '{"k":[1]}',
  '{"k":{}}',
];
const ODD_NUMBERS = ["0.5", "0.1", "-2.25", "0.30000000000000004", "9007199254740993", "18446744073709551616"];

const graphemes = (): fc.Arbitrary<string> => fc.string({ unit: "grapheme-composite", minLength: 1, maxLength: 4 });
const hugeIntegers = (): fc.Arbitrary<bigint> => fc.bigInt(-(10n ** 40n), 10n ** 40n);

export function drawString(random: Random): string {
  if (!random.uses("odd-strings", 0.6)) return random.pick(STRINGS);
  return random.weighted(
    [5, () => random.pick(ODD_TEXT)],
    [4, () => random.pick(JSON_TEXT)],
    [1, () => "e\u0301"],
    [1, () => random.draw(graphemes)],
  )();
}

export function drawKey(random: Random): string {
  return random.pick(random.uses("odd-strings", 0.4) ? [...ODD_TEXT, ""] : KEYS);
}

export function drawNumber(random: Random): string {
  if (!random.uses("odd-numbers", 0.6)) return random.pick(NUMBERS);
  return random.chance(0.7) ? random.pick(ODD_NUMBERS) : String(random.draw(hugeIntegers));
}

/** A string that can't turn up in the engine's output by chance. */
export function drawSecret(random: Random): string {
  return `secret-${random.between(100000, 999999)}`;
}
