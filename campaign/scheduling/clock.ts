import { setMaxListeners } from "node:events";

/** How much longer than its time a run may take to finish the batches and the shrinking that it has begun. */
const GRACE = 0.05;
/** The end of a run is kept for triage: no batch begins in the first of these, and in the second only if none is due. */
const RESERVE = { closed: { share: 0.1, mostMs: 15_000 }, triageFirst: { share: 0.5, mostMs: 60_000 } };

/** Says when one engine's part of a run is over: by its time, by the user's signal, or by an error. */
export class Clock {
  /** What went wrong with planfuzz or the machine. */
  readonly errors: unknown[] = [];
  private readonly controller: AbortController = new AbortController();
  private readonly started: number = performance.now();
  private readonly timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly timeMs: number | undefined,
    private readonly interruption: AbortSignal | undefined,
  ) {
    setMaxListeners(0, this.signal);
    this.timer = timeMs === undefined ? undefined : setTimeout(this.end, Math.min(timeMs * (1 + GRACE), 2 ** 31 - 1));
    interruption?.addEventListener("abort", this.end);
    if (interruption?.aborted) this.end();
  }

  /** Ends all work. */
  get signal(): AbortSignal {
    return this.controller.signal;
  }

  /** Whether another batch may begin. */
  get isOpen(): boolean {
    return !this.signal.aborted && !this.isWithin(RESERVE.closed);
  }

  /** Whether the hits so far must be triaged before another batch begins. */
  get isClosing(): boolean {
    return this.isWithin(RESERVE.triageFirst);
  }

  private isWithin({ share, mostMs }: { readonly share: number; readonly mostMs: number }): boolean {
    const { timeMs = Number.POSITIVE_INFINITY } = this;
    return performance.now() - this.started >= timeMs - Math.min(timeMs * share, mostMs);
  }

  readonly fail = (error: unknown): void => {
    this.errors.push(error);
    this.end();
  };

  readonly end = (): void => {
    clearTimeout(this.timer);
    this.interruption?.removeEventListener("abort", this.end);
    this.controller.abort();
  };
}
