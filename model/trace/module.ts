import type { Dictionary } from "../../support/records.js";
import type { Path } from "../values/path.js";

/** What is known of a step of a fuzzed module, once the engine's messages are traced to the module's source. */
export interface ModuleStep {
  /** None if the module refused the input. */
  readonly errors: readonly ModuleError[];
  /** Of each resource. */
  readonly sources?: Dictionary<SourceLine>;
  readonly fixedTexts?: readonly FixedText[];
  /** Set where the input differs from that of the step before by one element. */
  readonly removal?: Removal;
  /** Set where the input has the module's off switch off. */
  readonly offSwitch?: OffSwitch;
  /** By each variable that is wholly unknown, all the places that it goes to under no condition. */
  readonly unknowns?: Dictionary<readonly Sink[]>;
}

/** From the module's folder. */
export interface SourceLine {
  readonly file: string;
  readonly line: number;
}

/** A part of a string in the module's source that holds in only one partition, region or account. */
export interface FixedText {
  readonly kind: "partition" | "region" | "account";
  readonly text: string;
  /** The block or local value that has it. */
  readonly owner: string;
  readonly source: SourceLine;
}

export interface OffSwitch {
  readonly variable: string;
  /** The resources that have a switch of their own, where this one's name speaks of only a part of the module. */
  readonly separate: readonly string[];
}

/** An argument of a resource, or an output. */
export interface Sink {
  readonly place: string;
  readonly argument?: string;
  readonly source: SourceLine;
}

export interface ModuleError {
  /** `raw`: an expression could not be evaluated. `assertion`: a postcondition or a `check` is false. `deprecation`: only a warning. */
  readonly kind: "raw" | "assertion" | "deprecation";
  /** The engine's heading. */
  readonly summary: string;
  /** The block or local value that it is in, and the argument. */
  readonly resource: string;
  readonly path?: Path;
  /** With file, line and source. */
  readonly message: string;
  readonly source?: SourceLine;
  /** Of an assertion that is kept beside the module, as a test would have it. */
  readonly condition?: string;
  readonly excuse?: Excuse;
}

/** Why an error is no fault of the module's logic. */
export type Excuse =
  | {
      readonly cause: "null" | "form" | "shape" | "size" | "repeat" | "unknown" | "refused";
      readonly variable: string;
      readonly advice: string;
    }
  /** `isOfLength`: nothing but the length of a made-up list is in doubt. */
  | { readonly cause: "simulated"; readonly value: string; readonly isOfLength?: boolean }
  | { readonly cause: "passed-through" }
  | { readonly cause: "check-of-input" };

export interface Removal {
  /** The element is added, and it is the step before that lacks it. */
  readonly isReversed?: true;
  readonly variable: string;
  /** Of the element, within the variable. */
  readonly path: Path;
  /** The texts and numbers that only the removed element has, and those that only each of the others has. */
  readonly removed: readonly string[];
  readonly kept: readonly (readonly string[])[];
}
