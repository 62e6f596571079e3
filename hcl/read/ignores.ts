import type { Ignore, Selector } from "../../model/values/path.js";
import { InputError } from "../../support/errors.js";
import type { Access, Expr } from "../tree/expr.js";
import { itemsOf, literalOf, stringIn } from "../tree/expr.js";
import { parseExpr } from "../tree/json.js";
import { unquoted } from "../tree/parse.js";

/** Reads the value of an `ignore_changes` argument. `where` names it in messages. */
export function readIgnores(list: Expr, where: string): Ignore {
  if (unquoted(list)?.text === "all" || itemsOf(list).some((item) => stringIn(item) === "*")) return "all";
  if (list.kind !== "tuple") throw new InputError(`${where}: ignore_changes must be a list of paths, or all`);
  return list.items.map((item) => {
    // Behind a root of our own, an attribute that is called `null` or `true` is a name like any other.
    const text = stringIn(item) ?? item.text;
    const path = parseExpr(`self.${text.trim()}`, item);
    const selectors = path?.kind === "reference" ? path.steps.map(selectorOf) : [undefined];
    if (selectors.every((selector) => selector !== undefined)) return selectors;
    throw new InputError(`${where}: ${text} in ignore_changes is not a path such as tags["a"] or disk[0].size`);
  });
}

function selectorOf(step: Access): Selector | undefined {
  if (step.kind !== "index") return step.kind === "attribute" ? step.name : undefined;
  const key = literalOf(step.key);
  return typeof key === "string" ? { key } : typeof key === "number" ? key : undefined;
}
