import type fc from "fast-check";
import type { Feature } from "../features/features.js";
import { Chance } from "../support/chance.js";

/** The random choices of one scenario, and the features that it has switched on. */
export class Random extends Chance {
  constructor(
    draw: fc.GeneratorValue,
    readonly features: readonly Feature[] = [],
  ) {
    super(draw);
  }

  has(feature: Feature): boolean {
    return this.features.includes(feature);
  }

  /** Like `maybe`, but only where the feature is on. */
  uses(feature: Feature, probability: number): true | undefined {
    return this.has(feature) ? this.maybe(probability) : undefined;
  }
}
