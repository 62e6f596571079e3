import type { Cure } from "../../model/findings/cure.js";
import { isCured, withCure } from "../../model/findings/cure.js";
import type { Defect, Signature } from "../../model/findings/finding.js";
import { sameSymptom, type Violation } from "../../model/findings/violation.js";
import type { Pass } from "../../model/scenario/edit.js";
import type { Scenario } from "../../model/scenario/scenario.js";
import { isRefusal } from "../../properties/accepts-valid.js";
import { isCrash, isHang } from "../../properties/no-crash.js";
import { targetKindOf } from "../../targets/pick.js";
import type { CaseResult, JudgeOptions } from "../../targets/run-cases.js";
import { judgeAlone, type Target } from "../../targets/target.js";
import { bestFit, isSamePlace, rootOf, signatureOf, viewsOf } from "../signatures/signature.js";
import { shrink } from "./shrink.js";

/** A violation in the scenario that showed it. */
export interface Hit {
  readonly scenario: Scenario;
  readonly violation: Violation;
  /** The violation that this one follows from, or else itself. */
  readonly root: Violation;
  /** What the engine printed in its step. */
  readonly output?: string;
  /** The cures of known defects that it has shown in spite of. */
  readonly survived?: readonly Cure[];
}

export interface Minimum extends Omit<Hit, "root"> {
  readonly signature: Signature;
  /** How it looked before its variants were tried, by which hits like it are recognised without shrinking. */
  readonly aliases: readonly Signature[];
  readonly flaky?: true;
  readonly cure?: Cure;
}

type HitTest = (hit: Hit) => boolean;

/** How often a failure may stay away before it counts as gone. */
const TRIES = 4;
/** Candidates to a batch. A panic ends the batch and each then runs alone, so fewer are worth trying at once. */
const WIDTH = { usual: 24, panics: 12, least: 4 };

/** Runs single scenarios again, and shrinks them. */
export class Minimiser {
  /** Of the budget for the hit that is being shrunk. */
  private batchesLeft: number = Number.POSITIVE_INFINITY;

  constructor(
    private readonly target: Target,
    private readonly options: () => JudgeOptions,
    private readonly isKnown: (signature: Signature, survived?: readonly Cure[]) => boolean,
  ) {}

  /** Whether the violation shows without batch mates, and whether it ever stayed away. */
  async confirm(
    { scenario, violation, survived }: Omit<Hit, "root">,
    times: number = 1,
  ): Promise<(Hit & { flaky?: true }) | undefined> {
    const hits: Hit[] = [];
    let tries = 0;
    for (; tries < TRIES && hits.length < times; tries++) {
      const all = hitsIn(await judgeAlone(this.target, scenario, this.options()), violation);
      const shown =
        all.find(
          (one) => one.violation.resource === violation.resource && one.violation.path?.[0] === violation.path?.[0],
        ) ?? all[0];
      if (shown) hits.push(shown);
    }
    const [first] = hits;
    return first && { ...first, survived, flaky: hits.length < tries || undefined };
  }

  /** The same violation on the synthetic provider, where a real provider's hit is the engine's doing. */
  async onSyntheticProvider({ scenario, violation }: Omit<Hit, "root">): Promise<Hit | undefined> {
    const versions = targetKindOf(scenario).syntheticVersions?.(scenario, violation) ?? [];
    const judged = versions.length > 0 ? await this.target.judge(versions, this.options()) : [];
    return judged.flatMap((one) => hitsIn(one, violation))[0];
  }

