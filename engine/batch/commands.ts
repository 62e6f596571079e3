import { isAtLeast } from "../../model/release.js";
import { MODE_FLAGS } from "../../model/scenario/scenario.js";
import { isPartial } from "../../model/trace/declared.js";
import { isMiscounted } from "../../model/trace/plan-text.js";
import { type Failure, ownRefusal, type Phase } from "../../model/trace/trace.js";
import { isKnownFormat, unknownFormat } from "../../provider/format-version.js";
import { exactJson } from "../../provider/stored.js";
import { EnvironmentError, messageOf } from "../../support/errors.js";
import type { Dictionary } from "../../support/records.js";
import { redact } from "../../support/redact.js";
import { crashIn, isProviderGone } from "../parse/messages.js";
import { passagesOf, progressIn, saysNoChanges } from "../parse/output.js";
import { countedIn, type PlanJson, plansIn, whyIncomplete } from "../parse/plan-json.js";
import { summaryIn, textsIn } from "../parse/plan-text.js";
import type { Contents } from "../process/working-folder.js";
import type { Workspace } from "../process/workspace.js";
import { type Attribution, attributeOutput } from "./attribute-output.js";
import { harmToImported } from "./imported.js";
import type { Configuration } from "./prepared-case.js";
import { adoptState, type RunningCase } from "./running-case.js";
import { strandedIn, untilDeath } from "./stranded.js";

/** From here on, Terraform is faster with its state behind a server. */
const LARGE_GROUP = 40;

/** The first release whose plans planfuzz reads as text. */
const READABLE_SINCE = "1.1.0";

/** More is no faster, and leaves more suspects after a panic. */
const PARALLELISM = 12;

const FIRST_OPERATION = /: (Creating|Modifying|Destroying)\.\.\./;
const INTERRUPTION: Failure = { ...ownRefusal("the apply is interrupted"), phase: "apply", kind: "simulated" };
const EMPTIED_STATE: Failure = {
  ...ownRefusal("the state file is empty"),
  phase: "apply",
  kind: "crash",
  fatal: { code: "empties-state" },
};

/** `serial` has the engine work on one resource at a time. */
export type Pace = "parallel" | "serial";

const slotsAt = (pace: Pace): number => (pace === "serial" ? 1 : PARALLELISM);

export function commonFlags({ folder }: Workspace, pace: Pace): string[] {
  return ["-no-color", "-lock=false", `-parallelism=${slotsAt(pace)}`, ...folder.stateFlags];
}

/** How a command went for its group. */
export interface Report extends Pick<Attribution, "cutShort"> {
  /** False when something spoiled the command for the whole group. */
  readonly served: boolean;
  /** The cases that a death, a panic or a hang is most likely due to, the likeliest first. */
  readonly suspects: readonly RunningCase[];
  /** What is wrong fails no case, and can be put down to one only when that runs alone. */
  readonly isShared?: true;
}

export const SERVED: Report = { served: true, cutShort: [], suspects: [] };

interface Outcome extends Attribution, Report {
  readonly hasErrors: boolean;
  /** How many of its errors are not about a provider's death. */
  readonly refusals?: number;
  readonly exitCode?: number;
  readonly stdout: string;
}

/** Runs the engine for a group of cases whose current steps have one mode, and records on each what concerns it. */
export class Commands {
  /** Whether any command has been ended at the timeout. */
  hasHung: boolean = false;
  private hasChanges: boolean = false;
  private planText: string = "";

  constructor(
    private readonly workspace: Workspace,
    private readonly signal?: AbortSignal,
    private readonly hasty?: boolean,
  ) {}

  async plan(group: readonly RunningCase[], phase: "plan" | "replan", pace: Pace): Promise<Report> {
    const { workspace } = this;
    const isLarge = group.length >= LARGE_GROUP && !group.some(({ prepared }) => prepared.reach === "world");
    const remotely = isLarge && workspace.engine.release.product === "terraform";
    if (remotely) await workspace.serveState(this.signal);
    workspace.provider.serve(group);
    const states = group.map(({ step, state }) => step.plansFrom ?? state);
    workspace.folder.load({ ...contentsOf(group, ({ step }) => step), states, remotely });
    const own = phase === "plan" ? group.flatMap(({ step, prefix }) => step.flags?.(prefix) ?? []) : [];
    const flags = [...commonFlags(workspace, pace), ...MODE_FLAGS[group[0]?.step.mode ?? "normal"], ...own];
    const planned = await this.run(group, phase, [
      "plan",
      "-detailed-exitcode",
      `-out=${workspace.folder.planFile}`,
      ...flags,
    ]);
    // A wrapper may have turned the exit code for changes into 0, so the text must agree.
    this.hasChanges = planned.exitCode !== 0 || !saysNoChanges(planned.stdout);
    this.planText = planned.stdout;
    return planned;
  }

