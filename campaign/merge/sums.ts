import { uniteCoverage } from "../../model/findings/module-coverage.js";
import type { Result } from "../../model/findings/result.js";
import { Counter } from "../../support/counter.js";
import { VERSION } from "../../support/package.js";
import type { Dictionary } from "../../support/records.js";
import { uniqueBy } from "../../support/records.js";
import { uniteRejections } from "../tally.js";

/** The counts of several results together, with none of their findings. */
export function summed(results: readonly Result[]): Result {
  const sum = (pick: (result: Result) => number): number => results.reduce((total, each) => total + pick(each), 0);
  const counts = (pick: (result: Result) => Dictionary<number>): Dictionary<number> => addUp(results.map(pick));
  const numbers = (pick: (result: Result) => readonly number[] | undefined): number[] =>
    uniqueBy(results.flatMap((each) => pick(each) ?? [])).sort((a, b) => a - b);

  const openCases = results.flatMap((each) => each.openCases ?? []);
  const leftovers = results.flatMap((each) => each.leftovers ?? []);
  const rejections = uniteRejections(results.flatMap((each) => each.rejections ?? []));
  return {
    version: results[0]?.version ?? VERSION,
    date: results.flatMap(({ date }) => date ?? []).sort()[0],
    seed: null,
    engines: uniqueBy(results.flatMap(({ engines }) => engines)),
    // Shards run side by side.
    seconds: Math.max(...results.map(({ seconds }) => seconds)),
    cases: {
      checked: sum(({ cases }) => cases.checked),
      rejected: sum(({ cases }) => cases.rejected),
      reasons: counts(({ cases }) => cases.reasons),
    },
    unconfirmed: numbers(({ unconfirmed }) => unconfirmed),
    untriaged: numbers(({ untriaged }) => untriaged),
    openCases: openCases.length > 0 ? openCases : undefined,
    rejections: rejections.length > 0 ? rejections : undefined,
    leftovers: leftovers.length > 0 ? leftovers : undefined,
    findings: [],
    notices: [],
    coverage: {
      unclassified: counts(({ coverage }) => coverage.unclassified ?? {}),
      module: uniteCoverage(results.flatMap(({ coverage }) => coverage.module ?? [])),
      features: counts(({ coverage }) => coverage.features),
      properties: counts(({ coverage }) => coverage.properties),
      exemptions: counts(({ coverage }) => coverage.exemptions ?? {}),
      pairs: counts(({ coverage }) => coverage.pairs ?? {}),
      expressions: results.some(({ coverage }) => coverage.expressions)
        ? {
            judged: sum(({ coverage }) => coverage.expressions?.judged ?? 0),
            failed: sum(({ coverage }) => coverage.expressions?.failed ?? 0),
            known: counts(({ coverage }) => coverage.expressions?.known ?? {}),
            unknown: counts(({ coverage }) => coverage.expressions?.unknown ?? {}),
            sensitive: counts(({ coverage }) => coverage.expressions?.sensitive ?? {}),
          }
        : undefined,
      oracle: {
        steps: sum(({ coverage }) => coverage.oracle.steps),
        unspecified: sum(({ coverage }) => coverage.oracle.unspecified),
        reasons: counts(({ coverage }) => coverage.oracle.reasons),
      },
    },
  };
}

function addUp(tables: readonly Dictionary<number>[]): Dictionary<number> {
  const counter = new Counter();
  for (const [name, count] of tables.flatMap(Object.entries<number>)) counter.add([name], count);
  return counter.commonestFirst();
}
