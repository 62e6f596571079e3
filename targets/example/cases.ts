import { join } from "node:path";
import { runBatch } from "../../engine/batch/batch.js";
import type { PreparedCase, PreparedStep } from "../../engine/batch/prepared-case.js";
import { Scratch, writeFiles } from "../../engine/process/scratch.js";
import type { Workspace } from "../../engine/process/workspace.js";
import { showsNames } from "../../hcl/edit/prefixed.js";
import { type FolderOptions, prepareFolder } from "../../loader/prepare.js";
import { type ExampleScenario, editsOf, keepsValues } from "../../model/scenario/example.js";
import { type Failure, ownRefusal, type Trace } from "../../model/trace/trace.js";
import { judge, type Verdict } from "../../properties/judge.js";
import { InputError } from "../../support/errors.js";
import { groupBy, inParts, uniqueBy } from "../../support/records.js";
import { reportable } from "../reportable.js";
import type { CaseResult, JudgeOptions } from "../run-cases.js";
import { originalOf, withExpectations } from "./expectations.js";
import { exampleFiles } from "./read.js";
import { shareable } from "./shared.js";

/** The engines' work grows faster than a configuration does, and each error has the others planned again. */
const MOST_TOGETHER = 160;

/** Keeps a turn below 0 for any course. */
const MOST_STEPS = 100;

/** One run of a scenario. */
interface Run {
  readonly scenario: ExampleScenario;
  /** Or why planfuzz can't load it. */
  readonly loaded: PreparedCase | Failure;
  trace?: Trace;
}

/** What the user allows, and of which examples. */
export interface Consent extends FolderOptions {
  readonly examples: readonly Pick<ExampleScenario, "steps">[];
}

/** Whether its steps are as the user wrote them. Shrinking may take out what kept a command from running, and a stored scenario may be a stranger's. */
export function isUsersOwn({ steps }: ExampleScenario, { examples }: Consent): boolean {
  return examples.some((one) => JSON.stringify(one.steps) === JSON.stringify(steps));
}

/** Runs edited examples on one engine, and judges them. */
export class ExampleRunner {
  /** The runs of whole examples with no edit, by their JSON. Most edited ones are compared with one of these few. */
  private readonly unedited: Map<string, Run> = new Map();

  constructor(private readonly settings: Consent = { examples: [] }) {}

  async judge(
    workspace: Workspace,
    scenarios: readonly ExampleScenario[],
    options?: JudgeOptions,
  ): Promise<CaseResult[]> {
    const own = await this.load(workspace, scenarios);
    const isCompared = ({ loaded }: Run): boolean =>
      "steps" in loaded && loaded.steps.some(({ declared }) => declared?.respelled);
    const originals = await this.references(
      workspace,
      own.map((run) => (isCompared(run) ? originalOf(run.scenario) : undefined)),
    );
    await this.execute(workspace, [...own, ...originals], options);
    const verdicts = own.map(({ trace }, at) => trace && judge(trace, undefined, originals[at]?.trace));
    // What shrinking has taken out may have made it invalid, which it then is without its edits too.
    const shrunk = scenarios.map((one, at) =>
      !one.isWhole && verdicts[at]?.violations.length ? asWritten(one) : undefined,
    );
    const written = await this.references(workspace, shrunk);
    await this.execute(workspace, written, options);
    return own.map(({ scenario, loaded, trace }, at) => {
      if (!trace || !("steps" in loaded)) return { scenario, ...UNLOADED, rejection: loaded as Failure };
      const invalidity = written[at]?.trace?.steps
        .flatMap(({ failures }) => failures)
        .find(({ kind }) => kind === "refusal");
      // An edit may well make it invalid. That the engine then says so in an ordinary way is what is checked.
      const verdict = invalidity
        ? withoutExpectations(trace, invalidity)
        : { ...(verdicts[at] as Verdict), ...(scenario.edits.length > 0 && { rejection: undefined }) };
      return { scenario, ...reportable(verdict, trace, workspace.settings.env ?? {}, loaded.reach === "world") };
    });
  }

