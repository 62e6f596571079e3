import { isDeepStrictEqual } from "node:util";
import { quote, writeSelector } from "../../hcl/syntax.js";
import { writeValue } from "../../hcl/write/value.js";
import type { Evidence, Violation } from "../../model/findings/violation.js";
import { ABSENT } from "../../model/findings/violation.js";
import type { Milestone } from "../../model/trace/trace.js";
import { type Change, type Phase, type StepTrace, withoutKeys } from "../../model/trace/trace.js";
import { isWhollyKnown, mapChildren, nullOf, type Value, valueAt } from "../../model/values/value.js";
import { mapValues } from "../../support/records.js";

/** What tells, in a step's bare output, that a violation happens. The step is run as far as `phase`. */
export type Detection = {
  readonly phase: Phase;
  /** A part of the error with which an engine without the defect refuses the plan. */
  readonly rightRefusal?: string;
  /** What follows the last step: the same steps inside one more module, or an import into an empty state. */
  readonly sequel?: "wrapped" | "import";
} /** The last command prints each of `texts`. */ & (
  | { readonly kind: "printed"; readonly texts: readonly string[] }
  /** Any command of the step prints `secret`, other than in a quoted source line. */
  | { readonly kind: "leaked"; readonly secret: string }
  | { readonly kind: "hang" }
  /** The plan succeeds. */
  | { readonly kind: "planned" }
  /** The apply tells of `begun`, and not of `complete` before it. */
  | { readonly kind: "overtaken"; readonly begun: Milestone; readonly complete: Milestone }
  /** `condition` holds of the plan and the new state as JSON, and of what was printed. It and `locals` are HCL, for the engine to evaluate. */
  | { readonly kind: "json"; readonly locals: readonly Local[]; readonly condition: string }
  /** `serve` tells of a call that is wrong. */
  | { readonly kind: "received" }
  /** Only planfuzz's own judgement tells. */
  | { readonly kind: "none" }
);

export type Local = readonly [name: string, expression: string];

/** Only the locals that the condition needs are kept. */
export function jsonSign(
  phase: Phase,
  change: Identified,
  { path = [] }: Pick<Violation, "path">,
  condition: string,
  more: readonly Local[] = [],
): Detection {
  const at = path.map(writeSelector).join("");
  const object = objectIn(`${jsonFile("state")}.values`, change);
  const locals: Local[] = [
    [
      "change",
      `try([for r in ${jsonFile("plan")}.resource_changes : r.change if ${isIt(change, "deposed")}][0], null)`,
    ],
    ["action", 'try(length(local.change.actions) > 1 ? "replace" : local.change.actions[0], "no-op")'],
    ["before", `try(jsonencode(local.change.before${at}), "absent")`],
    ["after", `try(jsonencode(local.change.after${at}), "absent")`],
    ["unknown", `can(regex("\\\\btrue\\\\b", jsonencode(local.change.after_unknown${at})))`],
    ["stored", `try(jsonencode(${object}.values${at}), "absent")`],
    ["tainted", `try(${object}.tainted, false)`],
  ];
  const needed = locals.filter(([name]) => name === "change" || condition.includes(`local.${name}`));
  return { kind: "json", phase, locals: [...needed, ...more], condition };
}

type Identified = Pick<Change, "printedAddress" | "deposed">;

export function jsonFile(name: string): string {
  return `jsondecode(file("${name}.json"))`;
}

/** An object among `values`, which has the form of a state's in JSON. */
export function objectIn(values: string, object: Identified): string {
  const calls = withoutKeys(object.printedAddress).match(/module\.[^.]+\./gy) ?? [];
  const modules = calls.reduce(
    (callers) => `flatten([for m in ${callers} : try(m.child_modules, [])])`,
    `[${values}.root_module]`,
  );
  return `[for r in flatten([for m in ${modules} : try(m.resources, [])]) : r if ${isIt(object, "deposed_key")}][0]`;
}

function isIt({ printedAddress, deposed = "" }: Identified, deposedKey: string): string {
  return `r.address == ${quote(printedAddress)} && try(r.${deposedKey}, "") == ${quote(deposed)}`;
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

/** The condition that `local.after` is this value. */
export function plannedAs(observed: Evidence): string {
  if (typeof observed === "string") return 'local.after == "absent" && !local.unknown';
  return isWhollyKnown(observed) ? `local.after == ${asJson(observed)}` : "local.unknown";
}

export function asJson(value: Value): string {
  return `jsonencode(${writeValue(knownPart(value))})`;
}

/** A plan's JSON has no marks, leaves out an unknown entry, and has null for an unknown item. */
function knownPart(value: Value): Value {
  if (value.kind === "unknown") return nullOf(value.type);
  const known = (entry: Value): Value | undefined => (entry.kind === "unknown" ? undefined : knownPart(entry));
  const inner =
    "entries" in value ? { ...value, entries: mapValues(value.entries, known) } : mapChildren(value, knownPart);
  return { ...inner, sensitive: undefined };
}

/** The change that a violation is about: the one that it names, or else the one that has the observed value. */
export function changeShowing(
  { resource, path = [], observed, facts }: Violation,
  changes: readonly Change[] = [],
): Change | undefined {
  const own = changes.filter((change) => change.resource === resource);
  if (facts?.address)
    return own.find(
      ({ printedAddress, action }) => printedAddress === facts.address && action === (facts.action ?? action),
    );
  const showing = own.filter(({ after }) => isDeepStrictEqual(valueAt(after, path) ?? ABSENT, observed));
  return showing.find(({ action }) => action !== "no-op") ?? showing[0];
}

export function lastPhase({ replan, apply }: StepTrace): Phase {
  return replan ? "replan" : apply ? "apply" : "plan";
}
