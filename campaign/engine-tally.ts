import { CALLS } from "../features/expressions.js";
import { FEATURES, type Feature, firstVersionWith } from "../features/features.js";
import { EDIT_OF, pairsTried } from "../generators/example/traits.js";
import type { OpenCase } from "../model/findings/result.js";
import type { Violation } from "../model/findings/violation.js";
import { type Release, releaseName } from "../model/release.js";
import { upgradeIsQuiet } from "../properties/upgrade/upgrade-is-quiet.js";
import { inBrief } from "../reports/in-words.js";
import { caseList, counted, someOf } from "../reports/text.js";
import { uniqueBy } from "../support/records.js";
import { describeScenario, traitsOf } from "../targets/pick.js";
import { describeRejection } from "../targets/rejection.js";
import type { CaseResult } from "../targets/run-cases.js";
import type { Target } from "../targets/target.js";
import type { Triage } from "../triage/triage.js";
import { shortfallsOfCases, shortfallsOfUpgrades } from "./shortfalls.js";
import type { Tally } from "./tally.js";

/**
 * Tells the tally what became of the generated cases on one engine, and where that is less than was asked for. Each
 * engine is judged by itself, so that a healthy one can't make up for another.
 */
export class EngineTally {
  private checked: number = 0;
  private rejected: number = 0;
  private readonly checkedTypes: Set<string> = new Set();
  private readonly upgrades = { tried: 0, judged: 0 };
  /** The first two that differ. */
  private readonly inputs: Set<string> = new Set();
  private readonly engine: string;

  /** `replayOf` gives the arguments that run a case again. */
  constructor(
    private readonly tally: Tally,
    private readonly target: Target,
    private readonly release: Release,
    private readonly replayOf: (number: number) => string[],
  ) {
    this.engine = releaseName(release);
    tally.module ??= target.coverage;
    for (const remark of target.remarks ?? []) this.warn(remark);
  }

  /** `named` is as given to `--features`, and `selected` is what the engine has of that. */
  noteFeatures(named: readonly string[], selected: readonly Feature[]): void {
    for (const name of named.filter((each): each is Feature => Object.hasOwn(FEATURES, each))) {
      if (!this.target.features.includes(name)) {
        this.warn(
          `No case has the feature ${name}: this target can't draw it. It draws ${this.target.features.join(", ")}.`,
        );
      } else if (!selected.includes(name)) {
        const since = firstVersionWith(name, this.release);
        const lack = since ? `needs ${since} or later` : "only the other engine has";
        this.warn(`No case on ${this.engine} has the feature ${name}, which ${lack}.`);
      }
    }
  }

  /** `parts` are the scenarios of one case. */
  count(parts: readonly CaseResult[], number: number): void {
    const { tally, engine } = this;
    const judged = parts[0] as CaseResult;
    const all = (pick: (part: CaseResult) => readonly string[]): string[] => uniqueBy(parts.flatMap(pick), String);
    tally.count(
      {
        ...judged,
        applied: all(({ applied }) => applied),
        exempted: all(({ exempted }) => exempted),
        unclassified: all(({ unclassified = [] }) => unclassified),
      },
      all(({ scenario }) => traitsOf(scenario)).filter(
        (trait) => !trait.startsWith(CALLS) && !trait.startsWith(EDIT_OF),
      ),
    );
    for (const part of parts) tally.expressions.count(part);
    tally.pairs.add(all(({ scenario }) => (scenario.kind === "example" ? pairsTried(scenario) : [])));
    tally.reached.add(judged.reached ?? []);
    const rejection = describeRejection(judged);
    if (rejection) {
      this.rejected++;
      tally.addRejection({ ...rejection, engine, count: 1, case: number, reproduce: this.replayOf(number) });
    } else {
      this.checked++;
      if (this.target.isUpgrade?.(judged.scenario)) {
        this.upgrades.tried++;
        if (judged.applied.includes(upgradeIsQuiet.name)) this.upgrades.judged++;
      }
      for (const lines of this.inputs.size < 2 ? describeScenario(judged.scenario) : []) this.inputs.add(String(lines));
      if (this.target.resourceTypes) this.checkedTypes.add(this.target.resourceTypes.of(judged.scenario));
    }
  }

  /** Takes the hits that triage left open. */
  close(open: Pick<Triage, "untriaged" | "unconfirmed" | "unheardOf">): void {
    const sorted = (numbers: Iterable<number>): number[] => [...numbers].sort((a, b) => a - b);
    const hits = { untriaged: sorted(open.untriaged.keys()), unconfirmed: sorted(open.unconfirmed.keys()) };
    for (const why of ["untriaged", "unconfirmed"] as const) {
      for (const number of hits[why]) this.tally[why].add(number);
      this.leaveOpen(why, hits[why], open[why]);
    }
    const unheardOf = sorted(open.unheardOf);
    if (unheardOf.length > 0) {
      const sentence = `No known defect goes wrong as case ${caseList(unheardOf)} did on ${this.engine}, and the run ended before it could confirm that.`;
      this.tally.shortfalls.push({ level: "error", sentence });
    }
    const cases = { checked: this.checked, rejected: this.rejected };
    this.tally.shortfalls.push(...shortfallsOfCases(this.engine, { cases, ...hits }));
  }

  /** For a run that came to its own end. `cutOff` are the cases that began and did not end, of `asked` in all. */
  noteUnreached(cutOff: readonly number[], asked: number | undefined): void {
    const { engine, target } = this;
    const ended = this.checked + this.rejected;
    if (ended === 0) {
      this.tally.shortfalls.push({ level: "error", sentence: `No case on ${engine} ended in time: raise --time.` });
    } else if (asked !== undefined && ended < asked) {
      this.warn(`The time limit ended the run on ${engine} after ${ended} of ${counted(asked, "case")}.`);
    }
    if (cutOff.length > 0) {
      this.warn(`The time limit cut off ${counted(cutOff.length, "case")} on ${engine}: case ${caseList(cutOff)}.`);
      // Whole batches are cut off, so the first of each range stands for it.
      this.leaveOpen(
        "cut-off",
        cutOff.filter((number, index) => cutOff[index - 1] !== number - 1),
      );
    }
    if (target.isUpgrade) this.tally.shortfalls.push(...shortfallsOfUpgrades(engine, this.upgrades));
    if (this.checked > 1 && this.inputs.size < 2) {
      this.tally.shortfalls.push({
        level: "error",
        sentence: `Every checked case on ${engine} had the same input, so nothing was fuzzed.`,
      });
    }
    const missed = target.resourceTypes?.all.filter((type) => !this.checkedTypes.has(type)) ?? [];
    if (missed.length > 0) {
      this.warn(`${counted(missed.length, "resource type")} got no checked case on ${engine}: ${someOf(missed)}.`);
    }
  }

  private leaveOpen(
    why: OpenCase["why"],
    numbers: readonly number[],
    violations?: ReadonlyMap<number, Violation>,
  ): void {
    for (const number of numbers) {
      const violation = violations?.get(number);
      this.tally.openCases.push({
        why,
        failure: violation && inBrief(violation),
        engine: this.engine,
        case: number,
        reproduce: this.replayOf(number),
      });
    }
  }

  private warn(sentence: string): void {
    this.tally.shortfalls.push({ level: "warning", sentence });
  }
}
