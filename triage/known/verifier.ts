import type { Cure } from "../../model/findings/cure.js";
import { isCured, withCure } from "../../model/findings/cure.js";
import type { Signature } from "../../model/findings/finding.js";
import { SHARD_STRIDE } from "../../model/findings/result.js";
import type { Scenario } from "../../model/scenario/scenario.js";
import { withSteps } from "../../model/scenario/scenario.js";
import { isRefusal } from "../../properties/accepts-valid.js";
import { isCrash } from "../../properties/no-crash.js";
import { unlessAborted } from "../../support/unless-aborted.js";
import type { CaseResult } from "../../targets/run-cases.js";
import { objectionToTrying, type Target } from "../../targets/target.js";
import { withoutEachTrait } from "../shrink/cures.js";
import { type Hit, hitsIn } from "../shrink/minimise.js";
import { isSamePlace } from "../signatures/signature.js";

/** A hit in a generated case. */
export interface CaseHit extends Omit<Hit, "root"> {
  readonly number: number;
  /** The scenarios that it ran with. */
  readonly batch?: readonly Scenario[];
}

/**
 * `verified`: the violation went with each trait that could be taken out. `unverified`: none could, or a case without
 * one did not get that far. `cut-off`: the run ended first. Otherwise, the hit without one of those traits.
 */
export type Verification = "verified" | "unverified" | "cut-off" | CaseHit;

/** Every case of the first few batches is verified, and then one in this many. */
const SAMPLING = { batches: 3, oneIn: 5 };

/** Whether a case's hits of known defects are verified. It goes by the case's number, so that shards agree with one run. */
export function isSampled(number: number, batchSize: number): boolean {
  return number % SHARD_STRIDE < SAMPLING.batches * batchSize || number % SAMPLING.oneIn === 0;
}

/** What tells a known defect's hits from others. A cure takes the place of the traits. */
export interface Known {
  readonly signature: Signature;
  readonly cure?: Cure;
  /** Whether the signature is one that this run has learnt, and not the corpus's. */
  readonly isLearnt: boolean;
}

interface Request {
  readonly hit: CaseHit;
  readonly candidates: readonly Scenario[];
  resolve(verification: Verification): void;
}

export interface VerifierSettings {
  /** The most scenarios that may share an engine process. */
  readonly batchSize: number;
  /** Ends verifying, confirming and shrinking. */
  readonly signal: AbortSignal;
  /** Told of anything that goes wrong with planfuzz or the machine. */
  onError(error: unknown): void;
}

/**
 * Tells a hit of a known defect from one that only has its traits. The case runs again without each of those
 * in turn, or with the defect's cure, and if it still fails, it is something else. Requests wait until they fill a batch, or for `flush`.
 */
export class Verifier {
  private waiting: Request[] = [];
  private readonly answers: WeakMap<CaseHit, Map<string, Promise<Verification>>> = new WeakMap();

  constructor(
    private readonly target: Target,
    private readonly settings: VerifierSettings,
  ) {}

  verify(hit: CaseHit, known: Known): Promise<Verification> {
    const key = JSON.stringify([known.signature, known.cure]);
    const answers = this.answers.get(hit) ?? new Map();
    const answer = answers.get(key) ?? this.request(hit, known);
    this.answers.set(hit, answers.set(key, answer));
    return answer;
  }

  isWaiting(hit: CaseHit): boolean {
    return this.waiting.some((request) => request.hit === hit);
  }

  flush(): void {
    const requests = this.waiting;
    this.waiting = [];
    if (requests.length === 0) return;
    unlessAborted(this.answer(requests), this.settings.signal)
      .catch(this.settings.onError)
      .finally(() => {
        for (const { resolve } of requests) resolve("cut-off");
      });
  }

  private async request(hit: CaseHit, { signature, cure, isLearnt }: Known): Promise<Verification> {
    const { signal, batchSize } = this.settings;
    const { foresees } = this.target;
    const objection = objectionToTrying(this.target);
    const survived = cure ? [...(hit.survived ?? []), cure] : hit.survived;
    const upToViolation = withSteps(hit.scenario, hit.violation.step);
    if (cure && isCured(upToViolation, cure)) return { ...hit, scenario: upToViolation, survived };
    // An estimate may put a hit down to a finding that fails this run anyway, and never to an accepted one.
    if (
      cure &&
      isLearnt &&
      foresees?.(upToViolation, hit.violation) &&
      !foresees(withCure(upToViolation, cure), hit.violation)
    )
      return "unverified";
    if (signal.aborted && signature.needs.length > 0) return "cut-off";
    const candidates = cure
      ? [withCure(upToViolation, cure)].filter((one) => !objection(one))
      : withoutEachTrait(hit, signature, objection);
    if (candidates.length === 0) return "unverified";
    if (this.waiting.flatMap((request) => request.candidates).length + candidates.length > batchSize) this.flush();
    return new Promise((resolve) =>
      this.waiting.push({
        hit,
        candidates,
        resolve: (answer) => resolve(typeof answer === "object" ? { ...answer, survived } : answer),
      }),
    );
  }

  private async answer(requests: readonly Request[]): Promise<void> {
    const { signal, batchSize } = this.settings;
    const all = requests.flatMap(({ candidates }) => candidates);
    const results: CaseResult[] = [];
    while (all.length > 0)
      results.push(...(await this.target.judge(all.splice(0, batchSize), { signal, priority: 1 })));
    for (const { hit, candidates, resolve } of requests) resolve(outcomeOf(hit, results.splice(0, candidates.length)));
  }
}

function outcomeOf({ violation: sought, number, batch }: CaseHit, results: readonly CaseResult[]): Verification {
  const again = results.flatMap((result) => hitsIn(result, sought));
  const same = again.find(({ violation, root }) => violation === root && isSamePlace(violation, sought));
  if (same) return { ...same, number, batch };
  const isAstray = ({ rejection, violations }: CaseResult): boolean =>
    rejection !== undefined || violations.some((one) => one.step <= sought.step && (isRefusal(one) || isCrash(one)));
  return results.some(isAstray) ? "unverified" : "verified";
}
