import type { Coverage } from "../model/findings/result.js";
import { callsIn, termsIn, variedIn } from "../model/language/term.js";
import { formulaIn } from "../model/scenario/scenario.js";
import { failingExpression } from "../properties/shared/expressions.js";
import { Counter } from "../support/counter.js";
import type { CaseResult } from "../targets/run-cases.js";

const WAYS = ["known", "unknown", "sensitive"] as const;

/** Counts the expressions of a run, and how each function was called. */
export class ExpressionTally {
  private judged: number = 0;
  private failed: number = 0;
  private readonly calls: Record<(typeof WAYS)[number], Counter> = {
    known: new Counter(),
    unknown: new Counter(),
    sensitive: new Counter(),
  };

  /** Lists these even if nothing calls them. */
  expect(functions: readonly string[]): void {
    for (const way of WAYS) this.calls[way].add(functions, 0);
  }

  count({ scenario, exempted }: CaseResult): void {
    const formula = formulaIn(scenario);
    if (!formula) return;
    this.judged++;
    if (exempted.includes(failingExpression.name)) return void this.failed++;
    const reached = termsIn(formula.term).flatMap((part) =>
      part.kind === "call" && part.args.some((arg) => variedIn(arg).length > 0) ? [part.name] : [],
    );
    this.calls.known.add(callsIn(formula.term));
    if (formula.twins.some(({ unknown }) => unknown)) this.calls.unknown.add(reached);
    if (formula.twins.some(({ mark }) => mark === "sensitive")) this.calls.sensitive.add(reached);
  }

  coverage(): Coverage["expressions"] {
    const { judged, failed, calls } = this;
    if (judged === 0) return undefined;
    return {
      judged,
      failed,
      known: calls.known.commonestFirst(),
      unknown: calls.unknown.commonestFirst(),
      sensitive: calls.sensitive.commonestFirst(),
    };
  }
}
