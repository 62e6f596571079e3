import type { Edges } from "../../support/graph.js";
import type { Dictionary } from "../../support/records.js";
import type { Severity, Status } from "./finding.js";
import type { ModuleCoverage } from "./module-coverage.js";
import type { PropertyName, Violation } from "./violation.js";

export const FINDING_STATUSES = ["new", "known", "regression", "inherited"] as const;

/** One defect, as one run met it on one engine. */
export interface Finding {
  readonly id: string;
  readonly property: PropertyName;
  /** `inherited`: the baseline has it too. */
  readonly status: (typeof FINDING_STATUSES)[number];
  /** As `tofu@1.11.5`. */
  readonly engine: string;
  /** The real provider that was fuzzed, as `random@3.9.0`. */
  readonly provider?: string;
  /** With `--modules`: the folder of its module. */
  readonly module?: string;
  /** What the finding points at, where a real provider or a module was in play. */
  readonly blame?: "engine" | "provider" | "module";
  readonly summary: string;
  /** How many cases showed it. */
  readonly hits: number;
  /** Of those that matched its signature, how many were run again without what it needs, and then passed. */
  readonly verified?: number;
  /** The first of them. Null where the case was a file or a folder. */
  readonly case: number | null;
  /** Its corpus file. Null where it has none. */
  readonly file: string | null;
  readonly flaky?: true;
  /** Reported as it was generated, because shrinking was off or the time was up. */
  readonly unshrunk?: true;
  readonly note?: string;
  readonly severity?: Severity;
  readonly upstream?: readonly string[];
  readonly violation?: Violation;
  /** Every place that it breaks, where those are known to a line of a module. */
  readonly places?: readonly SourcePlace[];
  /** Its violation, HCL and output are those of its corpus file, as seen on this engine. */
  readonly storedFrom?: string;
  /** Lines of HCL, a list for each step. */
  readonly hcl?: readonly (readonly string[])[];
  /** For a wrong order: what each of its resources depends on. */
  readonly dependencies?: Edges;
  /** What the engine printed in the step of the violation. */
  readonly output?: string;
  /** Its details are left out, since it may be a security matter. */
  readonly withheld?: true;
  /** The arguments to `planfuzz` that show it again. A withheld finding may have none. */
  readonly reproduce: readonly string[];
}

export interface SourcePlace {
  /** The block, and its argument after a dot. */
  readonly name: string;
  /** From the module's folder. */
  readonly file: string;
  readonly line: number;
}

/** A finding that nobody has accepted, and that no longer shows. */
export type Gone = Pick<Finding, "id" | "engine" | "summary" | "file">;

/** What a run exercised. Counts are of checked cases, but for the oracle's, which are of steps. */
export interface Coverage {
  /** The cases that had each trait of the language or of the provider. */
  readonly features: Dictionary<number>;
  /** The cases in which each property had something to check. */
  readonly properties: Dictionary<number>;
  /** The cases in which each exemption kept a property from judging something. Older result files lack it. */
  readonly exemptions?: Dictionary<number>;
  readonly oracle: { readonly steps: number; readonly unspecified: number; readonly reasons: Dictionary<number> };
  readonly expressions?: ExpressionCoverage;
  /** The cases of examples that had each rewrite in each place, and each construct under each plan option or event. */
  readonly pairs?: Dictionary<number>;
  readonly module?: ModuleCoverage;
  /** The cases with an error that planfuzz has no code for, by its heading. */
  readonly unclassified?: Dictionary<number>;
}

export interface ExpressionCoverage {
  readonly judged: number;
  /** Of those, the ones that end in an ordinary error. */
  readonly failed: number;
  /** For each deterministic function, its calls in the others that had each kind of argument. */
  readonly known: Dictionary<number>;
  readonly unknown: Dictionary<number>;
  readonly sensitive: Dictionary<number>;
}

/** How far apart timed shards start: more cases than the longest run can check, and a number that is easy to read. */
export const SHARD_STRIDE = 1_000_000_000;

/** One of `count` shares of a run, counted from 1. */
export interface Shard {
  readonly index: number;
  readonly count: number;
}

/** What a run was asked for, as far as it decides which cases run and what counts as a finding. */
export interface Campaign {
  /** For each engine, over all shards. Null where only the time limits the run. */
  readonly cases: number | null;
  readonly features: readonly string[];
  readonly providers: readonly string[];
  readonly resources: readonly string[];
  readonly module: string | null;
  readonly hints: string | null;
  readonly varFiles: readonly string[];
  readonly failOn: readonly string[];
  readonly from?: readonly string[];
  readonly against?: string;
  readonly baseline?: string;
  readonly upgradeFrom?: string;
  readonly source?: string;
  readonly simulate?: boolean;
  readonly modules?: string;
  readonly changed?: string;
  /** With `modules`: those that were fuzzed. */
  readonly checkedModules?: readonly string[];
}

/** `failed`: a finding fails the command. `incomplete`: none does, but too little was checked for it to pass. */
export type Outcome = "passed" | "failed" | "incomplete";

