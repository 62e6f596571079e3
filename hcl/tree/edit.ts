import type { Block, Source } from "./block.js";
import type { Range } from "./expr.js";

/** New text for a part of a file. */
export interface Replacement extends Range {
  readonly text: string;
}

/** A file's text with replacements. One that lies inside another has no effect. */
export function edited({ text }: Source, replacements: readonly Replacement[]): string {
  let [result, at] = ["", 0];
  for (const one of replacements.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    if (one.start < at) continue;
    result += text.slice(at, one.start) + one.text;
    at = one.end;
  }
  return result + text.slice(at);
}

/** Takes a block out, and in JSON the others of its type with it. The lines after it keep their numbers. */
export function removal({ file, property, ...block }: Block): Replacement {
  const { start, end } = property ?? block;
  return { start, end, text: (property ? '"//": ""' : "") + file.text.slice(start, end).replace(/[^\n]/g, "") };
}
