import type { Mode } from "../../model/scenario/scenario.js";
import type { Declared } from "../../model/trace/declared.js";
import type { Purpose } from "../../model/trace/sequel.js";
import type { Failure, Instance, Trace } from "../../model/trace/trace.js";
import type { Ignore } from "../../model/values/path.js";
import type { Schema } from "../../model/values/schema.js";
import type { Value } from "../../model/values/value.js";
import type { SimulatedProviders } from "../../provider/simulated/providers.js";
import type { Simulator } from "../../provider/simulator.js";
import type { Dictionary } from "../../support/records.js";
import type { Provider } from "../install/providers.js";
import type { State } from "../parse/state.js";

/** What the driver runs: a generated scenario, or hand-written steps. */
export interface PreparedCase {
  /** Of every type that its states and plans can hold, by `Instance.type`. */
  readonly schemas: Dictionary<Schema>;
  readonly steps: readonly PreparedStep[];
  /** Whether it uses the upstream resources that a batch has in common. */
  readonly sharesUpstream?: boolean;
  /** Whether a person wrote it, so that it may have mistakes that no generator makes. */
  readonly isHandWritten?: boolean;
  readonly providers?: readonly Provider[];
  /** What answers in place of real providers. */
  readonly simulated?: SimulatedProviders;
  /** Texts that no report may show, by the name that stands in for each. */
  readonly secrets?: Dictionary<string>;
  /** Where it makes real objects, if it makes any. They can't be rolled back, and are destroyed at the end. */
  readonly reach?: "scratch" | "world";
  /** The configuration to destroy them with. Default: the last one that was applied. */
  readonly teardown?: Configuration;
  /** The same case with new names for its real objects, since those of an earlier try may still be taken. */
  renamed?(): PreparedCase;
  /** The name that only this case gives an object with these values, and its id, if the form of its type's ids is known. */
  identify?(instance: Instance, value: Value): { readonly name: string; readonly importId?: string } | undefined;
  /** More steps, each chosen by what has happened so far. They come after the others, also after one that failed. */
  sequel?(progress: Progress): Iterator<PreparedSequel, void>;
}

/** A case as it stands at the moment of asking. */
export interface Progress {
  readonly prefix: string;
  readonly state: State;
  /** The state that each of its own steps began with. */
  readonly earlierStates: readonly State[];
  trace(): Trace;
}

export interface PreparedSequel extends PreparedStep {
  readonly purpose: Purpose;
  /** It is not run, and is in no trace. It only lets the other cases of the batch have their turn at its stage. */
  readonly onlyWaits?: true;
  /** It is not run, since it is known to meet these. */
  readonly knownFailures?: readonly Failure[];
}

/** An entry of the list that `init` keeps of the modules that it has installed. */
export interface ModuleRecord {
  readonly Key: string;
  readonly Source: string;
  readonly Version?: string;
  /** Relative to the root module. */
  readonly Dir: string;
}

/** In a batch, every name that two cases could share must carry `prefix`. */
export interface Configuration {
  /** The working directory's files. */
  files(prefix: string): Dictionary<string | Uint8Array>;
  /** Where among them the root module is, if not at the top. The same for all the cases of a batch. */
  readonly directory?: string;
  /** Whether it may list the files of its root module, so that the state must not be among them. */
  readonly listsFiles?: boolean;
  /** The texts that some of its files have for the closing destroy, which nothing in them may stop. */
  readonly unguarded?: Dictionary<string>;
  /** In place of the case's own. The same for all the cases that share a command. */
  readonly providers?: readonly Provider[];
  /** The variables that it takes from the environment, by name. */
  environment?(prefix: string): Dictionary<string>;
  /** Its child modules, at any depth. */
  modules?(prefix: string): ModuleRecord[];
}

export interface PreparedStep extends Configuration {
  readonly mode: Mode;
  /** By `Instance.resource`. */
  readonly ignores: Dictionary<Ignore>;
  readonly declared?: Declared;
  /** A second plan could tell nothing, or would lack the flags that it needs. */
  readonly skipsReplan?: boolean;
  /** It shares a plan and an apply only with the steps that have the same, as where a batch mate's options or errors would disturb it. */
  readonly company?: string;
  /** Below 0. A batch takes the lowest first, so that cases with unequal numbers of steps still share commands. Default: -1. */
  readonly turn?: number;
  /** Its apply gets Ctrl-C once it has begun. */
  readonly isInterrupted?: boolean;
  /** Its saved plan is printed again. */
  readonly isReprinted?: boolean;
  /** Its plan is all that is wanted of it. */
  readonly isOnlyPlanned?: boolean;
  /** For a step that is only planned: it is likely to meet an error that names no case, and so shares no command. */
  readonly isAlone?: boolean;
  /** For a step that is only planned: a state in place of the case's, which stays the record of what exists. */
  readonly plansFrom?: State;
  /** Those of its plan, where it has other `providers` than the case. */
  readonly schemas?: Dictionary<Schema>;
  /** More flags for the first plan. */
  flags?(prefix: string): string[];
  /** Makes happen whatever comes before the step, and returns the state to plan from. */
  prepare?(world: World): State;
}

/** Everything outside the engine that one case has. */
export interface World {
  readonly state: State;
  readonly simulator: Simulator;
  readonly prefix: string;
}
