import fc from "fast-check";
import seedrandom from "seedrandom";
import { FEATURES, type Feature } from "../features/features.js";
import type { Scenario } from "../model/scenario/scenario.js";
import { Random } from "./random.js";
import { type Shrinking, stepDownFrom } from "./shrink/shrinking.js";

/** The features that a kind of scenario can have, each with the share that switches it on. */
type Shares = ReadonlyMap<Feature, number>;

export function sharesOf(features: readonly Feature[], kind: "share" | "graphShare" = "share"): Shares {
  return new Map(features.flatMap((feature) => (FEATURES[feature][kind] ? [[feature, FEATURES[feature][kind]]] : [])));
}

/**
 * Scenarios that each have a share of the features switched on. They shrink by the structural passes: to shrink the
 * random choices behind a scenario would give another scenario, and not a smaller one.
 */
export class ScenarioArbitrary<S extends Scenario> extends fc.Arbitrary<S> {
  private readonly drawn: fc.Arbitrary<S>;

  /** `objection` says why a smaller scenario is not one of these, beyond the flaws of any. */
  constructor(
    shares: Shares,
    make: (random: Random) => S,
    private readonly shrinking: Shrinking<S>,
    private readonly objection?: (scenario: S) => string | undefined,
  ) {
    super();
    this.drawn = fc.gen().map((draw) => {
      const chosen = [...shares].flatMap(([feature, share]) => (new Random(draw).chance(share) ? [feature] : []));
      return make(new Random(draw, chosen));
    });
  }

  generate(random: fc.Random): fc.Value<S> {
    return new fc.Value(this.drawn.generate(random, undefined).value, undefined);
  }

  canShrinkWithoutContext(value: unknown): value is S {
    return typeof value === "object" && value !== null && "kind" in value && "steps" in value;
  }

  shrink(scenario: S): fc.Stream<fc.Value<S>> {
    const { shrinking, objection } = this;
    const isStepDown = stepDownFrom(scenario, shrinking, objection);
    return fc.Stream.of(...shrinking.reductions, ...shrinking.variants)
      .flatMap((pass) => pass(scenario).values())
      .map((edit) => edit(scenario))
      .filter(isStepDown)
      .map((smaller) => new fc.Value(smaller, undefined));
  }
}

/** Case `number` of a seed. It depends on nothing but the arguments. */
export function caseOf<S extends Scenario>(scenarios: fc.Arbitrary<S>, seed: string, number: number): S {
  return sampleOnce(scenarios, `${seed}/case/${number}`);
}

export function sampleOnce<T>(arbitrary: fc.Arbitrary<T>, seed: string): T {
  return fc.sample(fc.noBias(arbitrary), { seed: seedrandom(seed).int32(), numRuns: 1 })[0] as T;
}
