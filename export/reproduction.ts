import type { Provider } from "../engine/install/providers.js";
import type { Violation } from "../model/findings/violation.js";
import type { Release } from "../model/release.js";
import type { Detection } from "../properties/detection/detection.js";
import type { Exportable } from "../targets/exported/folder.js";
import type { Form } from "./script-parts.js";

/** A violation that was seen in an exported folder. */
export interface Reproduction {
  readonly summary: string;
  readonly flaky?: true;
  readonly scenario: Exportable;
  readonly violation: Violation;
  readonly detection: Detection;
  readonly release: Release;
  readonly form: Form;
  readonly provider?: Provider;
  /** The steps before which something other than the engine changes the state. */
  readonly editedStates: readonly number[];
  /** How long a command must run to count as hanging. */
  readonly patienceSeconds: number;
}

export function usesPlanfuzz({ form, detection }: Reproduction): boolean {
  return form === "served" || detection.kind === "none";
}

/** A defect that shows in one try of five is missed once in 7,500 runs of the script. */
export const MOST_TRIES = 40;

/** How often the script runs its steps at most, if once may not do. Operations that lack an order race. */
export function triesOf({ flaky, detection }: Reproduction): number | undefined {
  return flaky || detection.kind === "overtaken" ? MOST_TRIES : undefined;
}