  /** Runs that are only there to be compared with. Equal scenarios get the same one. */
  private async references(
    workspace: Workspace,
    scenarios: readonly (ExampleScenario | undefined)[],
  ): Promise<(Run | undefined)[]> {
    const known = new Map(this.unedited);
    const due = uniqueBy(scenarios.filter((one) => one !== undefined)).filter((one) => !known.has(JSON.stringify(one)));
    for (const run of await this.load(workspace, due, true)) known.set(JSON.stringify(run.scenario), run);
    return scenarios.map((one) => one && known.get(JSON.stringify(one)));
  }

  /** Gives a trace to each that can have one and has none. */
  private async execute(
    workspace: Workspace,
    runs: readonly (Run | undefined)[],
    options?: JudgeOptions,
  ): Promise<void> {
    const due = [...new Set(runs)].flatMap((run) =>
      run && !run.trace && "steps" in run.loaded
        ? { run, alone: run.loaded, shared: showsNames(run.scenario) ? undefined : shareable(run.loaded) }
        : [],
    );
    // The many errors of single rewrites would have the longer cases planned again and again.
    const kinds = groupBy(due, ({ run, shared }) => (shared ? editsOf(run.scenario, "plan").length > 0 : run));
    for (const batch of [...kinds.values()].flatMap((alike) => inParts(alike, MOST_TOGETHER))) {
      const traces = await runBatch(
        workspace,
        batch.map(({ alone, shared }) => shared ?? alone),
        options,
      );
      for (const [at, { run }] of batch.entries()) run.trace = traces[at];
    }
    for (const { run } of due)
      if (run.scenario.isWhole && run.scenario.edits.length === 0) this.unedited.set(JSON.stringify(run.scenario), run);
  }

  /** An edited example passes the guards of `check` anew. No consent covers a value that an edit has made up. */
  private async load(
    workspace: Workspace,
    scenarios: readonly ExampleScenario[],
    isReference: boolean = false,
  ): Promise<Run[]> {
    if (scenarios.length === 0) return [];
    const scratch = new Scratch();
    const runs: Run[] = [];
    try {
      for (const [at, scenario] of scenarios.entries()) {
        const dir = join(scratch.path, String(at));
        scratch.writing(() => writeFiles(dir, new Map(Object.entries(exampleFiles(scenario)))));
        const allowReal = this.settings.allowReal && isUsersOwn(scenario, this.settings) && keepsValues(scenario);
        const settings = { ...this.settings, allowReal };
        const loaded = await prepareFolder(dir, workspace, settings).then(
          ({ prepared }) => lean(withExpectations(prepared, scenario), scenario, isReference),
          (error: unknown) =>
            error instanceof InputError
              ? ownRefusal("planfuzz can't load it", error.message.replaceAll(`${dir}/`, ""))
              : Promise.reject(error),
        );
        runs.push({ scenario, loaded });
      }
      return runs;
    } finally {
      scratch.remove();
    }
  }
}

/** An example without its edits. Plan options can hide what is invalid, so it ends with a plan that has none. */
function asWritten(scenario: ExampleScenario): ExampleScenario {
  const { steps } = scenario;
  return { ...scenario, edits: steps.at(-1)?.plan?.length ? [{ kind: "plan", step: steps.length, flags: [] }] : [] };
}

const UNLOADED = { violations: [], ranToEnd: false, applied: [], exempted: [], unspecified: [], outputs: [] };

/** Without the commands that would tell nothing new. */
function lean(prepared: PreparedCase, scenario: ExampleScenario, isReference: boolean): PreparedCase {
  const settles = (step?: PreparedStep): boolean => step?.mode === "normal" && !step.prepare;
  const steps = prepared.steps.map((step, index) => ({
    ...step,
    skipsReplan: isReference || (step.declared?.isUnchanged && settles(prepared.steps[index - 1])),
    isReprinted: !isReference && index === 1,
    // A course begins at the last step that is written.
    turn: index - scenario.steps.length - MOST_STEPS,
  }));
  return { ...prepared, steps };
}

/** The verdict on an example that is invalid as it is written. */
function withoutExpectations(trace: Trace, rejection: Failure): Verdict {
  const unexpected = { isValid: undefined, neverFails: undefined, expect: undefined, respelled: undefined };
  const verdict = judge({
    ...trace,
    steps: trace.steps.map((step) => ({ ...step, declared: { ...step.declared, ...unexpected } })),
  });
  return { ...verdict, rejection: verdict.violations.length > 0 ? undefined : rejection };
}
