import type { Provider } from "../engine/install/providers.js";
import type { Feature } from "../features/features.js";
import type { Views } from "../features/traits.js";
import type { Shrinking } from "../generators/shrink/shrinking.js";
import type { Folder } from "../loader/prepare.js";
import type { Cure } from "../model/findings/cure.js";
import type { Defect } from "../model/findings/finding.js";
import type { ModuleCoverage } from "../model/findings/module-coverage.js";
import type { Finding } from "../model/findings/result.js";
import type { Violation } from "../model/findings/violation.js";
import type { Pass } from "../model/scenario/edit.js";
import type { Scenario, SyntheticScenario } from "../model/scenario/scenario.js";
import type { Failure } from "../model/trace/trace.js";
import type { Schema } from "../model/values/schema.js";
import type { Dictionary } from "../support/records.js";
import type { CaseResult, JudgeOptions } from "./run-cases.js";

export const USUAL_BATCH_SIZE = 100;

/** What is fuzzed, set up on one engine: the engine itself, a real provider or a module. */
export interface Target {
  readonly provider?: Provider;
  /** The arguments that choose it again. */
  readonly flags: readonly string[];
  /** The features that its cases can have. */
  readonly features: readonly Feature[];
  /** Where each case is about one of several resource types: all of those, and the one of a case. */
  readonly resourceTypes?: { readonly all: readonly string[]; of(scenario: Scenario): string };
  /** What the user should know of how it is fuzzed, a sentence each. */
  readonly remarks?: readonly string[];
  /** With `--upgrade-from`: whether a case is meant to judge an upgrade. */
  isUpgrade?(scenario: Scenario): boolean;
  readonly hasBaseline?: true;
  /** The module that is fuzzed, as `Defect.module`. */
  readonly module?: string;
  /** What there is to reach in it, with no case counted. */
  readonly coverage?: ModuleCoverage;
  /** Why a stored defect is another target's, which this one must neither replay nor take for its own. */
  disowns?(defect: Defect): string | undefined;
  /** A much smaller scenario that most likely has the same violation, worked out without the engine. */
  sketch?(scenario: Scenario, violation: Violation): Scenario | undefined;
  /** Where the engine is dear: whether an estimate has an error at a violation's line. Only an estimate that has seen one says when it goes. */
  foresees?(scenario: Scenario, violation: Violation): boolean;
  /** Changes of one variable each that may cure a shrunk finding. */
  possibleCures?(scenario: Scenario, violation: Violation): Cure[];
  /** What a test for the user's own suite is written from: the module as it was read, or the provider's schemas. */
  readonly folder?: Folder;
  readonly schemas?: Dictionary<Schema>;
  /** The most batches that shrinking one hit may take. Default: as many as it needs. */
  readonly shrinkBudget?: number;
  /** The most cases that suit one batch, of those that are drawn with these features. */
  batchSize(features?: readonly Feature[]): number;
  /** The scenarios of a case: one, unless each is too small to be a case. */
  generate(seed: string, number: number, features: readonly Feature[]): Scenario[] | Promise<Scenario[]>;
  /** The functions that its cases may call, once any case has expressions. */
  functions?(features: readonly Feature[]): Promise<readonly string[]>;
  /** Why a scenario must not run here: it is for another target, or strays from the hints. */
  objection(scenario: Scenario): string | undefined;
  /** Why a scenario that may run is not to be derived from a hit: it leaves what the run has learnt to be valid. */
  doubt?(scenario: Scenario): string | undefined;
  /** Runs scenarios, as one batch where they can share one. */
  judge(scenarios: readonly Scenario[], options?: JudgeOptions): Promise<CaseResult[]>;
}

/** Why a scenario that triage has derived from a hit is not to be tried. */
export function objectionToTrying(target: Target): Target["objection"] {
  return (scenario) => target.objection(scenario) ?? target.doubt?.(scenario);
}

export async function judgeAlone(target: Target, scenario: Scenario, options?: JudgeOptions): Promise<CaseResult> {
  return (await target.judge([scenario], options))[0] as CaseResult;
}

/** What holds for the scenarios of one kind of target, with no engine at hand. `targetKindOf` picks it. */
export interface TargetKind<S = Scenario> {
  /** The scenario for people: lines of HCL, a list for each step. */
  describe(scenario: S): string[][];
  /** The scenario's traits as seen from a violation. */
  viewsFrom(scenario: S, violation: Violation): Views;
  /** The trait that says where a violation is, if the same symptom at another place would be another defect. */
  placeOf(scenario: S, violation: Violation): string[];
  readonly shrinking: Shrinking<S>;
  /** The first, bold cuts down to a violation.  */
  readonly focus: (violation: Violation) => Pass<S>;
  /** The scenario without what can have no part in a violation. */
  narrowed?(scenario: S, violation: Violation): S;
  /** Where a violation's place and symptom are enough to tell its defect: the traits that say so, and nothing else. */
  generalNeeds?(scenario: S, violation: Violation): string[] | undefined;
  /** The cure that a witness implies, for a file that has none. */
  impliedCure?(scenario: S): Cure;
  /** A new finding in one line, if not by its signature. */
  summarise?(scenario: S, violation: Violation): string | undefined;
  /** Whether a command may rightly be slow, so that only the whole timeout tells a hang. */
  readonly mayBeSlow: boolean;
  /** The same on the synthetic provider, which keeps the contract: what shows there too is the engine's doing. */
  syntheticVersions?(scenario: S, violation: Violation): SyntheticScenario[];
  /** What a finding says of its target. `provider` is the one that the run is on. */
  blame(defect: Defect, provider: Provider | undefined): Pick<Finding, "provider" | "blame">;
  /** Whether a refusal is that of a validator, which is the usual fix in a provider or a module. */
  isValidation?(rejection: Failure): boolean;
  /** Why no folder can be exported for the finding with this id, if none can. */
  exportObstacle?(scenario: S, id: string): string | undefined;
}

export const NEEDS_UPGRADE = "it needs --upgrade-from";
