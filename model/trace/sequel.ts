import type { Value } from "../values/value.js";
import type { StepTrace, Trace } from "./trace.js";

/**
 * What is done to a real provider's object after a scenario's own steps, in the order in which a batch does it.
 *
 * - `upgrade`, `upgrade-control`: a newer build plans the object, and if that fails, plans to create it.
 * - `import`, `data-source`: a plan reads the object in that way.
 * - `drift`, `repair`: the state and configuration from before the last update are planned, and then applied.
 * - `after-failure`: the state that a failed update left is planned.
 * - `destroy`: the object is taken out of the configuration.
 * - `gone`, `import-gone`: the state from before that is planned, and if it sees nothing, the object is imported.
 * - `create`: the configuration of a failed update is applied to a new object.
 */
export const STAGES = [
  "upgrade",
  "upgrade-control",
  "import",
  "data-source",
  "drift",
  "repair",
  "after-failure",
  "destroy",
  "gone",
  "import-gone",
  "create",
] as const;
export type Stage = (typeof STAGES)[number];

/** What a step of a sequel is for. */
export interface Purpose {
  readonly stage: Stage;
  /** The address of the resource that it is about. */
  readonly resource: string;
  /** The top-level attributes that the scenario's last step sets, and the step before it. */
  readonly configured: readonly string[];
  readonly configuredBefore: readonly string[];
  /** The top-level attributes that, by the hints, the remote system does not give back. */
  readonly unreadable: readonly string[];
  /** The id that is imported, and the form that gave it, as `{zone}/{id}`. */
  readonly importId?: { readonly text: string; readonly form: string; readonly isHinted: boolean };
  /** The arguments of the data source, each with the attribute of the resource that it takes. */
  readonly lookup?: readonly (readonly [argument: string, attribute: string])[];
}

export type SequelStep = StepTrace & { readonly purpose: Purpose };

/** The last try at a stage, which follows `step`. */
export function stageAfter(step: StepTrace, { steps, sequel = [] }: Trace, stage: Stage): SequelStep | undefined {
  return step === steps.at(-1) ? sequel.findLast(({ purpose }) => purpose.stage === stage) : undefined;
}

/** The object as a step left it in the state. */
export function storedAfter(step: StepTrace | undefined, resource: string): Value | undefined {
  return step?.apply?.after.objects.find(({ address, deposed }) => address === resource && !deposed)?.value;
}
