import { basename } from "node:path";
import type { Schema } from "../../../model/values/schema.js";
import { type Dictionary, groupBy, lookup, uniqueBy } from "../../../support/records.js";
import type { Repository, SourceFile } from "./repository.js";

/** What a provider's tests and pages say of one type, beside its values. */
export interface TypeEvidence {
  /** The attributes that its tests don't expect of an import. */
  readonly unreadable: readonly string[];
  /** A test imports it by its id. */
  readonly isImportedById: boolean;
  /** What it is documented to fight over, as `TYPE` or `TYPE.ATTRIBUTE`. */
  readonly contests: readonly string[];
  /** What its page says of each attribute. */
  readonly descriptions: Dictionary<string>;
}

const IGNORE_LIST = /ImportStateVerifyIgnore:\s*\[\]string\{([^}]*)\}|\b\w*Import\w*Step\w*\(([^()]*)\)/g;
const CONSTANT = /^\s*(?:const\s+)?(\w+)(?:\s+string)?\s*=\s*"(\w+)"/gm;
const BULLET = /^ *[*-] +`(\w+)`(.*(?:\n(?! *[*-] +`|\s*\n|#).*)*)/gm;
const FIGHTS = /conflict|fight|overwrit|ignore_changes|perpetual|permanent diff|mutually exclusive|created outside/i;

export function evidenceIn(repository: Repository, schemas: Dictionary<Schema>): (type: string) => TypeEvidence {
  const constants = new Map(
    repository.code.flatMap(({ text }) =>
      [...text.matchAll(CONSTANT)].map(([, name = "", value = ""]) => [name, value] as const),
    ),
  );
  const subjectOf = (file: SourceFile): string | undefined => mainType(file, schemas);
  const [tests, pages] = [repository.tests, repository.pages].map((files) => groupBy(files, subjectOf));
  const textOf = (files: typeof tests, type: string): string =>
    (files?.get(type) ?? []).map(({ text }) => text).join("\n\n");
  const attributesOf = (type: string): string[] => Object.keys(lookup(schemas, type)?.type.fields ?? {});
  const warnings = (type: string): string[] =>
    textOf(pages, type)
      .split(/```.*?```|\n\s*\n/s)
      .filter((text) => FIGHTS.test(text));
  const words = (text: string): string[] => text.replaceAll("\\_", "_").match(/\w+/g) ?? [];
  const fights = [...(pages?.keys() ?? [])].flatMap((type = "") =>
    warnings(type).flatMap((text) =>
      uniqueBy(words(text)).flatMap((other) =>
        other !== type && lookup(schemas, other) ? { both: [type, other], text } : [],
      ),
    ),
  );
  return (type) => {
    const tested = textOf(tests, type);
    const ignored = [...tested.matchAll(IGNORE_LIST)].flatMap(([, list, args]) => words(list ?? args ?? ""));
    const contests = fights
      .filter(({ both }) => both.includes(type))
      .flatMap(({ both, text }) => {
        const other = both.find((one) => one !== type) ?? "";
        const named = attributesOf(other).filter((name) => text.includes(`\`${name}\``));
        return named.length > 0 ? named.map((name) => `${other}.${name}`) : other;
      });
    return {
      unreadable: attributesOf(type).filter((name) => ignored.some((word) => (constants.get(word) ?? word) === name)),
      isImportedById: /ImportState:\s+true/.test(tested) && !/ImportStateId/.test(tested),
      contests: uniqueBy(contests),
      descriptions: Object.fromEntries(
        [...textOf(pages, type).matchAll(BULLET)].reverse().map(([, name, text]) => [name, text]),
      ),
    };
  };
}

/** The type that a file is about: of those that it declares, the one whose words its name has the most of. */
function mainType({ path, text }: SourceFile, schemas: Dictionary<Schema>): string | undefined {
  if (/(^|\/)(d|data-sources)\/|data_source/.test(path)) return undefined;
  const declared = uniqueBy(
    [...text.matchAll(/resource\s+"?(\w+)/g)].flatMap(([, type = ""]) => (lookup(schemas, type) ? type : [])),
  );
  const inName = basename(path).split(/[^a-z0-9]+/);
  const fit = (type: string): number => {
    const own = type.split("_").slice(1);
    return own.filter((word) => inName.includes(word)).length - own.filter((word) => !inName.includes(word)).length / 2;
  };
  return declared.filter((type) => fit(type) > 0).sort((a, b) => fit(b) - fit(a))[0];
}
