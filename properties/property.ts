import type { Severity } from "../model/findings/finding.js";
import type { Finding } from "../model/findings/result.js";
import type { Evidence, PropertyName, Violation } from "../model/findings/violation.js";
import { ABSENT } from "../model/findings/violation.js";
import type { ResourceScenario, Sequel } from "../model/scenario/scenario.js";
import type { Failure, StepTrace, Trace } from "../model/trace/trace.js";
import type { Path } from "../model/values/path.js";
import { type Value, valueAt } from "../model/values/value.js";
import type { Expectation } from "../oracle/expect.js";
import type { Dictionary } from "../support/records.js";
import type { Detection } from "./detection/detection.js";

/** One case after it ran. */
export interface Case {
  readonly trace: Trace;
  /** Absent for hand-written HCL. */
  readonly scenario?: ResourceScenario;
  /** What was observed of an equivalent configuration: the same inside one more module, or an example before it was respelled. */
  readonly counterpart?: Trace;
  /** What was observed of it on the engine that `--against` names. */
  readonly against?: Trace;
  /** The oracle's, by step. None for hand-written HCL. */
  readonly expectations: readonly (readonly Expectation[])[];
  /** Whether one of the property's exemptions keeps it from judging `subject` in this step. Each yes is counted. */
  isExempt<Subject>(subject: Subject, ...exemptions: readonly Exemption<Subject>[]): boolean;
}

/** Something that a property lets pass, though it looks like a breach. It covers no more than its rule does. */
export interface Exemption<Subject> {
  /** Its key in `coverage.exemptions`. */
  readonly name: string;
  /** Why this is correct behaviour, or can't be judged. */
  readonly rule: string;
  covers(subject: Subject, step: StepTrace, whole: Case): boolean;
}

export type Breach = Omit<Violation, "property" | "step" | "symptom">;

export type Concern = (finding: Finding) => boolean;

/** One or more sentences of a rule. A draft cites them only for a finding that they concern. */
export interface Clause {
  readonly text: string;
  readonly concerns: Concern;
}

/** Words, with the values that stand among them. */
export type Phrase = readonly Evidence[];

/** What a property says of one way to break it. What a kind leaves out is the property's. */
export interface Kind {
  /** In words. `{}` stands for a violation's `about`. */
  readonly symptom: string;
  /** The part of the rule that concerns it alone. */
  readonly rule?: string;
  /** What it does to a user, unless somebody rates the finding otherwise. */
  readonly severity?: Severity | ((violation: Violation) => Severity);
  /** Who is at fault in hand-written HCL on a real provider. Default: the engine. */
  readonly blame?: Finding["blame"] | "nobody";
  /** What should happen and what does, where the evidence is two values. */
  sides?(expected: Evidence, observed: Evidence): readonly [expected: Phrase, observed: Phrase];
  /** How an exported script tells that it happens. Default: it asks `planfuzz check`. An engine's error needs none. */
  detect?(violation: Violation, step: StepTrace): Detection | undefined;
  /** For what only the provider can see: each of a step's calls that has it, in words that follow "received". */
  wrongCalls?(violation: Violation, step: Pick<StepTrace, "calls" | "lostPrivateData" | "wrongRequests">): string[];
}

/** A rule that every step keeps. To add one, add its file and list it in `all.ts`. */
export interface Property extends Omit<Kind, "symptom" | "rule"> {
  readonly name: PropertyName;
  /** By code. */
  readonly kinds: Dictionary<Kind>;
  readonly severity: NonNullable<Kind["severity"]>;
  /** What the documentation says, in Markdown, for a maintainer who reads an issue draft. */
  readonly rule?: string | readonly Clause[];
  /** Engines or the legacy SDK break it by design. It is listed, and counts as a finding only on request. */
  readonly isNotice?: true;
  /** It may be a security matter, so public reports withhold its details. */
  readonly isPrivate?: true;
  /** What breaks it breaks no other property, so no defect in another can explain it. */
  readonly standsAlone?: true;
  /** It is about what a module does, so that one place has one defect, whichever input shows it. */
  readonly isOfModules?: true;
  /** It can judge only what planfuzz has generated. */
  readonly needsScenario?: true;
  /** What it reads of a real object's later life. */
  readonly sequels?: readonly Sequel[];
  /** It has its say in a step that must be refused, too. */
  readonly judgesInvalid?: true;
  readonly exemptions?: readonly Exemption<never>[];
  /** Whether the step gives the rule anything to check that is not exempt. */
  applies(step: StepTrace, whole: Case): boolean;
  /** Asked only where the rule applies. */
  check(step: StepTrace, whole: Case): Breach[];
}

/** A breach that is an error of the engine's. */
export function breachBy(
  failure: Failure,
  expected: string,
  code: string = "error",
  about: string | undefined = failure.summary,
): Breach {
  const { resource, attribute, detail, codes, clause } = failure;
  const path = attribute === undefined ? undefined : [attribute];
  return {
    code,
    about,
    resource,
    path,
    circumstances: clause ? [clause] : undefined,
    expected,
    observed: detail,
    facts: { message: codes },
  };
}

/** A breach where two values of a resource differ. */
export function breachAt(
  { resource }: { readonly resource: string },
  path: Path,
  code: string,
  expected: Value,
  observed: Value,
): Breach {
  return {
    code,
    resource,
    path,
    expected: valueAt(expected, path) ?? ABSENT,
    observed: valueAt(observed, path) ?? ABSENT,
  };
}
