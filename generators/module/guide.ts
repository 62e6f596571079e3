import type { Expression } from "../../model/scenario/expression.js";
import type { Literal } from "../../model/values/constraint.js";
import type { Dictionary } from "../../support/records.js";
import type { Form } from "./forms.js";

/** What a module and the files beside it show of its inputs. It guides the draw, and rules nothing out. */
export interface Guide {
  /** Whole inputs that somebody wrote. */
  readonly starts: readonly Start[];
  /** By `var.NAME` for a variable and its elements, and by `.NAME` for an attribute of that name anywhere. */
  readonly uses: Dictionary<Use>;
  /** Variables that meet in one block, and so may break it together. */
  readonly groups: readonly (readonly string[])[];
  /** The variables whose shape nothing shows, and that are left at their defaults. */
  readonly shapeless: readonly string[];
  /** Values that the engine has seen to pass a variable's validations, where many others don't. */
  readonly accepted: Dictionary<readonly Expression[]>;
}

export interface Start {
  readonly values: Dictionary<Expression>;
  /** The variables that it sets to something that only the engine could work out. */
  readonly computed: readonly string[];
}

/** What a module does with a value. */
export interface Use {
  readonly form?: Form;
  /** The keys of a table that it is looked up in, or the values that it must be among. */
  readonly choices?: readonly string[];
  /** What it is compared with. */
  readonly mentions?: readonly Literal[];
  /** The keys that are looked up in it. */
  readonly keys?: readonly string[];
}

export const NO_GUIDE: Guide = { starts: [], uses: {}, groups: [], shapeless: [], accepted: {} };
