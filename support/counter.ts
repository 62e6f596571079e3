import type { Dictionary } from "./records.js";

export class Counter {
  private readonly counts: Map<string, number>;

  constructor(names: readonly string[] = []) {
    this.counts = new Map(names.map((name) => [name, 0]));
  }

  add(names: readonly string[], times: number = 1): void {
    for (const name of names) this.counts.set(name, (this.counts.get(name) ?? 0) + times);
  }

  of(name: string): number {
    return this.counts.get(name) ?? 0;
  }

  commonestFirst(): Dictionary<number> {
    return Object.fromEntries([...this.counts].sort(([a, m], [b, n]) => n - m || a.localeCompare(b)));
  }
}
