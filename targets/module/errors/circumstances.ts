import type { Expression } from "../../../model/scenario/expression.js";
import type { Message } from "../../../model/trace/message.js";
import type { Dictionary } from "../../../support/records.js";
import type { Location } from "./source.js";

export interface Circumstances {
  readonly message: Message;
  readonly location: Location;
  /** What the step sets. */
  readonly given: Dictionary<Expression>;
  /** The variables that reach the expression. */
  readonly reaching: readonly string[];

  /** Those whose values reach what the message shows to be empty. */
  readonly shownEmpty: readonly string[];
  /** Whether a variable's own validation names this text as valid. */
  isNamedValid(variable: string, text: string): boolean;
  isValidated(variable: string): boolean;
}
