import { setMaxListeners } from "node:events";

/** How much longer than its time a run may take to finish the triage that it has begun. */
const GRACE = 0.05;

/** The end of a run is kept for triage: the first of these wholly, and the second as far as triage needs it. */
const RESERVE = { whole: { share: 0.15, mostMs: 15_000 }, first: { share: 0.5, mostMs: 60_000 } };

/** Says when one engine's part of a run is over: by its time, by the user's signal, or by an error. */
export class Clock {
  /** What went wrong with planfuzz or the machine. */
  readonly errors: unknown[] = [];
  private readonly all: AbortController = new AbortController();
  private readonly fuzzing: AbortController = new AbortController();
  private readonly started: number = performance.now();
  private readonly timers: NodeJS.Timeout[] = [];

  constructor(
    private readonly timeMs: number = Number.POSITIVE_INFINITY,
    private readonly interruption?: AbortSignal,
  ) {
    setMaxListeners(0, this.signal, this.fuzzingSignal);
    this.after(timeMs * (1 + GRACE), this.end);
    this.after(this.fuzzingMs, () => this.fuzzing.abort());
    interruption?.addEventListener("abort", this.end);
    if (interruption?.aborted) this.end();
  }

  /** Ends all work. */
  get signal(): AbortSignal {
    return this.all.signal;
  }

  /** Ends the batches of new cases. */
  get fuzzingSignal(): AbortSignal {
    return this.fuzzing.signal;
  }

  /** How long batches of new cases may still run. */
  get fuzzingMs(): number {
    return this.signal.aborted ? 0 : this.until(RESERVE.whole);
  }

  /** Whether the hits so far must be triaged before another batch begins. */
  get isClosing(): boolean {
    return this.until(RESERVE.first) <= 0;
  }

  readonly fail = (error: unknown): void => {
    this.errors.push(error);
    this.end();
  };

  readonly end = (): void => {
    for (const timer of this.timers) clearTimeout(timer);
    this.interruption?.removeEventListener("abort", this.end);
    this.fuzzing.abort();
    this.all.abort();
  };

  private until({ share, mostMs }: { readonly share: number; readonly mostMs: number }): number {
    return this.timeMs - Math.min(this.timeMs * share, mostMs) - (performance.now() - this.started);
  }

  private after(ms: number, then: () => void): void {
    if (Number.isFinite(ms)) this.timers.push(setTimeout(then, Math.min(ms, 2 ** 31 - 1)));
  }
}
