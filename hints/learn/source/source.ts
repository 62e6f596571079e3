import type { Schema } from "../../../model/values/schema.js";
import { InputError } from "../../../support/errors.js";
import { type Dictionary, groupBy, memoized } from "../../../support/records.js";
import { evidenceIn, type TypeEvidence } from "./evidence.js";
import { readRepository } from "./repository.js";
import { type Written, writtenIn } from "./samples.js";
import { snippetsIn } from "./snippets.js";
import { wordListsIn } from "./word-lists.js";

/** What a provider's repository teaches. None of its code is run. */
export interface Source {
  written(type: string): readonly Written[];
  evidence(type: string): TypeEvidence;
  /** The words that its code has in one list with any of these. */
  listedWith(words: readonly string[]): string[];
}

export function readSource(dir: string, schemas: Dictionary<Schema>, types: readonly string[]): Source {
  const repository = readRepository(dir, types);
  const snippets = snippetsIn(repository, (type) => types.includes(type));
  if (snippets.length === 0)
    throw new InputError(
      `--source ${dir} has no page, example or test with a resource such as ${types[0]}. Give the provider's repository`,
    );
  const written = groupBy(
    snippets.flatMap((snippet) => writtenIn(snippet, schemas)),
    ({ type }) => type,
  );
  return {
    written: (type) => written.get(type) ?? [],
    evidence: memoized(evidenceIn(repository, schemas)),
    listedWith: wordListsIn(repository),
  };
}
