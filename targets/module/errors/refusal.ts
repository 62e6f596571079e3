import { isDeepStrictEqual } from "node:util";
import type { ModuleTarget } from "../../../generators/module/drawable.js";
import { customaryVariables, isEmpty } from "../../../generators/module/guide.js";
import type { ReferenceGraph } from "../../../hcl/read/graph.js";
import type { Reference } from "../../../hcl/read/references.js";
import { referencesOf } from "../../../hcl/read/references.js";
import { labelIn, lineAt } from "../../../hcl/tree/block.js";
import type { Expr } from "../../../hcl/tree/expr.js";
import { argumentsOf } from "../../../hcl/tree/expr.js";
import { sourcesAt } from "../../../loader/assertions.js";
import { knownInputs } from "../../../model/scenario/variables.js";
import type { Message } from "../../../model/trace/message.js";
import { says } from "../../../model/trace/message.js";
import type { Excuse } from "../../../model/trace/module.js";
import { descendants } from "../../../support/graph.js";
import { lookup, uniqueBy } from "../../../support/records.js";
import { refusalBy } from "./advice.js";
import type { Circumstances } from "./circumstances.js";
import type { Location } from "./source.js";

/**
 * Why a provider's refusal is no fault of the module, if it is none. It is the module's where that makes up a part of
 * what is refused, and the input gives those arguments nothing but switches, or is one of its examples.
 */
export function excuseForRefusal(
  { message, location, given }: Circumstances,
  graph: ReferenceGraph,
  { guide, defaults, variables }: Required<ModuleTarget>,
): Excuse | undefined {
  const refused = argumentsNamed(message, location);
  const values = refused.map(({ value }) => value);
  const reaching = graph.variablesBehind(
    sourcesAt(
      [values, referencesOf(values).some(isOfInstance) ? [location.part, location.repetition] : []],
      location.prefix,
    ),
  );
  const read = reaching.filter((name) => (lookup(given, name)?.kind ?? "bool") !== "bool");
  // A refusal of one argument is about its value, which may be one that we made up for an example.
  const isOfOne = uniqueBy(refused, ({ name }) => name).length < 2;
  // To a provider, a default that is empty or false is a value. It can clash with an argument that the caller sets, or ask for one.
  const isEmptyDefault = ({ text }: Expr): boolean => {
    const [name, usual] = [text.replace(/^var\./, ""), lookup(defaults, text.replace(/^var\./, ""))];
    return (
      location.prefix === "" &&
      !lookup(given, name) &&
      usual !== undefined &&
      usual.kind !== "null" &&
      (usual.kind === "bool" ? !usual.value : isEmpty(usual))
    );
  };
  if (!isOfOne && says(message, "conflict", "required-with") && values.some(isEmptyDefault)) return undefined;
  if (values.every(isPassedThrough) || (isOfOne && read.length > 0)) return { cause: "passed-through" };
  if (customaryVariables(guide, defaults).some((name) => reaching.includes(name) && !lookup(given, name)))
    return { cause: "passed-through" };
  // A switch says that the caller brings an object of their own, and the input names none.
  const lacking = reaching.find((name) => ({ ...defaults, ...given })[name]?.kind === "null");
  if (lacking && says(message, "required"))
    return { cause: "refused", variable: `var.${lacking}`, advice: refusalBy(variables.type, [lacking], undefined) };
  const [odd] = guide.starts.some((start) => isDeepStrictEqual(knownInputs(start.values), knownInputs(given)))
    ? []
    : read;
  if (odd === undefined) return undefined;
  return says(message, "conflict")
    ? { cause: "refused", variable: `var.${odd}`, advice: refusalBy(variables.type, [odd], undefined) }
    : { cause: "passed-through" };
}

/** The arguments that a refusal points at or names. A `dynamic` block has its `for_each` as its value. */
function argumentsNamed({ detail }: Message, { top, line }: Location): { name: string; value: Expr }[] {
  if (!top) return [];
  const words = new Set(
    detail
      .slice(detail.indexOf("\n\n", detail.indexOf(" line ")))
      .toLowerCase()
      .split(/\W+/),
  );
  return descendants(top, ({ blocks }) => blocks)
    .flatMap((block) =>
      block.attributes.map((one) => ({ ...one, name: block.type === "dynamic" ? labelIn(block) : one.name })),
    )
    .filter(({ name, start }) => words.has(name) || lineAt(top.file, start) === line);
}

function isOfInstance({ names: [root = ""] }: Reference): boolean {
  return !["var", "local"].includes(root);
}

/** Whether an expression gives a part of the input as it is, or null. */
function isPassedThrough(expr: Expr): boolean {
  if (expr.kind === "tuple") return expr.items.every((item) => item.kind === "number" || isPassedThrough(item));
  if (expr.kind === "object") return expr.entries.length === 0;
  if (expr.kind === "conditional") return [expr.ifTrue, expr.ifFalse].every(isPassedThrough);
  const [table, , ...fallback] = argumentsOf(expr, "lookup", "element");
  const parts = table ? [table, ...fallback] : argumentsOf(expr, "try", "coalesce", "merge", "toset", "compact");
  if (parts.length > 0) return parts.every(isPassedThrough);
  return expr.kind === "null" || (expr.kind === "reference" && expr.root !== "local");
}
