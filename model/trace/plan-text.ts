import { isDeepStrictEqual } from "node:util";
import { type Dictionary, without } from "../../support/records.js";
import type { Value } from "../values/value.js";
import type { Action } from "./trace.js";

/** What a plan's text says, of one case. */
export interface PlanText {
  readonly resources: readonly ShownResource[];
  /** By name. One has no entries if it is in a form that planfuzz can't read. */
  readonly outputs: Dictionary<readonly Shown[] | undefined>;
  /** The lines of its resources when the saved plan is printed again, where that was done. */
  readonly reprinted?: readonly string[];
  /** For a case that was planned alone: a batch has these in common. */
  readonly summary?: { readonly printed: Summary; readonly counted: Summary };
}

/** The numbers on the `Plan:` line that are not 0, by the word after "to", and whether it says "No changes". */
export interface Summary {
  readonly totals: Dictionary<number>;
  readonly isEmpty: boolean;
}

export interface ShownResource {
  readonly address: string;
  readonly deposed?: string;
  /** What its heading says, and what the symbol before its block does. None where planfuzz does not know the words. */
  readonly action?: Action;
  readonly symbol: string;
  readonly movedFrom?: string;
  readonly isImported: boolean;
  /** None where it is in a form that planfuzz can't read. */
  readonly body?: Shown;
  readonly lines: readonly string[];
}

/** An attribute, a block, an element or a line of a string. */
export interface Shown {
  readonly sign: "+" | "-" | "~" | " ";
  readonly key?: string;
  /** For a block, its label if it has one. */
  readonly block?: { readonly label?: string };
  /** Two where there is an arrow between an old value and a new one. */
  readonly parts: readonly [Part] | readonly [Part, Part];
  /** It, or something inside it, is said to force a replacement. */
  readonly forces: boolean;
  readonly lines: readonly string[];
}

export type Part =
  | { readonly kind: "literal"; readonly value: Value }
  /** `concealed` is for a sensitive or a write-only value. */
  | { readonly kind: "unknown" | "concealed" }
  /** A number among the children stands for so many that are hidden as unchanged. */
  | { readonly kind: "object" | "list"; readonly children: readonly (Shown | number)[] }
  | { readonly kind: "lines"; readonly lines: readonly { readonly sign: string; readonly text: string }[] }
  | { readonly kind: "json"; readonly inner: Shown };

/** Whether a plan's text sums it up wrongly. Data sources and drift decide too whether it may say "No changes". */
export function isMiscounted({ printed, counted }: NonNullable<PlanText["summary"]>): boolean {
  // Only OpenTofu counts what it forgets.
  const due = "forget" in printed.totals ? counted.totals : without(counted.totals, "forget");
  return !isDeepStrictEqual(printed.totals, due) || (printed.isEmpty && !counted.isEmpty);
}
