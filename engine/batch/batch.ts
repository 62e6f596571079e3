import { BUILT_IN_TYPE } from "../../model/scenario/built-in.js";
import { MODES } from "../../model/scenario/scenario.js";
import type { Trace } from "../../model/trace/trace.js";
import { EnvironmentError } from "../../support/errors.js";
import { groupBy } from "../../support/records.js";
import { batchPrefix } from "../parse/state.js";
import { builtInSchemaOf } from "../process/provider-schemas.js";
import { Killed, type Workspace } from "../process/workspace.js";
import { Commands, type Pace, type Report, SERVED } from "./commands.js";
import type { PreparedCase } from "./prepared-case.js";
import { RunningCase } from "./running-case.js";
import { thenDestroy } from "./teardown.js";

/** Engine commands in order. */
type Stage = readonly ((group: readonly RunningCase[], pace: Pace) => Promise<Report>)[];

/** A panic is usually in one of the resources that the engine was last at work on. */
const PRIME_SUSPECTS = 18;

export interface BatchOptions {
  /** Many of the cases are expected to panic, so after a panic each runs alone. */
  readonly panicsLikely?: boolean;
  /** A command counts as hanging after a small share of the timeout. What that shows must be confirmed without. */
  readonly hasty?: boolean;
  readonly signal?: AbortSignal;
  /** `serial` shows which case a provider died of. */
  readonly pace?: Pace;
}

/** Runs cases in shared engine processes. Each one's trace is what it would have been alone. */
export async function runBatch(
  workspace: Workspace,
  cases: readonly PreparedCase[],
  options: BatchOptions = {},
  isLastTry: boolean = false,
): Promise<Trace[]> {
  const fitted = await withBuiltInSchema(workspace, cases, options.signal);
  const runningCases = fitted.map((prepared, at) => new RunningCase(prepared, cases.length > 1 ? batchPrefix(at) : ""));
  const batch = new Batch(workspace, options);
  const traces = new Map<RunningCase, Trace>();
  const again = async (
    parts: readonly (readonly RunningCase[])[],
    more: BatchOptions,
    isLast?: boolean,
  ): Promise<void> => {
    for (const part of parts) {
      const fresh = await runBatch(
        workspace,
        part.map(({ prepared }) => prepared.renamed?.() ?? prepared),
        { ...options, ...more },
        isLast,
      );
      for (const [at, running] of part.entries()) traces.set(running, fresh[at] as Trace);
    }
  };
  const isWhole = await thenDestroy(workspace, runningCases, () => batch.run(runningCases)).then(
    () => true,
    (error: unknown) => {
      // An engine that was killed may have needed too much memory, so its batch is halved too.
      if ((error instanceof Spoiled || error instanceof Killed) && !isLastTry) return false;
      throw error;
    },
  );
  if (isWhole) await again(batch.spoiled, { pace: "serial" });
  else if (cases.length === 1) await again([runningCases], {}, true);
  else await again(split(runningCases, options), {});
  return runningCases.map((running) => traces.get(running) ?? running.trace());
}

/** Gives the cases that may use `terraform_data` the schema that it has on this engine. */
async function withBuiltInSchema(
  workspace: Workspace,
  cases: readonly PreparedCase[],
  signal?: AbortSignal,
): Promise<readonly PreparedCase[]> {
  const mayUse = ({ schemas }: PreparedCase): boolean => BUILT_IN_TYPE in schemas;
  if (!cases.some(mayUse)) return cases;
  const schema = await builtInSchemaOf(workspace, signal);
  return cases.map((one) => (mayUse(one) ? { ...one, schemas: { ...one.schemas, [BUILT_IN_TYPE]: schema } } : one));
}

/** An apply in the real world went wrong for the whole batch. It can't be undone, so the cases start anew. */
class Spoiled extends Error {}

class Batch {
  /** The cases that must start anew, in groups. */
  readonly spoiled: (readonly RunningCase[])[] = [];
  private readonly commands: Commands;
  private readonly apply: Stage[number] = (group, pace) => this.commands.apply(group, pace);

  constructor(
    workspace: Workspace,
    private readonly options: BatchOptions,
  ) {
    this.commands = new Commands(workspace, options.signal, options.hasty);
  }

  async run(runningCases: readonly RunningCase[]): Promise<void> {
    try {
      let active = runningCases.filter((running) => running.advance());
      while (active.length > 0) {
        const turn = Math.min(...active.map((running) => running.turn));
        const due = new Set(active.filter((running) => running.turn === turn));
        await this.step([...due].filter(({ onlyWaits }) => !onlyWaits));
        active = active.filter((running) => !due.has(running) || running.advance());
      }
    } catch (error) {
      const { signal, hasty } = this.options;
      if (!this.commands.hasHung || hasty || error !== signal?.reason) throw error;
      throw new EnvironmentError(
        "the engine hung in a batch, and the run ended before that batch did. Run the same seed for longer, or with a shorter --timeout",
      );
    }
  }

