import type { Expression } from "../../model/scenario/expression.js";
import { childExpressions } from "../../model/scenario/expression.js";
import type { Literal } from "../../model/values/constraint.js";
import type { Dictionary } from "../../support/records.js";
import { lookup } from "../../support/records.js";
import type { Form } from "./forms.js";
import type { Aims } from "./goals.js";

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
  /** Values of the shape in which the module reads a variable that has no declared one. */
  readonly shapes?: Dictionary<readonly Expression[]>;
  /** By variable, the attributes that reach a file's path. No input sets them. */
  readonly heldFields?: Dictionary<readonly string[]>;
  readonly aims?: Aims;
  /** The share of cases that avoid the errors which the estimate foresees. Those are mostly the caller's mistakes. */
  readonly carefulShare?: number;
  /** The share of cases that are applied and then edited. The others are only planned. Default: all. */
  readonly appliedShare?: number;
  /** The variables that a case may leave unknown as a whole, to see whether they have any effect. */
  readonly traceable?: readonly string[];
}

export interface Start {
  readonly values: Dictionary<Expression>;
  /** The variables that it sets to something that only the engine could work out. */
  readonly computed: readonly string[];
  /** The strings that its author wrote, as opposed to those that were made up for it. */
  readonly texts?: readonly string[];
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

const CUSTOMARY_SHARE = 0.6;

export const NO_GUIDE: Guide = { starts: [], uses: {}, groups: [], shapeless: [], accepted: {} };

/** The variables that have an empty default, and that most examples set: without them, the module has little to work on. */
export function customaryVariables({ starts }: Guide, defaults: Dictionary<Expression>): string[] {
  return Object.entries(defaults).flatMap(([name, usual]) => {
    const times = starts.filter(({ values, computed }) => lookup(values, name) || computed.includes(name)).length;
    return isEmpty(usual) && times > 1 && times >= starts.length * CUSTOMARY_SHARE ? name : [];
  });
}

export function isEmpty(value: Expression): boolean {
  return "value" in value ? value.value === "" : childExpressions(value).length === 0;
}
