import type { Defect } from "../model/findings/finding.js";
import type { Violation } from "../model/findings/violation.js";
import type { Scenario } from "../model/scenario/scenario.js";
import { UPSTREAM_SCHEMA } from "../model/scenario/schemas.js";
import { isRefusal } from "../properties/accepts-valid.js";
import { isNotice } from "../properties/all.js";
import { isHang } from "../properties/no-crash.js";
import { EnvironmentError } from "../support/errors.js";
import type { Dictionary } from "../support/records.js";
import { unlessAborted } from "../support/unless-aborted.js";
import { targetKindOf } from "../targets/pick.js";
import type { CaseResult, JudgeOptions } from "../targets/run-cases.js";
import { judgeAlone, type Target } from "../targets/target.js";
import type { KnownDefects, Match } from "./known/known-defects.js";
import { type CaseHit, type Verification, Verifier, type VerifierSettings } from "./known/verifier.js";
import { lentTraits } from "./shrink/mates.js";
import type { Hit } from "./shrink/minimise.js";
import { Minimiser } from "./shrink/minimise.js";
import { idOf, rootViolations, viewsOf } from "./signatures/signature.js";

/** After this many rejections in a row, the engine is asked whether it accepts anything at all. */
const SUSPICIOUS_STREAK = 10;

/** What any engine that works can plan. Only the second needs it to reach the provider. */
const PLAINEST: Dictionary<Scenario> = {
  "an empty configuration": { kind: "synthetic", schemas: {}, steps: [{ mode: "normal", resources: [] }] },
  "a resource with nothing set": {
    kind: "synthetic",
    schemas: { a: UPSTREAM_SCHEMA },
    steps: [{ mode: "normal", resources: [{ name: "a", type: "a", config: { kind: "mapping", entries: {} } }] }],
  },
};

export interface TriageSettings extends VerifierSettings {
  /** Whether the hits of a property are shrunk and stored, or only reported. */
  shrinks(violation: Violation): boolean;
  /** Whether the hits of this case are verified, where the corpus seems to explain them. */
  verifies(number: number): boolean;
}

/**
 * Turns violations into findings while fuzzing goes on. Hits with one symptom are taken one at a time in the order
 * of their cases, so what is found does not depend on jobs, batches or timing.
 */
export class Triage {
  /** The cases that broke a property in their batch, and never again. Each has what it broke. */
  readonly unconfirmed: Map<number, Violation> = new Map();
  /** The cases that the run ended too soon to confirm, or to tell from a known defect. */
  readonly untriaged: Map<number, Violation> = new Map();
  /** Of those, the ones with a symptom that no known defect has. */
  readonly unheardOf: Set<number> = new Set();
  /** By symptom. The first of each is being worked on. */
  private readonly waiting: Map<string, CaseHit[]> = new Map();
  private readonly workers: Set<Promise<void>> = new Set();
  private readonly searched: Set<string> = new Set();
  private readonly verifier: Verifier;
  private shrinking: number = 0;
  /** Whether verifications no longer wait to fill a batch. */
  private isHurried: boolean = false;
  private rejectedInARow: number = 0;
  private accepting: Promise<void> | undefined;

  constructor(
    private readonly target: Target,
    private readonly defects: KnownDefects,
    private readonly settings: TriageSettings,
  ) {
    this.verifier = new Verifier(target, settings);
  }

  /** How many hits are being confirmed or shrunk. */
  get busy(): number {
    return this.shrinking;
  }

  /** Cases must come in order. */
  submit(
    { scenario, violations, rejection, inherited = [] }: CaseResult,
    number: number,
    batch?: readonly Scenario[],
  ): void {
    const isRefused = rejection !== undefined || violations.some(isRefusal);
    this.rejectedInARow = isRefused ? this.rejectedInARow + 1 : 0;
    if (isRefused && this.rejectedInARow % SUSPICIOUS_STREAK === 0) this.start(this.requireWorkingEngine());
    for (const violation of rootViolations(violations)) {
      const { generalNeeds, narrowed } = targetKindOf(scenario);
      const symptom = idOf({ ...violation, needs: generalNeeds?.(scenario, violation) ?? [] });
      const hits = this.waiting.get(symptom) ?? [];
      this.waiting.set(symptom, hits);
      const hit = {
        scenario: narrowed?.(scenario, violation) ?? scenario,
        violation,
        number,
        batch,
        isInherited: inherited.includes(violation),
      };
      // A hit that nothing explains must not wait for a batch of verifications ahead of it to fill.
      if (!this.askAhead(hit) && hits.length > 0) this.verifier.flush();
      if (hits.push(hit) === 1) this.start(this.workOff(hits));
    }
  }

  /** Waits until every hit so far is triaged. More cases may follow. */
  async finish(): Promise<void> {
    this.isHurried = true;
    this.verifier.flush();
    while (this.workers.size > 0) await Promise.all(this.workers);
  }

  private start(work: Promise<void>): void {
    const worker: Promise<void> = work.catch(this.settings.onError).finally(() => this.workers.delete(worker));
    this.workers.add(worker);
  }

  private async workOff(hits: CaseHit[]): Promise<void> {
    // Triage goes before fuzzing, and the commonest symptom before the rest: each shrunk hit explains many others.
    const options = (): JudgeOptions => ({ signal: this.settings.signal, priority: hits.length });
    const minimiser = new Minimiser(this.target, options, (view, hit) => this.defects.knows(view, hit));
    for (let [hit] = hits; hit; [hit] = hits) {
      await this.take(hit, minimiser, hits);
      hits.shift();
    }
  }

