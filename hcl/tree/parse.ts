import type { Block, Source } from "./block.js";
import type { Expr } from "./expr.js";
import { parseExpr, parseJson } from "./json.js";
import { parseNative } from "./native.js";

/** A whole file, in the syntax that its name calls for, as a block with no type. */
export function parseFile(file: Source, hasOnlyValues: boolean = /\.tfvars\.json$/.test(file.path)): Block {
  return file.path.endsWith(".json") ? parseJson(file, hasOnlyValues) : parseNative(file);
}

/** A reference or a type, which JSON and legacy code write as a string. */
export function unquoted(expr: Expr | undefined): Expr | undefined {
  return expr?.kind === "string" ? parseExpr(expr.value, expr) : expr;
}
