import fc from "fast-check";

const RESOLUTION = 2 ** 30;
const fraction = (): fc.Arbitrary<number> => fc.nat(RESOLUTION - 1).map((n) => n / RESOLUTION);

/** Random choices, drawn through fast-check. */
export class Chance {
  constructor(readonly draw: fc.GeneratorValue) {}

  chance(probability: number): boolean {
    return this.draw(fraction) < probability;
  }

  /** `true` by chance, and otherwise `undefined`, which suits optional flags. */
  maybe(probability: number): true | undefined {
    return this.chance(probability) || undefined;
  }

  /** Both ends included. */
  between(least: number, most: number): number {
    return least + Math.floor(this.draw(fraction) * (most - least + 1));
  }

  pick<T>(choices: readonly T[]): T {
    if (choices.length === 0) throw new Error("there is nothing to pick from");
    return choices[this.between(0, choices.length - 1)] as T;
  }

  /** Weights are whole numbers, and a choice whose weight is 0 or false is never made. */
  weighted<const T>(...choices: readonly (readonly [number | false | undefined, T])[]): T {
    return this.pick(choices.flatMap(([weight, choice]) => Array<T>(weight || 0).fill(choice)));
  }

  several<T>(least: number, most: number, make: (index: number) => T): T[] {
    return Array.from({ length: this.between(least, most) }, (_, index) => make(index));
  }
}