  /** Reads the plan that was just made for the same group. */
  async show(group: readonly RunningCase[], phase: "plan" | "replan"): Promise<Report> {
    let json: PlanJson = {};
    if (phase === "plan" || this.hasChanges) {
      const shown = await this.run(group, phase, ["show", "-no-color", "-json", this.workspace.folder.planFile]);
      if (!shown.served) return shown;
      json = this.parse(shown.stdout);
    }
    // No property can be judged on a part of a plan. As after a panic, the case that causes it is found by running alone.
    const cause = this.reading("plan", () =>
      whyIncomplete(
        json,
        group.some(({ step }) => isPartial(step.declared)),
      ),
    );
    if (cause) {
      const summary = "the plan is incomplete";
      const failure: Failure = { ...ownRefusal(summary, `${summary}: ${cause}`, phase), isIncomplete: true };
      if (group.length === 1) group[0]?.recordCommand("", [failure]);
      return { ...SERVED, served: false };
    }
    const planOf = this.reading("plan", () => plansIn(json));
    const hasText = phase === "plan" && isAtLeast(this.workspace.engine.release, READABLE_SINCE);
    const summary = hasText ? { printed: summaryIn(this.planText), counted: countedIn(json) } : undefined;
    if (summary && group.length > 1 && isMiscounted(summary)) return { ...SERVED, served: false, isShared: true };
    const textOf = summary && textsIn(this.planText);
    const isReprinted = textOf && this.hasChanges && group.some(({ step }) => step.isReprinted);
    const reprint = isReprinted
      ? await this.run(group, phase, ["show", "-no-color", this.workspace.folder.planFile])
      : undefined;
    if (reprint && !reprint.served) return reprint;
    const reprintOf = reprint && textsIn(reprint.stdout);
    for (const running of group) {
      const reprinted = running.step.isReprinted
        ? reprintOf?.(running.naming).resources.flatMap(({ lines }) => lines)
        : undefined;
      const text = textOf && {
        ...textOf(running.naming),
        reprinted,
        summary: group.length === 1 ? summary : undefined,
      };
      const plan = { ...this.reading("plan", () => planOf(running.planNaming)), text };
      running.record(phase === "plan" ? { plan } : { replan: plan.changes.filter(({ action }) => action !== "no-op") });
    }
    // A plan that should have been refused is never applied.
    const unwanted = group.filter(({ step }) => step.declared?.expect === "refused");
    const detail = "planfuzz does not apply a plan that was to be refused";
    for (const running of unwanted) running.recordCommand("", [ownRefusal(detail)]);
    return { ...SERVED, served: unwanted.length === 0 };
  }

  /** Applies the plan that was just made for the same group. */
  async apply(group: readonly RunningCase[], pace: Pace): Promise<Report> {
    for (const running of group.filter(({ prepared }) => prepared.reach === "world")) {
      const harm = harmToImported(running.trace());
      if (!harm) continue;
      running.recordCommand("", [harm]);
      return { ...SERVED, served: false };
    }
    for (const running of group) [running.applied, running.isApplying] = [running.step, true];
    const isReal = group.some(({ prepared }) => prepared.reach === "world");
    if (isReal) for (const running of group) running.noteForgotten();
    const adopt = (): void => this.reading("state", () => adoptState(group, this.workspace.readState()));
    // Even an apply that is cut short may have made real objects.
    const applying = this.run(group, "apply", [
      "apply",
      ...commonFlags(this.workspace, pace),
      this.workspace.folder.planFile,
    ]);
    const note = (outcome?: Outcome): void => {
      adopt();
      const reached = outcome?.cutShort.length
        ? { ...outcome, stdout: untilDeath(outcome.stdout, slotsAt(pace), outcome.refusals ?? 0) }
        : outcome;
      for (const running of outcome?.hasErrors === false ? [] : group)
        running.stranded.push(...strandedIn(running, reached));
    };
    const outcome = await applying.catch((error: unknown) => {
      if (isReal) note();
      throw error;
    });
    if (isReal) note(outcome);
    const { accounted, hasErrors, printed, cutShort } = outcome;
    if (!accounted) return outcome;
    if (!isReal) adopt();
    for (const running of group) {
      const after = this.reading("state", () => running.snapshot());
      running.record({ apply: { ...progressIn(printed.get(running) ?? ""), after } });
    }
    // An error in one resource leaves the others to complete, but one in building the graph stops them all.
    const hasBegun = group.some(({ observed }) => observed.apply?.operations.length);
    const served = !hasErrors || hasBegun || cutShort.length > 0 || !group.some((running) => running.hasFailed());
    return { ...outcome, served };
  }

