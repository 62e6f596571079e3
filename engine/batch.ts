import { MODES } from "../model/scenario.js";
import type { Trace } from "../model/trace.js";
import { Commands } from "./commands.js";
import { Member } from "./member.js";
import { batchPrefix } from "./output.js";
import type { Subject } from "./subject.js";
import { thenDestroy } from "./teardown.js";
import type { Workspace } from "./workspace.js";

/** Engine commands in order. Each says whether it served the whole group. */
type Stage = readonly ((group: readonly Member[]) => Promise<boolean>)[];

/** A panic is usually in one of the few resources that the engine last asked the provider about. */
const PRIME_SUSPECTS = 8;

export interface BatchOptions {
  /** Many of the subjects are expected to panic, so after a panic each runs alone. */
  readonly panicsLikely?: boolean;
  readonly signal?: AbortSignal;
}

/** Runs subjects in shared engine processes. Each one's trace is what it would have been alone. */
export async function runBatch(
  workspace: Workspace,
  subjects: readonly Subject[],
  options: BatchOptions = {},
): Promise<Trace[]> {
  const members = subjects.map((subject, at) => new Member(subject, subjects.length > 1 ? batchPrefix(at) : ""));
  try {
    await thenDestroy(workspace, members, () => new Batch(workspace, options).run(members));
    return members.map((member) => member.trace());
  } catch (error) {
    if (!(error instanceof Spoiled)) throw error;
    const traces: Trace[] = [];
    for (const part of split(subjects, options)) traces.push(...(await runBatch(workspace, part, options)));
    return traces;
  }
}

/** An apply of real objects went wrong for the whole batch. It can't be undone, so the subjects start anew. */
class Spoiled extends Error {}

class Batch {
  constructor(
    private readonly workspace: Workspace,
    private readonly options: BatchOptions,
  ) {}

  async run(members: readonly Member[]): Promise<void> {
    const commands = new Commands(this.workspace, this.options.signal);
    const planAndApply: Stage = [(group) => commands.plan(group, "plan"), (group) => commands.apply(group)];
    const replan: Stage = [(group) => commands.plan(group, "replan")];
    let active = members.filter((member) => member.advance());
    while (active.length > 0) {
      for (const mode of MODES) {
        const group = active.filter(({ step }) => step.mode === mode);
        await this.settle(group, planAndApply);
        if (mode === "refresh-only" || mode === "destroy") continue;
        await this.settle(
          group.filter(({ observed }) => observed.failures.length === 0),
          replan,
        );
      }
      active = active.filter((member) => member.advance());
    }
  }

  /** Takes every member through a stage. One that spoils it keeps its failure, and the others start again. */
  private async settle(group: readonly Member[], stage: Stage): Promise<void> {
    if (group.length === 0) return;
    const undo = new Map(group.map((member) => [member, member.checkpoint()]));
    const reached = await attempt(group, stage);
    if (reached === undefined || group.length === 1) return;
    if (reached.length > 1 && group.some(({ subject }) => subject.reach)) throw new Spoiled();

    const others = group.filter((member) => !member.hasFailed());
    for (const member of others) undo.get(member)?.();
    if (others.length < group.length) return this.settle(others, stage);

    const culprit = this.options.panicsLikely ? undefined : await this.hunt(this.bySuspicion(group), reached);
    const parts = culprit ? [group.filter((member) => member !== culprit)] : split(group, this.options);
    for (const part of parts) await this.settle(part, stage);
  }

  /** Finds a member that fails alone, and leaves that failure recorded on it. */
  private async hunt(
    suspects: readonly Member[],
    stage: Stage,
    width: number = PRIME_SUSPECTS,
  ): Promise<Member | undefined> {
    const tried = suspects.slice(0, Math.min(width, Math.ceil(suspects.length / 2)));
    const undo = tried.map((member) => member.checkpoint());
    const fails = (await attempt(tried, stage)) !== undefined;
    if (fails && tried.length === 1) return tried[0];
    const next = fails ? this.bySuspicion(tried) : suspects.slice(tried.length);
    for (const restore of undo) restore();
    return next.length > 0 ? this.hunt(next, stage, width * 3) : undefined;
  }

  private bySuspicion(group: readonly Member[]): Member[] {
    const callers = this.workspace.provider.latestCallers();
    const rank = ({ simulator }: Member): number => (callers.indexOf(simulator) + 1 || group.length + 1) - 1;
    return group.toSorted((a, b) => rank(a) - rank(b));
  }
}

function split<T>(group: readonly T[], { panicsLikely }: BatchOptions): T[][] {
  if (panicsLikely) return group.map((one) => [one]);
  const half = Math.ceil(group.length / 2);
  return [group.slice(0, half), group.slice(half)];
}

/** Returns the stage as far as the command that failed, or nothing if all served. */
async function attempt(group: readonly Member[], stage: Stage): Promise<Stage | undefined> {
  for (const [at, command] of stage.entries()) {
    if (!(await command(group))) return stage.slice(0, at + 1);
  }
  return undefined;
}