  private async take(hit: CaseHit, minimiser: Minimiser, queue: readonly CaseHit[]): Promise<void> {
    const match = this.matchOf(hit);
    const answer = match && (await this.verification(hit, match, queue));
    if (typeof answer === "object") return this.take(answer, minimiser, queue);
    // A defect that is new fails the run whatever this hit is.
    if (answer === "cut-off" && match && this.defects.isAccepted(match.defect))
      return void this.untriaged.set(hit.number, hit.violation);
    if (match && this.defects.count(match.defect, hit.number, answer === "verified", hit)) return;

    const synthetic = await unlessAborted(minimiser.onSyntheticProvider(hit), this.settings.signal);
    if (synthetic)
      return this.take(
        { ...synthetic, violation: synthetic.root, isInherited: false, number: hit.number },
        minimiser,
        queue,
      );
    this.shrinking++;
    await this.enter(hit, minimiser, match?.defect).finally(() => this.shrinking--);

    // Shrinking finds one defect, and the case may hold another. Had the first been met earlier, this would have told.
    const learnt = match ? undefined : this.matchOf(hit);
    const beside = learnt && (await this.verification(hit, learnt, queue));
    if (typeof beside === "object") await this.take(beside, minimiser, queue);
  }

  private matchOf(hit: CaseHit): Match | undefined {
    return this.defects.match(viewsOf(hit.scenario, hit.violation), hit);
  }

  /** A sample will do only for a defect that is expected here, and known by more than a place. */
  private verify(hit: CaseHit, match: Match): Promise<Verification> | undefined {
    const isSure = this.defects.expects(match.defect) && !match.isLearnt && match.cure === undefined;
    const isDue = !isSure || this.settings.verifies(hit.number);
    return isDue ? this.verifier.verify(hit, match) : undefined;
  }

  /** Asks for a hit's verification before its turn, so that many share a batch. Says whether any defect matches it. */
  private askAhead(hit: CaseHit): boolean {
    const match = this.matchOf(hit);
    if (match) this.verify(hit, match);
    return match !== undefined;
  }

  private async verification(hit: CaseHit, match: Match, queue: readonly CaseHit[]): Promise<Verification | undefined> {
    const answer = this.verify(hit, match);
    const isUrgent = this.isHurried || hit !== queue[0] || !this.defects.expects(match.defect) || match.isLearnt;
    if (isUrgent && this.verifier.isWaiting(hit)) {
      for (const later of queue.slice(0, this.settings.batchSize)) this.askAhead(later);
      // The other cases of the same batch are still to be submitted.
      setImmediate(() => this.verifier.flush());
    }
    return answer;
  }

  private async enter(hit: CaseHit, minimiser: Minimiser, named: Defect | undefined): Promise<void> {
    const { defects } = this;
    const { signal, shrinks } = this.settings;
    const { number, violation } = hit;
    if (isHang(violation)) await this.requireWorkingEngine();
    if (isRefusal(violation)) await this.requireAcceptingEngine();
    const confirmed: (Hit & { flaky?: true }) | "counted" | undefined =
      (shrinks(violation) || isNotice(violation) ? await unlessAborted(minimiser.sketched(hit), signal) : undefined) ??
      (await unlessAborted(minimiser.confirm(hit), signal)) ??
      (await this.withMates(hit, minimiser));
    if (confirmed === "counted") return;
    if (!confirmed) {
      const refusal = hit.batch && (await unlessAborted(minimiser.refusalAlone(hit), signal));
      if (refusal) return this.take({ ...refusal, number }, minimiser, []);
      (signal.aborted ? this.untriaged : this.unconfirmed).set(number, violation);
      if (signal.aborted && !defects.knowsSymptom(violation) && !isNotice(violation) && !hit.isInherited)
        this.unheardOf.add(number);
      return;
    }
    // Until it is shrunk, a hit can't be told from another form of a defect in the corpus.
    const isDoubtful = !named && !isNotice(violation) && defects.mayBeStored(confirmed);
    const minimum =
      shrinks(violation) || isDoubtful ? await unlessAborted(minimiser.minimise(confirmed, named), signal) : undefined;
    if (minimum && shrinks(violation)) defects.enter(minimum, number, named);
    else if (!minimum && isDoubtful && defects.knowsSymptom(violation)) this.untriaged.set(number, violation);
    else defects.enterUnshrunk(confirmed, number, minimum);
  }

  /** A search through a batch costs several batches, so a symptom gets one, and a known race none. */
  private async withMates(hit: CaseHit, minimiser: Minimiser): Promise<Hit | "counted" | undefined> {
    const { scenario, violation, number, batch = [] } = hit;
    const race = this.defects.raceBehind(viewsOf(scenario, violation), lentTraits(hit, batch));
    if (race && this.defects.count(race, number)) return "counted";
    const symptom = idOf({ ...violation, needs: [scenario.kind] });
    if (this.searched.has(symptom)) return undefined;
    this.searched.add(symptom);
    return unlessAborted(minimiser.withMates(hit, batch), this.settings.signal);
  }

  /** An engine that has accepted them once will do so again. */
  private requireAcceptingEngine(): Promise<void> {
    this.accepting ??= this.requireWorkingEngine();
    return this.accepting;
  }

  /** Where even the plainest configurations time out or are refused, the fault is the limit's or the machine's. */
  private async requireWorkingEngine(): Promise<void> {
    const { signal } = this.settings;
    for (const [name, scenario] of Object.entries(PLAINEST)) {
      const judged = await unlessAborted(judgeAlone(this.target, scenario, { signal, priority: 1 }), signal);
      if (judged?.violations.some(isHang)) {
        throw new EnvironmentError(`the engine times out on ${name}: raise --timeout`);
      }
      const refusal = judged?.violations.find(isRefusal);
      if (refusal) {
        throw new EnvironmentError(`the engine refuses even ${name}: ${String(refusal.observed).replace(/\s+/g, " ")}`);
      }
    }
  }
}
