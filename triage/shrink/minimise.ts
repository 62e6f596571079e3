import type { Cure } from "../../model/findings/cure.js";
import { isCured } from "../../model/findings/cure.js";
import type { Defect, Signature } from "../../model/findings/finding.js";
import { sameSymptom, type Violation } from "../../model/findings/violation.js";
import type { Pass } from "../../model/scenario/edit.js";
import { joinScenarios } from "../../model/scenario/join.js";
import { unlessEmpty } from "../../model/scenario/removal.js";
import type { Scenario } from "../../model/scenario/scenario.js";
import { withSteps } from "../../model/scenario/scenario.js";
import { isRefusal } from "../../properties/accepts-valid.js";
import { isCrash, isHang } from "../../properties/no-crash.js";
import { targetKindOf } from "../../targets/pick.js";
import type { CaseResult, JudgeOptions } from "../../targets/run-cases.js";
import { judgeAlone, objectionToTrying, type Target } from "../../targets/target.js";
import { bestFit, isSamePlace, rootOf, signatureOf, viewsOf } from "../signatures/signature.js";
import { cureOfInput, failuresNearby } from "./cures.js";
import { addsFlags, matesOf } from "./mates.js";
import { fewestOf, shrink } from "./shrink.js";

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
  /** The baseline fails in the same way. */
  readonly isInherited?: boolean;
  /** All the lines of a module at which its scenario goes wrong. */
  readonly lines?: readonly string[];
  readonly isSketch?: true;
  /** All that the same run of its scenario gave. */
  readonly result?: CaseResult;
}

export interface Minimum extends Omit<Hit, "root"> {
  readonly signature: Signature;
  /** How it looked before its variants were tried, by which hits like it are recognised without shrinking. */
  readonly aliases: readonly Signature[];
  readonly flaky?: true;
  readonly cure?: Cure;
  /** What else goes wrong in it, and has the same cure. */
  readonly others?: readonly Violation[];
  /** How it fails once one of the traits that it needs is taken away. */
  readonly nearby?: readonly Signature[];
}

type HitTest = (hit: Hit) => boolean;

/** How often a failure may stay away before it counts as gone. */
const TRIES = 4;
/** More would not fit a corpus file. */
const MOST_MATES = 4;

/** Candidates to a batch. A panic ends the batch and each then runs alone, so fewer are worth trying at once. */
const WIDTH = { usual: 24, panics: 12, least: 4 };

/** Runs single scenarios again, and shrinks them. */
export class Minimiser {
  /** Of the budget for the hit that is being shrunk. */
  private batchesLeft: number = Number.POSITIVE_INFINITY;

  constructor(
    private readonly target: Target,
    private readonly options: () => JudgeOptions,
    private readonly isKnown: (signature: Signature, hit: Omit<Hit, "root">) => boolean,
  ) {}

  /** Whether the violation shows without batch mates, and whether it ever stayed away. */
  async confirm(
    { scenario, violation, survived, isInherited }: Omit<Hit, "root">,
    times: number = 1,
  ): Promise<(Hit & { flaky?: true }) | undefined> {
    const hits: Hit[] = [];
    let tries = 0;
    for (; tries < TRIES && hits.length < times; tries++) {
      const all = hitsIn(await judgeAlone(this.target, scenario, this.options()), violation).filter(
        (one) => isInherited === undefined || one.isInherited === isInherited,
      );
      const shown =
        all.find(
          (one) => one.violation.resource === violation.resource && one.violation.path?.[0] === violation.path?.[0],
        ) ?? all[0];
      if (shown) hits.push(shown);
    }
    const [first] = hits;
    return first && { ...first, survived, flaky: hits.length < tries || undefined };
  }

  /** A refusal that ends the case, when it runs alone, before the violation can show. That is then all that can be told of it. */
  async refusalAlone({ scenario, violation }: Omit<Hit, "root">): Promise<Hit | undefined> {
    const judged = await judgeAlone(this.target, scenario, this.options());
    const refusal = judged.violations.find((one) => isRefusal(one) && one.step <= violation.step);
    return refusal && hitsIn(judged, refusal)[0];
  }

