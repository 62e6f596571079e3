import { quote } from "../../hcl/syntax.js";
import type { Violation } from "../../model/findings/violation.js";
import { progressLine } from "../../model/trace/milestones.js";
import type { Change, Milestone, Plan, StepTrace } from "../../model/trace/trace.js";
import { valueAt } from "../../model/values/value.js";
import { lookup } from "../../support/records.js";
import { changeShowing, type Detection, jsonFile, jsonSign, type Local, objectIn, plannedAs } from "./detection.js";

// Signs that set what the engine prints for people beside its JSON plan. The patterns mean the same in HCL as here.

const INDENTS = { attribute: 8, output: 4 };

export function textSign(violation: Violation, { plan }: StepTrace): Detection | undefined {
  const { code, resource = "" } = violation;
  if (!plan?.text) return undefined;
  if (resource.startsWith("output.")) return ofOutput(resource.replace("output.", ""), code, plan);
  const change = changeShowing(violation, plan.changes);
  return change && (code.startsWith("json-") ? ofCopy(change, code) : ofEntry(change, violation, plan));
}

function entryOf({ printedAddress, deposed }: Change, { text }: Plan): string {
  const entry = text?.resources.find((one) => one.address === printedAddress && one.deposed === deposed);
  return entry ? `${entry.lines.join("\n")}\n` : "";
}

/** The text reads as it did, and the JSON plan still says what makes that untrue. */
function ofEntry(change: Change, violation: Violation, plan: Plan): Detection {
  const { code, path: [name] = [] } = violation;
  const heading = `${literal(change.printedAddress)} ${change.deposed ? `\\(deposed object ${literal(change.deposed)}` : ""}`;
  const entry = `try(regex(${quote(`(?s)\\n  # ${heading}.*?\\n(?:    \\}|[^\\n]*resource [^\\n]*\\{\\})\\n`)}, file("plan.txt")), "")`;
  // With no attribute, it is about the entry's first lines.
  const pattern =
    name === undefined ? "(?:^|\\n)(?:  # |.{4}(?:resource|data) ).*" : linesOf(String(name), "attribute");
  const shown: Local = ["shown", squeezed(pattern, entry)];
  const action = `local.action == ${quote(change.action)}`;
  const isCause = `contains(try(local.change.replace_paths[*][0], []), ${quote(String(name))})`;
  const isMarked = 'can(regex("forces replacement", local.shown))';
  const sign = (condition: string): Detection => jsonSign("plan", change, violation, condition, [shown]);
  if (code === "cause-unmarked") return sign(`${action} && ${isCause} && !${isMarked}`);
  if (code === "other-marked") return sign(`${isMarked} && !${isCause}`);
  const asBefore = `${action} && local.shown == ${quote(squeeze(pattern, entryOf(change, plan)))}`;
  if (name === undefined) return sign(asBefore);
  const after = plannedAs(valueAt(change.after, [name]) ?? "absent");
  return sign(`${asBefore} && (local.before != local.after || local.unknown) && ${after}`);
}

function ofOutput(name: string, code: string, { text, outputChanges = {} }: Plan): Detection | undefined {
  const change = lookup(outputChanges, name);
  if (!change) return undefined;
  const of = (part: string, side: string): string => `${jsonFile("plan")}.${part}[${quote(name)}].${side}`;
  const after: Local = ["after", `try(jsonencode(${of("output_changes", "after")}), "absent")`];
  const sign = (locals: Local[], condition: string): Detection => ({ kind: "json", phase: "plan", locals, condition });
  if (code === "json-outputs") {
    const copy = `try(jsonencode(${of("planned_values.outputs", "value")}), "null")`;
    return sign([after, ["copy", copy]], "local.after != local.copy");
  }
  const pattern = linesOf(name, "output");
  const lines = (lookup(text?.outputs ?? {}, name) ?? []).flatMap((entry) => entry.lines).join("\n");
  const unknown = `can(regex("true", jsonencode(${of("output_changes", "after_unknown")})))`;
  const outputs = 'try(regex("(?s)Changes to Outputs:.*", file("plan.txt")), "")';
  return sign(
    [after, ["unknown", unknown], ["shown", squeezed(pattern, outputs)]],
    `local.shown == ${quote(squeeze(pattern, lines))} && ${plannedAs(change.after)}`,
  );
}

/** The planned values and the prior state of a JSON plan repeat its changes. */
function ofCopy(change: Change, code: string): Detection {
  const isPrior = code === "json-prior";
  const values = `${jsonFile("plan")}.${isPrior ? "prior_state.values" : "planned_values"}`;
  const name = isPrior ? "prior" : "planned";
  const copy: Local = [name, `try(jsonencode(merge({ values = {} }, ${objectIn(values, change)}).values), "null")`];
  const due = change.action === "forget" && !isPrior ? '"null"' : isPrior ? "local.before" : "local.after";
  return jsonSign("plan", change, {}, `local.action == ${quote(change.action)} && local.${name} != ${due}`, [copy]);
}

/** The operations that the plan has for an address, beside those that the apply's progress lines say are complete. */
export function operationsSign({ facts }: Violation): Detection {
  const { address: printedAddress = "", operations } = facts ?? {};
  const actions: Milestone["action"][] = ["create", "delete", "update"];
  const completed = actions.map((action) => {
    const words = progressLine({ printedAddress: "", action, is: "complete" });
    const pattern = `\\n${literal(printedAddress)}(?: \\(.*\\))?${words}`;
    return `[for _ in regexall(${quote(pattern)}, "\\n\${file("apply.txt")}") : ${quote(action)}]`;
  });
  const planned = `[for r in ${jsonFile("plan")}.resource_changes : r.change.actions if r.address == ${quote(printedAddress)}]`;
  const listed = (some: readonly string[] = []): string => quote(some.join(", ") || "nothing");
  return {
    kind: "json",
    phase: "apply",
    locals: [
      ["planned", `coalesce(join(", ", sort([for a in flatten(${planned}) : a if a != "no-op"])), "nothing")`],
      ["done", `coalesce(join(", ", concat(${completed.join(", ")})), "nothing")`],
    ],
    condition: `local.planned == ${listed(operations?.planned)} && local.done == ${listed(operations?.done)}`,
  };
}

/** The lines that show one attribute or output: those that start with its name, and what is nested beneath them. */
function linesOf(name: string, kind: keyof typeof INDENTS): string {
  const indent = INDENTS[kind];
  return `(?:^|\\n) {${indent - 2}}[ ~+-] ${literal(name)} .*(?:\\n+ {${indent}}(?: |[\\]})]|EOT).*)*`;
}

/** What a pattern finds in a text, on one line. */
function squeeze(pattern: string, text: string): string {
  return (text.match(new RegExp(pattern, "g")) ?? [])
    .join(" ")
    .replace(/[\t\n\f\r ]+/g, " ")
    .trim();
}

/** The same in HCL. */
function squeezed(pattern: string, text: string): string {
  return `trimspace(replace(join(" ", regexall(${quote(pattern)}, ${text})), "/\\\\s+/", " "))`;
}

function literal(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}
