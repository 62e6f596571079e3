import type { Violation } from "../model/findings/violation.js";
import { isHang } from "../model/findings/violation.js";
import { type Scenario, UPSTREAM_SCHEMA } from "../model/scenario/scenario.js";
import { isRefusal } from "../properties/accepts-valid.js";
import { EnvironmentError } from "../support/errors.js";
import type { Dictionary } from "../support/records.js";
import { unlessAborted } from "../support/unless-aborted.js";
import type { CaseResult, JudgeOptions } from "../targets/run-cases.js";
import { judgeAlone, type Target } from "../targets/target.js";
import type { KnownDefects } from "./known/known-defects.js";
import { type Hit, Minimiser } from "./shrink/minimise.js";
import { rootViolations, viewsOf } from "./signatures/signature.js";

type NumberedHit = Omit<Hit, "root"> & { readonly number: number };

/** After this many rejections in a row, the engine is asked whether it accepts anything at all. */
const SUSPICIOUS_STREAK = 10;

/** What any engine that works can plan. Only the second needs it to reach the provider. */
const PLAINEST: Dictionary<Scenario> = {
  "an empty configuration": { schemas: {}, steps: [{ mode: "normal", resources: [] }] },
  "a resource with nothing set": {
    schemas: { a: UPSTREAM_SCHEMA },
    steps: [{ mode: "normal", resources: [{ name: "a", type: "a", config: { kind: "mapping", entries: {} } }] }],
  },
};

export interface TriageSettings {
  /** Whether the hits of a property are shrunk and stored, or only reported. */
  shrinks(violation: Violation): boolean;
  /** Ends confirming and shrinking. */
  readonly signal: AbortSignal;
  /** Told of anything that goes wrong with planfuzz or the machine. */
  onError(error: unknown): void;
}

/**
 * Turns violations into findings while fuzzing goes on. Hits with one symptom are taken one at a time in the order
 * of their cases, so what is found does not depend on jobs, batches or timing.
 */
export class Triage {
  /** The cases that broke a property in their batch, but not alone. */
  readonly unconfirmed: Set<number> = new Set();
  /** The cases that the run ended too soon to confirm, or to tell from a known defect. */
  readonly untriaged: Set<number> = new Set();
  /** By symptom. The first of each is being worked on. */
  private readonly waiting: Map<string, NumberedHit[]> = new Map();
  private readonly workers: Set<Promise<void>> = new Set();
  private rejectedInARow: number = 0;

  constructor(
    private readonly target: Target,
    private readonly defects: KnownDefects,
    private readonly settings: TriageSettings,
  ) {}

  /** How many hits are being confirmed or shrunk. */
  get busy(): number {
    return this.workers.size;
  }

  /** Cases must come in order. */
  submit({ scenario, violations, rejection }: CaseResult, number: number): void {
    const isRefused = rejection !== undefined || violations.some(isRefusal);
    this.rejectedInARow = isRefused ? this.rejectedInARow + 1 : 0;
    if (isRefused && this.rejectedInARow % SUSPICIOUS_STREAK === 0) this.start(this.requireWorkingEngine());
    for (const violation of rootViolations(violations)) {
      const symptom = `${violation.property}: ${violation.symptom}`;
      const hits = this.waiting.get(symptom) ?? [];
      this.waiting.set(symptom, hits);
      if (hits.push({ scenario, violation, number }) === 1) this.start(this.workOff(hits));
    }
  }

  async finish(): Promise<void> {
    await Promise.all(this.workers);
  }

  private start(work: Promise<void>): void {
    const worker: Promise<void> = work.catch(this.settings.onError).finally(() => this.workers.delete(worker));
    this.workers.add(worker);
  }

  private async workOff(hits: NumberedHit[]): Promise<void> {
    // Triage goes before fuzzing, and the commonest symptom before the rest: each shrunk hit explains many others.
    const options = (): JudgeOptions => ({ signal: this.settings.signal, priority: hits.length });
    const minimiser = new Minimiser(this.target, options, (signature) => this.defects.knows(signature));
    for (let [hit] = hits; hit; [hit] = hits) {
      await this.take(hit, minimiser);
      hits.shift();
    }
  }

  private async take(hit: NumberedHit, minimiser: Minimiser): Promise<void> {
    const { defects } = this;
    const { signal, shrinks } = this.settings;
    const { number } = hit;
    if (viewsOf(hit.scenario, hit.violation).some((view) => defects.recognise(view, number))) return;
    const twin = await unlessAborted(minimiser.onTwin(hit), signal);
    if (twin) return this.take({ ...twin, violation: twin.root, number }, minimiser);
    if (isHang(hit.violation) || isRefusal(hit.violation)) await this.requireWorkingEngine();
    const confirmed = await unlessAborted(minimiser.confirm(hit), signal);
    if (!confirmed) {
      (signal.aborted ? this.untriaged : this.unconfirmed).add(number);
      return;
    }
    const isShrunk = shrinks(hit.violation);
    const minimum = isShrunk ? await unlessAborted(minimiser.minimise(confirmed), signal) : undefined;
    if (minimum) return defects.enter(minimum, number);
    // Until it is shrunk, a hit can't be told from a variant of a known defect that has its symptom.
    if (isShrunk && defects.knowsSymptom(hit.violation)) this.untriaged.add(number);
    else defects.enterUnshrunk(confirmed, number);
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
