import { uniqueBy } from "../../../support/records.js";
import type { Repository } from "./repository.js";

const WORD_LIST = /\{\s*(?:"[\w-]{1,40}",\s*)+"[\w-]{1,40}",?\s*\}/g;

/**
 * A provider's code lists the words that an attribute takes, also the synonyms that its pages leave out. The lists that
 * have the most of the known words come first.
 */
export function wordListsIn({ code }: Repository): (known: readonly string[]) => string[] {
  const lists = code.flatMap(({ text }) =>
    [...text.matchAll(WORD_LIST)].map(([list]): string[] => list.match(/[\w-]+/g) ?? []),
  );
  return (known) => {
    const fit = (list: readonly string[]): number => list.filter((word) => known.includes(word)).length;
    const best = lists.filter(fit).sort((a, b) => fit(b) - fit(a));
    return uniqueBy(best.flat()).filter((word) => !known.includes(word));
  };
}
