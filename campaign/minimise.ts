import type { Signature } from "../model/finding.js";
import { flawOf } from "../model/flaws.js";
import { isSynthetic, type Scenario } from "../model/scenario.js";
import { isHang, type Violation } from "../model/violation.js";
import { syntheticTwins } from "./blame.js";
import type { Judged, Turn } from "./lanes.js";
import type { Pass } from "./shrink/edit.js";
import { focusOn } from "./shrink/focus.js";
import { HINTED_REDUCTIONS, REDUCTIONS, shrink, VARIANTS } from "./shrink/shrink.js";
import { rootOf, sameSymptom, signatureOf, viewsOf } from "./signature.js";
import { judgeAlone, type Target } from "./target.js";

/** A violation in the scenario that showed it. */
export interface Showing {
  readonly scenario: Scenario;
  readonly violation: Violation;
  /** The violation that this one follows from, or else itself. */
  readonly root: Violation;
  /** What the engine printed in its step. */
  readonly output?: string;
}

export interface Minimum {
  readonly scenario: Scenario;
  readonly violation: Violation;
  readonly output?: string;
  readonly signature: Signature;
  /** How it looked before its variants were tried, by which hits like it are recognised without shrinking. */
  readonly aliases: readonly Signature[];
  readonly flaky?: true;
}

/** How often a failure may stay away before it counts as gone. */
const TRIES = 4;
/** Candidates to a batch. A panic ends the batch and each then runs alone, so fewer are worth trying at once. */
const WIDTH = { usual: 24, panics: 12, least: 4 };

/** Runs single scenarios again, and shrinks them. */
export class Minimiser {
  constructor(
    private readonly target: Target,
    private readonly turn: () => Turn,
    private readonly isKnown: (signature: Signature) => boolean,
  ) {}

  /** Whether the violation shows without batch mates, and whether it ever stayed away. */
  async confirm(
    { scenario, violation }: Omit<Showing, "root">,
    times: number = 1,
  ): Promise<(Showing & { flaky?: true }) | undefined> {
    const showings: Showing[] = [];
    let tries = 0;
    for (; tries < TRIES && showings.length < times; tries++) {
      const all = showingsIn(await judgeAlone(this.target, scenario, this.turn()), violation);
      const shown =
        all.find(
          (one) => one.violation.resource === violation.resource && one.violation.path?.[0] === violation.path?.[0],
        ) ?? all[0];
      if (shown) showings.push(shown);
    }
    const [first] = showings;
    return first && { ...first, flaky: showings.length < tries || undefined };
  }

  /** The same violation on the synthetic provider, where a real provider's hit is the engine's doing. */
  async onTwin({ scenario, violation }: Omit<Showing, "root">): Promise<Showing | undefined> {
    const twins = syntheticTwins(scenario).filter((twin) => !flawOf(twin));
    const judged = twins.length > 0 ? await this.target.judge(twins, this.turn()) : [];
    return judged.flatMap((one) => showingsIn(one, violation))[0];
  }

  /**
   * Taking away never leads into a known defect. Saying the same more plainly may: the hit was then a variant of it.
   */
  async minimise(hit: Showing & { flaky?: true }): Promise<Minimum> {
    const isStillNew = ({ scenario, violation, root }: Showing): boolean =>
      root === violation && !viewsOf(scenario, violation).some(this.isKnown);
    const focused = await this.descend(hit, [focusOn(hit.violation)], isStillNew);
    const ownsTypes = isSynthetic(hit.scenario);
    const reduced = await this.descend(focused, ownsTypes ? REDUCTIONS : HINTED_REDUCTIONS, isStillNew);
    const plainest = ownsTypes ? await this.simplify(reduced, isStillNew) : reduced;
    const confirmed = (await this.confirm(plainest, 2)) ?? { ...hit, flaky: true };
    return {
      scenario: confirmed.scenario,
      violation: confirmed.root,
      output: confirmed.output,
      signature: signatureOf(confirmed.scenario, confirmed.root),
      aliases: [reduced, confirmed].map(({ scenario, violation }) => signatureOf(scenario, violation)),
      flaky: hit.flaky ?? confirmed.flaky,
    };
  }

  /** A variant may open the way to more reductions, and those to more variants. */
  private async simplify(start: Showing, isStillNew: (showing: Showing) => boolean): Promise<Showing> {
    const variant = await this.descend(start, VARIANTS, () => true);
    if (variant === start) return start;
    const reduced = await this.descend(variant, REDUCTIONS, isStillNew(variant) ? isStillNew : () => true);
    return reduced === variant ? variant : this.simplify(reduced, isStillNew);
  }

  private async descend(
    start: Showing,
    passes: readonly Pass[],
    accepts: (showing: Showing) => boolean,
  ): Promise<Showing> {
    const panicsLikely = start.violation.property === "no-crash";
    // Every candidate that still hangs would cost a whole timeout. A real system may be slow by its nature.
    const hasty = isHang(start.violation) && isSynthetic(start.scenario);
    const trial = async (candidates: readonly Scenario[]): Promise<(Showing | undefined)[]> => {
      const judged = await this.target.judge(candidates, { ...this.turn(), panicsLikely, hasty });
      return judged.map((one) => (one.rejection ? undefined : showingsIn(one, start.violation).find(accepts)));
    };
    const { batchSize = WIDTH.usual, objection } = this.target;
    const width = Math.min(panicsLikely ? WIDTH.panics : WIDTH.usual, Math.max(batchSize, WIDTH.least));
    return (await shrink(start.scenario, { passes, trial, width, objection })) ?? start;
  }
}

function showingsIn({ scenario, violations, outputs }: Judged, like: Violation): Showing[] {
  return violations
    .filter((violation) => sameSymptom(violation, like))
    .map((violation) => ({
      scenario,
      violation,
      root: rootOf(violation, violations),
      output: outputs[violation.step],
    }));
}
