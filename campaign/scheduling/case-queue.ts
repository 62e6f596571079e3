/**
 * Where the first batches of a timed run end. They are small, so that even a short run on a slow machine has results,
 * and small again from 100 and 300 on, where the slower graphs and examples begin.
 */
const OPENING = [10, 25, 50, 100, 120, 150, 200, 300, 325, 350, 400];

/** Hands out case numbers, and passes the results on in order, whichever batch ends first. */
export class CaseQueue<T> {
  private next: number;
  private passed: number;
  private readonly running: Set<number> = new Set();
  private readonly waiting: Map<number, T> = new Map();

  constructor(
    private readonly cases: { readonly from: number; readonly to: number; readonly timeMs?: number },
    private readonly size: number,
    private readonly pass: (judged: T, number: number) => void,
  ) {
    this.next = cases.from;
    this.passed = cases.from;
  }

  /** The next cases, and no more than `most`. */
  take(most: number): number[] {
    const { from, to, timeMs } = this.cases;
    const opening = timeMs === undefined ? undefined : OPENING.find((end) => this.next - from < end);
    const end = Math.min(this.next + Math.min(this.size, most), to, from + (opening ?? Number.POSITIVE_INFINITY));
    const numbers = Array.from({ length: end - this.next }, () => this.next++);
    for (const number of numbers) this.running.add(number);
    return numbers;
  }

  /** The cases that were handed out and have no result, in order. */
  get unfinished(): number[] {
    return [...this.running];
  }

  finish(numbers: readonly number[], results: readonly T[]): void {
    for (const number of numbers) this.running.delete(number);
    for (const [index, judged] of results.entries()) this.waiting.set(numbers[index] as number, judged);
    while (this.waiting.has(this.passed)) this.release(this.passed++);
  }

  /** Passes on what waits behind a batch that was cut short. */
  flush(): void {
    for (const number of [...this.waiting.keys()].sort((a, b) => a - b)) this.release(number);
  }

  private release(number: number): void {
    this.pass(this.waiting.get(number) as T, number);
    this.waiting.delete(number);
  }
}
