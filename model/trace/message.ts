/** What an engine's message says. `engine/parse/messages.ts` has the words of each. */
export type MessageCode =
  // What the case or the configuration asked for.
  | "own"
  | "simulated"
  | "kept-by-destroy"
  | "command-fails"
  | "validation"
  | "precondition"
  | "postcondition"
  | "check"
  | "protected"
  | "deprecated"
  | "provider-refuses"
  | "provider-warns"
  | "conflict"
  | "required"
  | "required-with"
  // A bug, by the engine's or the SDK's own word.
  | "cycle"
  | "cycle-with-destroy"
  | "provider-breach"
  | "plan-breach"
  | "contradiction"
  | "function-panic"
  | "provider-bug"
  | "provider-gone"
  | "crash-banner"
  | "about-saved-plan"
  // What surrounds the configuration.
  | "setup"
  | "machine"
  | "other-version"
  | "missing-file"
  | "no-importer"
  | "nothing-to-import"
  | "untargeted-move"
  | "passed-on"
  | "malformed-request"
  | "race"
  // Why an expression can't be evaluated.
  | "evaluation"
  | "unknown-value"
  | "sensitive-value"
  | "ephemeral-value"
  | "no-common-type"
  | "infinity"
  | "bad-index"
  | "size"
  | "no-room"
  | "missing-key"
  | "shape"
  | "duplicate-key"
  | "null-value"
  | "missing-attribute"
  | "lookup-default"
  | "not-cidr"
  | "not-json"
  | "not-yaml"
  | "not-base64"
  | "not-number"
  | "not-bool"
  | "not-timestamp"
  | "not-duration"
  | "not-regex"
  | "not-of-form"
  | "bad-format";

/** An error or a warning of the engine's. */
export interface Message {
  /** The same for every occurrence of its kind: its heading without names, or the function that panicked. */
  readonly summary: string;
  /** As it is printed. */
  readonly detail: string;
  /** None if it is unclassified. */
  readonly codes: readonly MessageCode[];
  /** The line that it quotes, and the block around that as the engine names it. */
  readonly range?: { readonly file: string; readonly line: number; readonly block?: string };
  /** Where a failed validation is declared. */
  readonly rule?: { readonly file: string; readonly line: number };
  readonly resource?: string;
  /** The top-level attribute that it is about. */
  readonly attribute?: string;
  /** The variables that it names, as `var.x`. */
  readonly variables?: readonly string[];
  /** The values that it shows, as `["var.size", '"huge"']`. */
  readonly shown?: readonly (readonly [reference: string, value: string])[];
  /** How a provider's answer departs from its plan, with no name or value in it. */
  readonly clause?: string;
}

export function says({ codes }: Pick<Message, "codes">, ...any: readonly MessageCode[]): boolean {
  return any.some((code) => codes.includes(code));
}

/** The variables that a message is about, or else its resource. */
export function subjectOf({ variables = [], resource }: Message): string | undefined {
  return variables.join(", ") || resource;
}
