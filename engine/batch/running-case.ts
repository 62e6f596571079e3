import type { Message } from "../../model/trace/message.js";
import { type SequelStep, STAGES } from "../../model/trace/sequel.js";
import type { Failure, Snapshot, StepTrace, Trace } from "../../model/trace/trace.js";
import { Simulator } from "../../provider/simulator.js";
import { EMPTY_STATE, Naming, partsOfState, type State, storedObjects, storedOutputs } from "../parse/state.js";
import { aboutToBeForgotten, type Forgotten, withForgotten } from "./forgotten.js";
import type { Configuration, PreparedCase, PreparedSequel, PreparedStep } from "./prepared-case.js";
import type { Stranded } from "./stranded.js";

/** One case on its way through a batch: its state, its remote system and what has been observed of it. */
export class RunningCase {
  readonly simulator: Simulator;
  readonly naming: Naming;
  readonly sharesUpstream: boolean;
  readonly isHandWritten: boolean | undefined;
  readonly simulated: PreparedCase["simulated"];
  state: State = EMPTY_STATE;
  /** The last step that the engine began to apply. */
  applied: Configuration = { files: () => ({}) };
  /** Whether the engine's state file may be ahead of `state`. */
  isApplying: boolean = false;
  /** Real objects that may exist, and are in no state. Nothing undoes these. */
  readonly stranded: Stranded[] = [];
  /** A provider's death has cut its apply short in the real world, so it must start anew. */
  isSpoiled: boolean = false;
  private forgotten: Forgotten[] = [];
  private written?: { readonly of: Configuration; readonly files: ReturnType<Configuration["files"]> };
  readonly earlierStates: State[] = [];
  /** Those of the sequel too. */
  private steps: readonly (StepTrace | SequelStep)[] = [];
  private current?: PreparedStep | PreparedSequel;
  private sequel?: Iterator<PreparedSequel, void>;

  constructor(
    readonly prepared: PreparedCase,
    readonly prefix: string,
  ) {
    this.simulator = new Simulator(prepared.schemas);
    this.simulated = prepared.simulated;
    this.isHandWritten = prepared.isHandWritten;
    this.sharesUpstream = prefix !== "" && prepared.sharesUpstream === true;
    this.naming = new Naming(prepared.schemas, prefix);
  }

  /** Begins the next step, unless there is none or a failure has ended the case. */
  advance(): boolean {
    if (this.isSpoiled) return false;
    const index = this.steps.length;
    const isOver = this.sequel || (index > 0 && this.hasFailed() && !this.isRightlyRefused());
    const own = isOver ? undefined : this.prepared.steps[index];
    if (own) this.earlierStates.push(this.state);
    else this.sequel ??= this.prepared.sequel?.(this);
    const later = own ? undefined : this.sequel?.next().value;
    const step = own ?? later;
    if (!step) return false;
    this.current = step;
    if (later?.onlyWaits) return true;
    this.state = step.prepare?.(this) ?? this.state;
    const { mode, ignores, declared } = step;
    const begun = { index, mode, ignores, declared, before: this.snapshot(), calls: [], failures: [], printed: "" };
    this.steps = [...this.steps, later ? { ...begun, purpose: later.purpose } : begun];
    if (!later?.knownFailures) return true;
    this.record({ failures: later.knownFailures });
    return this.advance();
  }

  get step(): PreparedStep {
    return this.current as PreparedStep;
  }

  /** A batch takes the lowest first, so that cases which skip a stage of their sequels still share commands. */
  get turn(): number {
    return this.current && "purpose" in this.current
      ? STAGES.indexOf(this.current.purpose.stage)
      : (this.current?.turn ?? -1);
  }

  get onlyWaits(): boolean {
    return this.current !== undefined && "onlyWaits" in this.current;
  }

  /** For the current step's plan. */
  get planNaming(): Naming {
    return this.step.schemas ? new Naming(this.step.schemas, this.prefix) : this.naming;
  }

  /** Every command of a step, and every retry, needs the same files. */
  filesOf(configuration: Configuration): ReturnType<Configuration["files"]> {
    if (this.written?.of !== configuration)
      this.written = { of: configuration, files: configuration.files(this.prefix) };
    return this.written.files;
  }

  /** What has been observed of the current step so far. */
  get observed(): StepTrace {
    return this.steps.at(-1) as StepTrace;
  }

  record(more: Partial<StepTrace>): void {
    this.steps = this.steps.with(-1, { ...this.observed, ...more });
  }

  /** Records what one command printed and asked of the provider. */
  recordCommand(printed: string, failures: readonly Failure[], warnings: readonly Message[] = []): void {
    const { observed } = this;
    const { calls, lostPrivateData, wrongRequests } = this.simulator.takeReceived();
    this.record({
      printed: observed.printed + printed,
      failures: [...observed.failures, ...failures],
      warnings: [...(observed.warnings ?? []), ...warnings],
      calls: [...observed.calls, ...calls],
      lostPrivateData: [...(observed.lostPrivateData ?? []), ...lostPrivateData],
      wrongRequests: [...(observed.wrongRequests ?? []), ...wrongRequests],
    });
  }

  /** Whether the current step met a failure that nobody asked for. */
  hasFailed(): boolean {
    return this.observed.failures.some(({ kind }) => kind !== "simulated");
  }

  private isRightlyRefused(): boolean {
    const { declared, plan, failures } = this.observed;
    return declared?.expect === "refused" && !plan && failures.every(({ kind }) => kind !== "crash" && kind !== "hang");
  }

  /** Whether the provider holds its answers back for this case, so that a missing dependency shows. */
  get isPaced(): boolean {
    const structure = this.steps.length > 0 ? this.step.declared?.structure : undefined;
    return Object.values(structure?.dependencies ?? {}).some((names) => names.length > 0);
  }

  snapshot(): Snapshot {
    const { state, naming, simulator } = this;
    return {
      objects: storedObjects(state, naming),
      outputs: storedOutputs(state, naming),
      remote: simulator.objects(),
    };
  }

  /** To be called before an apply in the real world. */
  noteForgotten(): void {
    this.forgotten.push(...aboutToBeForgotten(this.state, this.trace(), this.naming));
  }

  /** Takes the real objects that were forgotten back into the state, so that they can be destroyed. */
  recoverForgotten(): void {
    this.state = withForgotten(this.state, this.forgotten.splice(0), this.trace(), this.naming);
  }

  /** Returns a function that undoes whatever happens after now. Nothing undoes what has become of real objects. */
  checkpoint(): () => void {
    const { state, steps } = this;
    const restoreSimulator = this.simulator.checkpoint();
    return () => {
      restoreSimulator();
      if (this.prepared.reach !== "world") this.state = state;
      this.steps = steps;
    };
  }

  trace(): Trace {
    const { schemas } = this.prepared;
    const sequel = this.steps.filter((step) => "purpose" in step);
    const steps = this.steps.slice(0, this.steps.length - sequel.length);
    return sequel.length > 0 ? { schemas, steps, sequel } : { schemas, steps };
  }
}

/** Gives each case its own part of the state that an apply left. */
export function adoptState(group: readonly RunningCase[], state: State): void {
  const partOf = partsOfState(state);
  for (const running of group)
    [running.state, running.isApplying] = [partOf(running.prefix, running.sharesUpstream), false];
}