  /** The hit in the target's sketch of it, if it shows there at once. */
  async sketched({ scenario, violation, survived = [], isInherited }: Omit<Hit, "root">): Promise<Hit | undefined> {
    const sketch = this.target.sketch?.(scenario, violation);
    if (!sketch || this.target.objection(sketch) || !survived.slice(-1).every((cure) => isCured(sketch, cure)))
      return undefined;
    const hits = hitsIn(await judgeAlone(this.target, sketch, this.options()), violation);
    const same = hits.find((one) => isSamePlace(one.violation, violation) && one.isInherited === Boolean(isInherited));
    return same && { ...same, survived: unlessEmpty(survived), isSketch: true };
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
      one.isInherited === hit.isInherited &&
      // An input that breaks something else as well would still fail once this is fixed.
      (one.lines ?? []).every((line) => hit.lines?.includes(line) ?? true) &&
      (hit.survived ?? []).slice(-1).every((cure) => isCured(one.scenario, cure)) &&
      (!named || bestFit([named], ...viewsOf(one.scenario, one.violation)) !== undefined);
    const isKnown = (view: Signature): boolean => this.isKnown(view, hit);
    const isStillNew = (one: Hit): boolean =>
      one.root === one.violation && !viewsOf(one.scenario, one.violation).some(isKnown) && keepsName(one);
    const { shrinkBudget = Number.POSITIVE_INFINITY } = this.target;
    // Where each try is dear, a sketch is small enough.
    const isDone = hit.isSketch && Number.isFinite(shrinkBudget);
    this.batchesLeft = isDone ? 0 : shrinkBudget;
    const { focus } = targetKindOf(hit.scenario);
    const focused = await this.descend(hit, [focus(hit.violation)], isStillNew);
    const reduced = await this.descend(focused, targetKindOf(hit.scenario).shrinking.reductions, isStillNew);
    const plainest = await this.simplify(reduced, isStillNew, keepsName);
    const confirmed = isDone
      ? hit
      : ((await this.confirm(plainest, this.target.shrinkBudget ? 1 : 2)) ?? { ...hit, flaky: true });
    const signature = signatureOf(confirmed.scenario, confirmed.root);
    return {
      scenario: confirmed.scenario,
      violation: confirmed.root,
      output: confirmed.output,
      signature,
      aliases: [reduced, confirmed].map(({ scenario, violation }) => signatureOf(scenario, violation)),
      flaky: hit.flaky ?? confirmed.flaky,
      survived: hit.survived,
      isInherited: hit.isInherited,
      ...(await (this.target.possibleCures ? cureOfInput : failuresNearby)(
        this.target,
        { ...confirmed, signature },
        this.options(),
      )),
    };
  }

  /** A failure that needs some of its batch mates, as one scenario that has theirs too. */
  async withMates(hit: Omit<Hit, "root">, batch: readonly Scenario[]): Promise<Hit | undefined> {
    const scenario = withSteps(hit.scenario, hit.violation.step);
    if (scenario.kind !== "synthetic") return undefined;
    const showsWith = async (mates: readonly Scenario[]): Promise<boolean> => {
      // These are whole batches, so they take turns with fuzzing.
      const [own] = await this.target.judge([scenario, ...mates], { ...this.options(), priority: 0 });
      return hitsIn(own as CaseResult, hit.violation).length > 0;
    };
    const all = matesOf(hit, batch);
    // They may lose a race, too.
    const flagged = all.filter(addsFlags);
    const mates =
      (await fewestOf(flagged, async (some) => (await showsWith(some)) || showsWith(some))) ??
      (await fewestOf(all, showsWith));
    const joined = mates && mates.length <= MOST_MATES ? joinScenarios(scenario, mates) : undefined;
    return joined && !targetKindOf(joined).shrinking.flaw(joined)
      ? this.confirm({ ...hit, scenario: joined })
      : undefined;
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
    const objection = objectionToTrying(this.target);
    const isSpent = (): boolean => this.batchesLeft <= 0;
    const width = Math.min(panicsLikely ? WIDTH.panics : WIDTH.usual, Math.max(this.target.batchSize(), WIDTH.least));
    return (await shrink(start.scenario, { passes, trial, width, objection, isSpent })) ?? start;
  }
}

export function hitsIn(result: CaseResult, like: Violation): Hit[] {
  const { scenario, violations, outputs, inherited } = result;
  return violations
    .filter((violation) => sameSymptom(violation, like))
    .map((violation) => ({
      scenario,
      violation,
      result,
      root: rootOf(violation, violations),
      output: outputs[violation.step],
      isInherited: inherited?.includes(violation) ?? false,
      lines: violations.flatMap(({ facts }) => (facts?.source ? `${facts.source.file}:${facts.source.line}` : [])),
    }));
}
