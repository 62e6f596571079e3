import { stepDownFrom } from "../../generators/shrink/shrinking.js";
import type { Signature } from "../../model/findings/finding.js";
import type { Scenario } from "../../model/scenario/scenario.js";
import { uniqueBy } from "../../support/records.js";
import { unlessAborted } from "../../support/unless-aborted.js";
import { targetKindOf } from "../../targets/pick.js";
import type { Target } from "../../targets/target.js";
import type { Hit } from "../shrink/minimise.js";
import { hitsIn } from "../shrink/minimise.js";
import { idOf, isSamePlace, viewsOf } from "../signatures/signature.js";

/** A hit in a generated case. */
export interface CaseHit extends Omit<Hit, "root"> {
  readonly number: number;
}

interface Request {
  readonly hit: CaseHit;
  readonly candidates: readonly Scenario[];
  resolve(counterexample: CaseHit | undefined): void;
}

/**
 * Tells a hit of a known defect from one that only has its trigger. The case runs again without each trait of that
 * trigger in turn, and if it still fails, it is something else. Requests wait until they fill a batch, or for `flush`.
 */
export class Verifier {
  private waiting: Request[] = [];
  private readonly answers: WeakMap<CaseHit, Map<string, Promise<CaseHit | undefined>>> = new WeakMap();

  constructor(
    private readonly target: Target,
    private readonly signal: AbortSignal,
    private readonly onError: (error: unknown) => void,
  ) {}

  /** The hit without a part of the trigger, if it shows so too. There is none where the run ends first. */
  counterexample(hit: CaseHit, known: Signature): Promise<CaseHit | undefined> {
    const answers = this.answers.get(hit) ?? new Map();
    const answer = answers.get(idOf(known)) ?? this.request(hit, known);
    this.answers.set(hit, answers.set(idOf(known), answer));
    return answer;
  }

  flush(): void {
    const requests = this.waiting;
    this.waiting = [];
    if (requests.length === 0) return;
    unlessAborted(this.answer(requests), this.signal)
      .catch(this.onError)
      .finally(() => {
        for (const { resolve } of requests) resolve(undefined);
      });
  }

  private async request(hit: CaseHit, known: Signature): Promise<CaseHit | undefined> {
    const candidates = this.signal.aborted ? [] : withoutEachTrait(hit, known, this.target.objection);
    if (candidates.length === 0) return undefined;
    return new Promise((resolve) => {
      this.waiting.push({ hit, candidates, resolve });
      if (this.waiting.flatMap((request) => request.candidates).length >= this.target.batchSize()) this.flush();
    });
  }

  private async answer(requests: readonly Request[]): Promise<void> {
    const all = requests.flatMap(({ candidates }) => candidates);
    const results = await this.target.judge(all, { signal: this.signal, priority: 1 });
    for (const { hit, candidates, resolve } of requests) {
      const again = results.splice(0, candidates.length).flatMap((result) => hitsIn(result, hit.violation));
      const same = again.find(({ violation, root }) => violation === root && isSamePlace(violation, hit.violation));
      resolve(same && { ...same, number: hit.number });
    }
  }
}

/** For each trait of a trigger, the scenario that lacks it and keeps the most of the others. */
export function withoutEachTrait(
  { scenario, violation }: Omit<Hit, "root">,
  { trigger }: Signature,
  objection: Target["objection"],
): Scenario[] {
  const { shrinking } = targetKindOf(scenario);
  const isStepDown = stepDownFrom(scenario, shrinking, objection);
  const edited =
    trigger.length > 0 ? shrinking.removals.flatMap((pass) => pass(scenario).map((edit) => edit(scenario))) : [];
  const candidates = uniqueBy([scenario, ...edited])
    .slice(1)
    .map((candidate) => {
      const views = viewsOf(candidate, violation).map((view) =>
        trigger.filter((trait) => view.trigger.includes(trait)),
      );
      return { candidate, kept: views.sort((a, b) => b.length - a.length)[0] ?? [] };
    })
    .sort((a, b) => b.kept.length - a.kept.length);
  const lacking = (trait: string): Scenario | undefined =>
    candidates.find(({ candidate, kept }) => !kept.includes(trait) && isStepDown(candidate))?.candidate;
  return [...new Set(trigger.flatMap((trait) => lacking(trait) ?? []))];
}
