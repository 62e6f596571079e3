import { quote, writeSelector } from "../hcl/syntax.js";
import type { Violation } from "../model/findings/violation.js";
import { type Change, type Phase, type StepTrace, withoutKeys } from "../model/trace/trace.js";

/** What tells, in a step's bare output, that a violation happens. The step is run as far as `phase`. */
export type Detection = {
  readonly phase: Phase;
  /** A part of the error with which an engine without the defect refuses the plan. */
  readonly rightRefusal?: string;
} /** The last command prints each of `texts`. */ & (
  | { readonly kind: "printed"; readonly texts: readonly string[] }
  /** Any command of the step prints `secret`, other than in a quoted source line. */
  | { readonly kind: "leaked"; readonly secret: string }
  | { readonly kind: "hang" }
  /** The plan succeeds. */
  | { readonly kind: "planned" }
  /** The apply prints a line that starts with `begun`, and none before it that starts with `complete`. */
  | { readonly kind: "overtaken"; readonly begun: string; readonly complete: string }
  /** `condition` holds of the plan and the new state as JSON. It and `locals` are HCL, for the engine to evaluate. */
  | { readonly kind: "json"; readonly locals: readonly Local[]; readonly condition: string }
  /** The engine's output does not tell: the provider or the remote system must be asked. */
  | { readonly kind: "none" }
);

type Local = readonly [name: string, expression: string];

/** For each property, what tells of a violation that is no error of the engine's, if anything does. */
export type Detectors = Partial<
  Record<Violation["property"], (violation: Violation, step: StepTrace) => Detection | undefined>
>;

/** Only the locals that the condition needs are kept. */
export function jsonSign(
  phase: Phase,
  change: Pick<Change, "printedAddress" | "deposed">,
  { path = [] }: Pick<Violation, "path">,
  condition: string,
): Detection {
  const at = path.map(writeSelector).join("");
  const isIt = (deposedKey: string): string =>
    `r.address == ${quote(change.printedAddress)} && try(r.${deposedKey}, "") == ${quote(change.deposed ?? "")}`;
  const json = (file: string): string => `jsondecode(file("${file}.json"))`;
  const calls = withoutKeys(change.printedAddress).match(/module\.[^.]+\./gy) ?? [];
  const modules = calls.reduce(
    (callers) => `flatten([for m in ${callers} : try(m.child_modules, [])])`,
    `[${json("state")}.values.root_module]`,
  );
  const object = `[for r in flatten([for m in ${modules} : try(m.resources, [])]) : r if ${isIt("deposed_key")}][0]`;
  const locals: Local[] = [
    ["change", `try([for r in ${json("plan")}.resource_changes : r.change if ${isIt("deposed")}][0], null)`],
    ["action", 'try(length(local.change.actions) > 1 ? "replace" : local.change.actions[0], "no-op")'],
    ["before", `try(jsonencode(local.change.before${at}), "absent")`],
    ["after", `try(jsonencode(local.change.after${at}), "absent")`],
    ["unknown", `can(regex("\\\\btrue\\\\b", jsonencode(local.change.after_unknown${at})))`],
    ["stored", `try(jsonencode(${object}.values${at}), "absent")`],
    ["tainted", `try(${object}.tainted, false)`],
  ];
  const needed = locals.filter(([name]) => name === "change" || condition.includes(`local.${name}`));
  return { kind: "json", phase, locals: needed, condition };
}

/** A root output as JSON: its value in the plan or in the new state, or what is `stored` there with its type. */
export function outputSign(side: "planned" | "applied" | "stored", name: string): string {
  const stored = `jsondecode(file("state.json")).values.outputs.${name}`;
  const sides = {
    planned: `jsondecode(file("plan.json")).output_changes.${name}.after`,
    applied: `${stored}.value`,
    stored: `[${stored}.value, ${stored}.type]`,
  };
  return `try(jsonencode(${sides[side]}), "null")`;
}
