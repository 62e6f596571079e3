import stringify from "json-stringify-pretty-compact";
import { groupBy } from "../../support/records.js";
import type { Block, Source } from "../tree/block.js";
import { dataOf, type Expr, exprsIn } from "../tree/expr.js";
import { parseFile } from "../tree/parse.js";
import { argumentsIn } from "./sites.js";

// By the page on JSON syntax, a string is a template, except in these places.

/** Here it holds an address, a keyword or a type. */
const BARE =
  /\.(depends_on|providers?|ignore_changes|replace_triggered_by|when|on_failure|iterator|events|actions)$|^(import\.to|moved\..*|removed\.from|(variable|output)\.type)$/;
/** Here it is the text itself. */
const LITERAL = /^(terraform\..*|variable\.\w+|output\.(description|deprecated)|module\.source|provider\.alias)$/;

/** A file in native syntax as JSON that means the same, if JSON can say it. */
export function asJson(source: Source): string | undefined {
  const file = parseFile(source);
  const isInexpressible = argumentsIn(file).some(
    ([place, { value }]) => LITERAL.test(place) && !BARE.test(place) && !dataOf(value),
  );
  return isInexpressible ? undefined : `${stringify(bodyOf(file, ""), { maxLength: 100 })}\n`;
}

function bodyOf({ attributes, blocks }: Block, route: string): object {
  const labelled = (block: Block): object =>
    block.labels.reduceRight((inner, label) => ({ [label]: inner }), bodyOf(block, `${route}${block.type}.`));
  return Object.fromEntries([
    ...attributes.map(({ name, value }) => [name, valueAt(route + name, value)]),
    ...[...groupBy(blocks, ({ type }) => type)].map(([type, same]) => [
      type,
      same.length === 1 ? same.map(labelled)[0] : same.map(labelled),
    ]),
  ]);
}

function valueAt(place: string, expr: Expr): unknown {
  const isBare = BARE.test(place);
  const text = (written: string): string => (LITERAL.test(place) ? written : written.replace(/([$%])\{/g, "$1$1{"));
  if (expr.kind === "tuple") return expr.items.map((item) => valueAt(place, item));
  if (expr.kind === "object" && expr.entries.every(([key]) => isBare || key.kind === "string")) {
    const keyOf = (key: Expr): string => (key.kind === "string" ? text(key.value) : key.text);
    return Object.fromEntries(expr.entries.map(([key, value]) => [keyOf(key), valueAt(place, value)]));
  }
  if (isBare) return expr.text;
  if (expr.kind === "string") return text(expr.value);
  if (expr.kind === "null" || expr.kind === "bool") return JSON.parse(expr.kind === "null" ? "null" : `${expr.value}`);
  if (expr.kind === "number" && String(Number(expr.value)) === expr.value) return Number(expr.value);
  return `\${${expr.text}${exprsIn(expr).some((part) => part.text.startsWith("<<")) ? "\n" : ""}}`;
}