  private async step(active: readonly RunningCase[]): Promise<void> {
    const { commands } = this;
    const planning = (phase: "plan" | "replan"): Stage => [
      (group, pace) => commands.plan(group, phase, pace),
      (group) => commands.show(group, phase),
    ];
    for (const mode of MODES) {
      // Generated configuration is for a person to review and keep before anything is applied.
      const planAndApply: Stage = mode === "generating" ? planning("plan") : [...planning("plan"), this.apply];
      const inMode = active.filter(({ step }) => step.mode === mode);
      const onlyPlanned = inMode.filter(({ step }) => step.isOnlyPlanned);
      for (const part of groupBy(onlyPlanned, (running) => running.step.isAlone === true && running).values())
        await this.settle(part, planning("plan"));
      const group = inMode.filter(({ step }) => !step.isOnlyPlanned);
      for (const part of groupBy(group, sharingKey).values()) await this.settle(part, planAndApply);
      if (mode !== "normal" && mode !== "no-refresh") continue;
      await this.settle(
        group.filter(
          ({ observed, step, isSpoiled }) => !isSpoiled && observed.failures.length === 0 && !step.skipsReplan,
        ),
        planning("replan"),
      );
    }
  }

  /** Takes every case through a stage. One that spoils it keeps its failure, and the others start again. */
  private async settle(
    group: readonly RunningCase[],
    stage: Stage,
    pace: Pace = this.options.pace ?? "parallel",
  ): Promise<void> {
    if (group.length === 0) return;
    const undo = new Map(group.map((running) => [running, running.checkpoint()]));
    const { ran, served, cutShort, suspects, isShared } = await attempt(group, stage, pace);
    if (group.length === 1 || (served && cutShort.length <= 1)) return;
    const isReal = ran.includes(this.apply) && group.some(({ prepared }) => prepared.reach === "world");
    if (!served && isReal) throw new Spoiled();

    // A real provider's death fails whatever comes after it, so it tells against a case only if it fails no other.
    const doubtful = cutShort.length > 1 ? cutShort : [];
    const others = served ? doubtful : group.filter((running) => !running.hasFailed() || doubtful.includes(running));
    for (const running of others) undo.get(running)?.();
    if (served) {
      const parts = pace === "serial" ? [others.slice(0, 1), others.slice(1)] : [others];
      for (const running of others) running.isSpoiled = isReal;
      if (isReal) this.spoiled.push(...parts);
      else for (const part of parts) await this.settle(part, stage, "serial");
      return;
    }
    if (others.length < group.length) return this.settle(others, stage, pace);

    const culprit =
      this.options.panicsLikely || isShared || suspects.length === 0
        ? undefined
        : await findFailingCase(bySuspicion(group, suspects), ran);
    const parts = culprit ? [group.filter((running) => running !== culprit)] : split(group, this.options);
    // To look for the culprits needs only the commands that got so far, after which the others can go on together.
    if (!culprit && ran.length < stage.length && !this.options.panicsLikely) {
      for (const part of parts) await this.settle(part, ran);
      const sound = group.filter((running) => !running.hasFailed());
      for (const running of sound) undo.get(running)?.();
      if (sound.length < group.length) return this.settle(sound, stage, pace);
    }
    for (const part of parts) await this.settle(part, stage);
  }
}

/** An error costs all the other cases of a plan another, so those that are to be refused keep to themselves. */
function sharingKey({ step }: RunningCase): string {
  return step.declared?.expect === "refused" ? "refused" : (step.company ?? "usual");
}

/**
 * Finds a case that fails alone, and leaves that failure recorded on it. The suspects' resources are taken one at
 * a time, so where they fail again, the last that the engine worked on is most likely the one.
 */
async function findFailingCase(
  suspects: readonly RunningCase[],
  stage: Stage,
  width: number = PRIME_SUSPECTS,
  isPointing: boolean = true,
): Promise<RunningCase | undefined> {
  const tried = suspects.slice(0, Math.min(width, Math.max(1, suspects.length - 1)));
  const undo = tried.map((running) => running.checkpoint());
  const report = await attempt(tried, stage, "serial");
  const fails = !report.served;
  if (fails && tried.length === 1) return tried[0];
  // An ordinary error has come before the panic, and so tells nothing of it.
  const isMasked = fails && tried.some((running) => running.hasFailed());
  const next = isMasked ? [] : fails ? bySuspicion(tried, report.suspects) : suspects.slice(tried.length);
  for (const restore of undo) restore();
  if (next.length === 0) return undefined;
  if (fails && isPointing) return findFailingCase(next, stage, 1, false);
  // Where the pointing was wrong, as for a panic while the plan is printed, the suspects are halved.
  return findFailingCase(next, stage, isPointing ? width * 3 : Math.ceil(next.length / 2), isPointing);
}

function bySuspicion(group: readonly RunningCase[], suspects: readonly RunningCase[]): RunningCase[] {
  return [...new Set([...suspects, ...group])];
}

function split<T>(group: readonly T[], { panicsLikely }: BatchOptions): T[][] {
  if (panicsLikely) return group.map((one) => [one]);
  const half = Math.ceil(group.length / 2);
  return [group.slice(0, half), group.slice(half)];
}

/** Runs a stage as far as its commands serve, and reports on the last one that `ran`. */
async function attempt(group: readonly RunningCase[], stage: Stage, pace: Pace): Promise<Report & { ran: Stage }> {
  let report = SERVED;
  for (const [at, command] of stage.entries()) {
    report = await command(group, pace);
    if (!report.served) return { ...report, ran: stage.slice(0, at + 1) };
  }
  return { ...report, ran: stage };
}
