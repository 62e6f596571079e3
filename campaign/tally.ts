import { concluded, type Shortfall } from "../model/findings/decision.js";
import type { ModuleCoverage } from "../model/findings/module-coverage.js";
import { withCases } from "../model/findings/module-coverage.js";
import type { Finding, Gone, Leftover, OpenCase, Rejection, Result } from "../model/findings/result.js";
import type { PropertyName } from "../model/findings/violation.js";
import { unlessEmpty } from "../model/scenario/removal.js";
import { noticeNames, propertyNames } from "../properties/all.js";
import type { Verdict } from "../properties/judge.js";
import { Counter } from "../support/counter.js";
import { VERSION } from "../support/package.js";
import { groupBy } from "../support/records.js";
import { ExpressionTally } from "./expression-tally.js";
import { shortfallsOfLeftovers } from "./shortfalls.js";

/** One entry for each engine, reason and subject, with its first case. The commonest comes first. */
export function uniteRejections(rejections: readonly Rejection[]): Rejection[] {
  // The lines of generated HCL differ from case to case, so the line can't tell reasons apart.
  const keyOf = ({ engine, reason, subject }: Rejection): string => JSON.stringify([engine, reason, subject]);
  const inOrder = rejections.toSorted((a, b) => a.case - b.case);
  return [...groupBy(inOrder, keyOf).values()]
    .map((same) => ({ ...(same[0] as Rejection), count: same.reduce((sum, { count }) => sum + count, 0) }))
    .sort((a, b) => b.count - a.count);
}

/** Counts what a command checked, on all its engines together. */
export class Tally {
  checked: number = 0;
  rejected: number = 0;
  readonly engines: string[] = [];
  readonly findings: Finding[] = [];
  readonly gone: Gone[] = [];
  readonly unconfirmed: Set<number> = new Set();
  readonly untriaged: Set<number> = new Set();
  readonly openCases: OpenCase[] = [];
  readonly shortfalls: Shortfall[] = [];
  readonly leftovers: Leftover[] = [];
  readonly expressions: ExpressionTally = new ExpressionTally();
  /** What there is to reach in the module that is fuzzed, and the cases that reached each address. */
  module: ModuleCoverage | undefined;
  readonly reached: Counter = new Counter();
  readonly pairs: Counter = new Counter();
  private examples: Rejection[] = [];
  private readonly date: string = new Date().toISOString();
  private readonly unclassified: Counter = new Counter();
  private readonly started: number = performance.now();
  private readonly rejections: Counter = new Counter();
  private readonly features: Counter = new Counter();
  private readonly properties: Counter = new Counter(propertyNames);
  private readonly exemptions: Counter = new Counter();
  private readonly reasons: Counter = new Counter();
  private oracleSteps: number = 0;
  private unspecifiedSteps: number = 0;

  constructor(private readonly failOn: readonly PropertyName[] = []) {}

  get seconds(): number {
    return Math.round((performance.now() - this.started) / 100) / 10;
  }

  isNotice({ property }: { readonly property: PropertyName }): boolean {
    return noticeNames.includes(property) && !this.failOn.includes(property);
  }

  count(
    { rejection, applied, exempted, unspecified, unclassified = [] }: Verdict,
    traits: readonly string[] = [],
  ): void {
    this.unclassified.add(unclassified);
    if (rejection) {
      this.rejected++;
      this.rejections.add([rejection.summary]);
      return;
    }
    this.checked++;
    this.features.add(traits);
    this.properties.add(applied);
    this.exemptions.add(exempted);
    this.oracleSteps += unspecified.length;
    this.unspecifiedSteps += unspecified.filter((reasons) => reasons.length > 0).length;
    this.reasons.add(unspecified.flat());
  }

  addRejection(rejection: Rejection): void {
    this.examples = uniteRejections([...this.examples, rejection]);
  }

  result(seed: string | null): Result {
    const result: Result = {
      version: VERSION,
      date: this.date,
      seed,
      engines: this.engines,
      seconds: this.seconds,
      cases: { checked: this.checked, rejected: this.rejected, reasons: this.rejections.commonestFirst() },
      unconfirmed: [...this.unconfirmed].sort((a, b) => a - b),
      untriaged: [...this.untriaged].sort((a, b) => a - b),
      openCases: this.openCases.length > 0 ? this.openCases : undefined,
      rejections: this.examples.length > 0 ? this.examples : undefined,
      leftovers: this.leftovers.length > 0 ? this.leftovers : undefined,
      findings: this.findings.filter((finding) => !this.isNotice(finding)),
      notices: this.findings.filter((finding) => this.isNotice(finding)),
      gone: unlessEmpty(this.gone),
      coverage: {
        unclassified: this.unclassified.commonestFirst(),
        features: this.features.commonestFirst(),
        properties: this.properties.commonestFirst(),
        exemptions: this.exemptions.commonestFirst(),
        expressions: this.expressions.coverage(),
        pairs: this.pairs.commonestFirst(),
        module: this.module && withCases(this.module, (address) => this.reached.of(address)),
        oracle: { steps: this.oracleSteps, unspecified: this.unspecifiedSteps, reasons: this.reasons.commonestFirst() },
      },
    };
    return concluded(result, [...this.shortfalls, ...shortfallsOfLeftovers(this.leftovers)]);
  }
}