  /**
   * Taking away never leads into a known defect. Saying the same more plainly may: the hit was then a variant of it.
   * A hit stays at its place, and one that is `named` by a defect stays one of that defect.
   */
  async minimise(hit: Hit & { flaky?: true }, named?: Defect): Promise<Minimum> {
    const placeOf = ({ scenario, violation }: Hit): string =>
      String(targetKindOf(scenario).placeOf(scenario, violation));
    const keepsName = (one: Hit): boolean =>
      placeOf(one) === placeOf(hit) &&
      (hit.survived ?? []).slice(-1).every((cure) => isCured(one.scenario, cure)) &&
      (!named || bestFit([named], ...viewsOf(one.scenario, one.violation)) !== undefined);
    const isKnown = (view: Signature): boolean => this.isKnown(view, hit.survived);
    const isStillNew = (one: Hit): boolean =>
      one.root === one.violation && !viewsOf(one.scenario, one.violation).some(isKnown) && keepsName(one);
    this.batchesLeft = this.target.shrinkBudget ?? Number.POSITIVE_INFINITY;
    const { focus } = targetKindOf(hit.scenario);
    const focused = await this.descend(hit, [focus(hit.violation)], isStillNew);
    const reduced = await this.descend(focused, targetKindOf(hit.scenario).shrinking.reductions, isStillNew);
    const plainest = await this.simplify(reduced, isStillNew, keepsName);
    const confirmed = (await this.confirm(plainest, this.target.shrinkBudget ? 1 : 2)) ?? { ...hit, flaky: true };
    return {
      scenario: confirmed.scenario,
      violation: confirmed.root,
      output: confirmed.output,
      signature: signatureOf(confirmed.scenario, confirmed.root),
      aliases: [reduced, confirmed].map(({ scenario, violation }) => signatureOf(scenario, violation)),
      flaky: hit.flaky ?? confirmed.flaky,
      survived: hit.survived,
      cure: await this.cure(confirmed),
    };
  }

  /** The changes by which, each alone, the violation goes. Of those to one variable, the first counts. */
  private async cure({ scenario, violation }: Hit): Promise<Cure | undefined> {
    const possible = this.target
      .possibleCures?.(scenario)
      .filter((cure) => !this.target.objection(withCure(scenario, cure)));
    if (!possible?.length) return possible && {};
    const judged = await this.target.judge(
      possible.map((cure) => withCure(scenario, cure)),
      this.options(),
    );
    const isGone = (result: CaseResult | undefined): boolean =>
      result !== undefined &&
      !result.rejection &&
      !result.violations.some((one) => one.step <= violation.step && isSamePlace(one, violation));
    return Object.fromEntries(
      possible
        .filter((_, at) => isGone(judged[at]))
        .toReversed()
        .flatMap(Object.entries),
    );
  }

  /** A variant may open the way to more reductions, and those to more variants. */
  private async simplify(start: Hit, isStillNew: HitTest, isAllowed: HitTest): Promise<Hit> {
    const { variants, reductions } = targetKindOf(start.scenario).shrinking;
    const variant = await this.descend(start, variants, isAllowed);
    if (variant === start) return start;
    const reduced = await this.descend(variant, reductions, isStillNew(variant) ? isStillNew : isAllowed);
    return reduced === variant ? variant : this.simplify(reduced, isStillNew, isAllowed);
  }

  private async descend(start: Hit, passes: readonly Pass<Scenario>[], accepts: HitTest): Promise<Hit> {
    const panicsLikely = isCrash(start.violation);
    // Every candidate that still hangs would cost a whole timeout.
    const hasty = isHang(start.violation) && !targetKindOf(start.scenario).mayBeSlow;
    const isAstray = ({ rejection, violations }: CaseResult): boolean =>
      rejection !== undefined || (violations.some(isRefusal) && !isRefusal(start.violation));
    const trial = async (candidates: readonly Scenario[]): Promise<(Hit | undefined)[]> => {
      this.batchesLeft--;
      const judged = await this.target.judge(candidates, { ...this.options(), panicsLikely, hasty });
      return judged.map((one) => (isAstray(one) ? undefined : hitsIn(one, start.violation).find(accepts)));
    };
    const objection = (one: Scenario): string | undefined => this.target.objection(one) ?? this.target.doubt?.(one);
    const isSpent = (): boolean => this.batchesLeft <= 0;
    const width = Math.min(panicsLikely ? WIDTH.panics : WIDTH.usual, Math.max(this.target.batchSize(), WIDTH.least));
    return (await shrink(start.scenario, { passes, trial, width, objection, isSpent })) ?? start;
  }
}

export function hitsIn({ scenario, violations, outputs }: CaseResult, like: Violation): Hit[] {
  return violations
    .filter((violation) => sameSymptom(violation, like))
    .map((violation) => ({
      scenario,
      violation,
      root: rootOf(violation, violations),
      output: outputs[violation.step],
    }));
}
