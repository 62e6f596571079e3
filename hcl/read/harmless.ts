import type { Dictionary } from "../../support/records.js";
import { lookup } from "../../support/records.js";
import { type Block, labelIn } from "../tree/block.js";
import { argumentsOf, type Expr, stringIn } from "../tree/expr.js";

/** These touch nothing, whatever `VALUE` holds. */
const HARMLESS_COMMANDS: readonly string[] = ["true", "false", 'echo "$VALUE"'];

const HARMLESS_SETTINGS: Dictionary<(value: Expr) => boolean> = {
  command: (value) => HARMLESS_COMMANDS.includes(stringIn(value) ?? ""),
  environment: (value) => value.kind === "object" && value.entries.every(([key]) => stringIn(key) === "VALUE"),
  when: () => true,
  on_failure: () => true,
  quiet: () => true,
};

/** Whether a provisioner can run nothing but one of the harmless commands, and so needs no consent. */
export function isHarmless(provisioner: Block): boolean {
  return (
    labelIn(provisioner) === "local-exec" &&
    provisioner.blocks.length === 0 &&
    provisioner.attributes.every(({ name, value }) => isHarmlessSetting(name, value))
  );
}

export function isHarmlessSetting(name: string, value: Expr): boolean {
  const passes = lookup(HARMLESS_SETTINGS, name);
  return passes !== undefined && outcomesOf(value).every((one) => one.kind === "null" || passes(one));
}

/** An expression gives the value of one of these, or fails. */
function outcomesOf(expr: Expr): Expr[] {
  if (expr.kind === "conditional") return [expr.ifTrue, expr.ifFalse].flatMap(outcomesOf);
  if (expr.kind === "access" && expr.source.kind === "tuple" && expr.steps.map(({ kind }) => kind).join() === "index")
    return expr.source.items.flatMap(outcomesOf);
  const [marked] = expr.kind === "call" && !expr.expands ? argumentsOf(expr, "sensitive") : [];
  return marked ? outcomesOf(marked) : [expr];
}
