import type { Path } from "../values/path.js";

/** What is known of a step of a fuzzed module, once the engine's messages are traced to the module's source. */
export interface ModuleStep {
  /** None if the module refused the input. */
  readonly errors: readonly ModuleError[];
  /** Set where the input is that of the step before, less one element. */
  readonly removal?: Removal;
}

export interface ModuleError {
  /** `raw`: an expression could not be evaluated. `assertion`: a postcondition or a `check` is false. */
  readonly kind: "raw" | "assertion";
  /** The engine's heading. */
  readonly summary: string;
  /** The block or local value that it is in, and the argument. */
  readonly resource: string;
  readonly path?: Path;
  /** With file, line and source. */
  readonly message: string;
  readonly source?: { readonly file: string; readonly line: number };
  /** Of an assertion that is kept beside the module, as a test would have it. */
  readonly condition?: string;
  readonly excuse?: Excuse;
}

/** Why an error is no fault of the module's logic. */
export type Excuse =
  | { readonly cause: "null" | "form" | "shape"; readonly variable: string; readonly advice: string }
  | { readonly cause: "simulated"; readonly value: string }
  | { readonly cause: "check-of-input" };

export interface Removal {
  readonly variable: string;
  /** Of the element, within the variable. */
  readonly path: Path;
  /** The texts and numbers that only the removed element has, and those that only each of the others has. */
  readonly removed: readonly string[];
  readonly kept: readonly (readonly string[])[];
}
