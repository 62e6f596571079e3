import { getExpressionAst } from "@cdktn/hcl2json";
import type { Ignore, Selector, Traversal } from "../../model/values/path.js";
import { InputError } from "../../support/errors.js";
import { unwrapped } from "./blocks.js";

/** Reads the value of an `ignore_changes` argument. `where` names it in messages. */
export async function readIgnores(json: unknown, where: string): Promise<Ignore> {
  if (typeof json === "string" && unwrapped(json) === "all") return "all";
  if (!Array.isArray(json)) throw new InputError(`${where}: ignore_changes must be a list of paths, or all`);
  if (json.includes("*")) return "all";
  return Promise.all(json.map((item) => readTraversal(unwrapped(String(item)), where)));
}

async function readTraversal(text: string, where: string): Promise<Traversal> {
  const invalid = new InputError(`${where}: ${text} in ignore_changes is not a path such as tags["a"] or disk[0].size`);
  // Behind a root of our own, an attribute that is called `null` or `true` is a name like any other.
  const ast = await getExpressionAst(where, `self.${text.trim()}`).catch(() => null);
  if (ast?.type !== "scopeTraversal") throw invalid;
  return ast.meta.traversal.slice(1).map(({ type, segment }): Selector => {
    if (type === "nameTraversal") return segment;
    if (!segment) throw invalid;
    // The parser puts quotes around a key whose escapes it has already resolved.
    return segment.startsWith('"') ? { key: segment.slice(1, -1) } : Number(segment);
  });
}
