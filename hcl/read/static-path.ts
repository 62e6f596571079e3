import type { Dictionary } from "../../support/records.js";
import { lookup } from "../../support/records.js";
import type { Expr } from "../tree/expr.js";
import { argumentsOf } from "../tree/expr.js";
import { referenceOf } from "./references.js";

/** The start of a path, as far as it can be read without the engine. */
export interface StaticPath {
  /** Where it starts, if at `path.module`, `path.root` or `path.cwd`. */
  readonly base?: string;
  readonly path: string;
  readonly isWhole: boolean;
}

const MOST_LOCALS = 20;
const UNKNOWN: StaticPath = { path: "", isWhole: false };

export function staticPath(expr: Expr | undefined, locals: Dictionary<Expr>, depth: number = 0): StaticPath {
  if (!expr || depth > MOST_LOCALS) return UNKNOWN;
  const joined = ([first, ...rest]: readonly Expr[]): StaticPath => {
    let { base, path, isWhole } = staticPath(first, locals, depth + 1);
    for (const part of rest) {
      const next = isWhole ? staticPath(part, locals, depth + 1) : UNKNOWN;
      [path, isWhole] = next.base ? [path, false] : [path + next.path, next.isWhole];
    }
    return { base, path, isWhole };
  };
  if (expr.kind === "string") return { path: expr.value, isWhole: true };
  if (expr.kind === "template") return joined(expr.parts);
  const [inner] = argumentsOf(expr, "abspath", "dirname");
  if (inner)
    return joined([inner, { ...inner, kind: "string", value: argumentsOf(expr, "dirname").length > 0 ? "/.." : "" }]);
  const [root, name = ""] = expr.kind === "reference" && expr.steps.length === 1 ? referenceOf(expr).names : [];
  if (root === "path") return { base: name, path: "", isWhole: true };
  return root === "local" ? staticPath(lookup(locals, name), locals, depth + 1) : UNKNOWN;
}