  private async run(group: readonly RunningCase[], phase: Phase, args: readonly string[]): Promise<Outcome> {
    // A provider that is stopped in the middle of a create may lose the object, so a real apply runs to its end.
    const isReal = phase === "apply" && group.some(({ prepared }) => prepared.reach === "world");
    const options = isReal ? { gently: true } : { signal: this.signal, hasty: this.hasty };
    this.signal?.throwIfAborted();
    const isInterrupted = phase === "apply" && group.some(({ step }) => step.isInterrupted);
    const { exitCode, stdout, stderr } = await this.workspace.run(args, {
      ...options,
      logsProviders: group.length === 1 && Boolean(group[0]?.prepared.providers?.length),
      interruptAt: isInterrupted ? FIRST_OPERATION : undefined,
      variables: variablesOf(group, ({ step }) => step),
    });
    this.hasHung ||= exitCode === undefined;
    const hang: Failure = {
      ...ownRefusal("ended at the timeout"),
      phase,
      kind: "hang",
      fatal: { code: "hangs", about: args[0] },
    };
    const emptied = isInterrupted && this.workspace.folder.isStateEmpty() ? EMPTIED_STATE : undefined;
    const fatal = exitCode === undefined ? hang : (crashIn(stderr, phase) ?? emptied);
    if (fatal) {
      const callers = this.workspace.provider.latestCallers();
      const suspects = callers.flatMap((caller) => group.filter(({ simulator }) => simulator === caller));
      if (group.length === 1) group[0]?.recordCommand("", [fatal]);
      return { served: false, accounted: false, hasErrors: true, stdout, printed: new Map(), cutShort: [], suspects };
    }

    if (isInterrupted && FIRST_OPERATION.test(stdout)) {
      // Its errors only say what was cut short.
      const attributed = attributeOutput(group, passagesOf(stdout, "stdout"), phase, "");
      for (const running of group) running.recordCommand("", [INTERRUPTION]);
      return { ...attributed, ...SERVED, hasErrors: true, exitCode, stdout };
    }

    const passages = [...(args[0] === "show" ? [] : passagesOf(stdout, "stdout")), ...passagesOf(stderr)];
    const hasErrors = passages.some(({ isError }) => isError);
    if (!hasErrors && exitCode !== 0 && !(exitCode === 2 && args[0] === "plan")) {
      throw this.malfunction(`${args[0]} exited with ${exitCode} and no error message`, stderr || stdout);
    }
    const attributed = attributeOutput(group, passages, phase, stderr);
    const refusals = passages.filter(({ isError, text }) => isError && !isProviderGone(text)).length;
    return { ...attributed, served: !hasErrors, suspects: attributed.cutShort, hasErrors, refusals, exitCode, stdout };
  }

  private parse(text: string): PlanJson {
    const json = objectIn(text);
    const version = json.format_version;
    if (version !== undefined && !isKnownFormat(version)) {
      throw this.workspace.malfunction(`gave a plan that can't be read: ${unknownFormat(version)}`);
    }
    if (version !== undefined && "planned_values" in json) return json;
    throw this.malfunction("show -json printed something other than a plan", text);
  }

  /** The engine's JSON is too large to validate first, so a wrong shape shows only when it is read. */
  private reading<T>(what: "plan" | "state", read: () => T): T {
    try {
      return read();
    } catch (error) {
      if (error instanceof EnvironmentError) throw error;
      throw this.workspace.malfunction(`gave a ${what} that can't be read (${messageOf(error)})`);
    }
  }

  private malfunction(what: string, output: string): EnvironmentError {
    const sample = redact(output, this.workspace.settings.env).slice(0, 300);
    return this.workspace.malfunction(`misbehaves: ${what}: ${JSON.stringify(sample)}`);
  }
}

/** Empty for text that is not a JSON object. */
function objectIn(text: string): PlanJson {
  try {
    return Object(exactJson.parse(text));
  } catch {
    return {};
  }
}

/** The working directory for a group, with one configuration of each case. */
export function contentsOf(group: readonly RunningCase[], pick: (running: RunningCase) => Configuration): Contents {
  return {
    files: new Map(group.flatMap((running) => Object.entries(running.filesOf(pick(running))))),
    states: group.map(({ state }) => state),
    directory: group[0] && pick(group[0]).directory,
    listsFiles: group.some((running) => pick(running).listsFiles),
    modules: group.flatMap((running) => pick(running).modules?.(running.prefix) ?? []),
    providers: group[0] && (pick(group[0]).providers ?? group[0].prepared.providers),
  };
}

/** The variables that a group takes from the environment, with one configuration of each case. */
export function variablesOf(
  group: readonly RunningCase[],
  pick: (running: RunningCase) => Configuration,
): Dictionary<string> {
  return Object.fromEntries(
    group.flatMap((running) => Object.entries(pick(running).environment?.(running.prefix) ?? {})),
  );
}