/** The generated cases that one engine rejected for one reason, with the first of them in full. */
export interface Rejection {
  /** The heading of the error, as in `cases.reasons`. */
  readonly reason: string;
  readonly engine: string;
  readonly count: number;
  /** The variables or the resource that the error is about. */
  readonly subject?: string;
  /** Where the engine places the error. */
  readonly file?: string;
  readonly line?: number;
  readonly message: string;
  readonly case: number;
  /** The step that was refused, from 0, and its lines of HCL. */
  readonly step?: number;
  readonly hcl?: readonly string[];
  /** The arguments to `planfuzz` that run that case again. */
  readonly reproduce: readonly string[];
}

/** A generated case that gave no answer. Of the cases that were cut off, the first of each range stands for it. */
export interface OpenCase {
  readonly why: "untriaged" | "unconfirmed" | "cut-off";
  /** The property that it broke, and how. */
  readonly failure?: string;
  readonly engine: string;
  readonly case: number;
  /** The arguments to `planfuzz` that run it again. */
  readonly reproduce: readonly string[];
}

/** What `run`, `replay` and `check` give, and what `--json` prints. */
export interface Result {
  /** planfuzz's own version. */
  readonly version: string;
  /** When the command began, in ISO 8601. */
  readonly date?: string;
  /** Null where nothing was generated. */
  readonly seed: string | null;
  readonly shard?: Shard;
  /** From `run`. */
  readonly campaign?: Campaign;
  /** From `merge`: how many results it united. */
  readonly merged?: number;
  /** Why this is less than was asked for, such as an interruption or a missing shard. A sentence each. */
  readonly gaps?: readonly string[];
  /** What must be said, and does not keep the result from passing. A gap that is not among them does. */
  readonly warnings?: readonly string[];
  /** What the exit code says. Only result files of the first release lack it. */
  readonly outcome?: Outcome;
  /** What fails the command besides new findings: `any` finding, or the replayed file's being `violated`. */
  readonly failsOn?: "any" | "violated";
  /** As given to `--corpus`. */
  readonly corpus?: string;
  /** Whether no defect was treated as known, in which case a new finding may well be an accepted one. */
  readonly fresh?: boolean;
  readonly engines: readonly string[];
  readonly seconds: number;
  /** No case counts as both. `reasons` counts the rejected by the heading of their error. */
  readonly cases: { readonly checked: number; readonly rejected: number; readonly reasons: Dictionary<number> };
  /** Cases that broke a property in their batch, but not alone. */
  readonly unconfirmed?: readonly number[];
  /** Cases that broke a property, but that the run ended too soon to confirm, or to tell from a known defect. */
  readonly untriaged?: readonly number[];
  readonly openCases?: readonly OpenCase[];
  /** The commonest first. */
  readonly rejections?: readonly Rejection[];
  readonly leftovers?: readonly Leftover[];
  readonly findings: readonly Finding[];
  readonly notices: readonly Finding[];
  readonly gone?: readonly Gone[];
  readonly coverage: Coverage;
  /** From replaying corpus files: whether each showed its violation on each engine. */
  readonly replayed?: readonly Replayed[];
}

export interface Replayed {
  readonly id: string;
  readonly file: string;
  readonly engine: string;
  /** The real provider, as `random@3.9.0`. */
  readonly provider?: string;
  /**
   * `rejected`: the engine refused the scenario. `no-scenario`: the file holds none. `no-target`: it needs a
   * provider or a module that was not given or can't run here, or strays from the hints.
   */
  readonly outcome: "violated" | "held" | "fails-differently" | "rejected" | "no-scenario" | "no-target";
  /** What went wrong instead, the heading of the refusal, or why the file can't run. */
  readonly reason?: string;
  /** The corpus's status for this release. Left out for a release older than any that the corpus has a status for. */
  readonly recorded?: Status;
}

/** Where a run stands, for a progress line. */
export interface Progress {
  readonly engine: string;
  readonly seconds: number;
  readonly checked: number;
  readonly rejected: number;
  readonly findings: number;
  /** Of those, the ones that are new or regressions. */
  readonly failing: number;
  /** What is going on besides fuzzing, such as installing an engine or shrinking a case. */
  readonly activity?: string;
}

/** Whether a finding fails a run. */
export function isFailing({ status }: Pick<Finding, "status">): boolean {
  return status === "new" || status === "regression";
}

/** A real object that a command made, or may have made, and has not seen destroyed. */
export interface Leftover {
  readonly type: string;
  /** The name that it was given, or else its address. */
  readonly name: string;
  readonly id?: string;
  readonly why: string;
  /** A folder with its state and a configuration, in which `init` and `destroy` can be run. */
  readonly state?: string;
}

export function linesOfViolations(violations: readonly Violation[]): SourcePlace[] | undefined {
  const places = violations.flatMap(({ resource, path = [], facts }) =>
    facts?.source ? [{ name: [resource, ...path.slice(0, 1)].join("."), ...facts.source }] : [],
  );
  return places.length > 0 ? places : undefined;
}
