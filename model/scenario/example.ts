import type { Dictionary } from "../../support/records.js";

/** Somebody's small configuration, and edits to it. */
export interface ExampleScenario {
  readonly kind: "example";
  readonly name: string;
  /** As they were written, less what shrinking has taken out. */
  readonly steps: readonly ExampleStep[];
  readonly edits: readonly ExampleEdit[];
}

export interface ExampleStep {
  /** By their paths from the root module. */
  readonly files: Dictionary<string>;
  /** As in `step.json`. */
  readonly plan?: readonly string[];
  readonly expect?: "accepted" | "refused";
}

/** An edit does nothing where what it names is gone. `step` may be past the last, which is then repeated up to it. */
export type ExampleEdit =
  /** Holds from `step` on. */
  | { readonly kind: "rewrite"; readonly step: number; readonly at: ExprAddress; readonly as: Rewrite }
  | { readonly kind: "remove"; readonly step: number; readonly at: BlockAddress }
  | { readonly kind: "plan"; readonly step: number; readonly flags: readonly string[] }
  /** Moves the whole configuration into a module with this `count`. */
  | { readonly kind: "wrap"; readonly instances: number };

/** A top-level block, by its type and labels, and by its number among those that have the same. */
export interface BlockAddress {
  readonly file: string;
  readonly block: string;
  readonly nth: number;
}

export interface ExprAddress extends BlockAddress {
  /** With the nested blocks that lead to it, as `lifecycle.enabled`. */
  readonly argument: string;
  /** Its number among the argument's expressions, outermost first. */
  readonly part: number;
}

/** These give the same value. */
export const RESPELLINGS = [
  "local",
  "variable",
  "module-output",
  "unknown",
  "typed-unknown",
  "sensitive",
  "ephemeral",
  "deprecated",
] as const;

/** These give another, which may be invalid there. */
export const SPOILINGS = [
  "null",
  "typed-null",
  "unknown-null",
  "sensitive-null",
  "text",
  "number",
  "bool",
  "empty-list",
  "empty-map",
  "in-list",
  "in-map",
  "no-variable",
  "no-resource",
] as const;

export type Rewrite = (typeof RESPELLINGS)[number] | (typeof SPOILINGS)[number];

/** Whether each value that the example has stays as it is, unless a whole command becomes null. Only then may it act on the world. */
export function keepsValues({ edits }: Pick<ExampleScenario, "edits">): boolean {
  return edits.every(
    (edit) =>
      edit.kind !== "rewrite" ||
      RESPELLINGS.some((one) => one === edit.as) ||
      (edit.as.endsWith("null") && edit.at.argument === "provisioner.command" && edit.at.part === 0),
  );
}

/** The synthetic provider's schemas. It lies beside the steps, and so is among the files of each. */
export const SCHEMA_FILE = "schema.json";
