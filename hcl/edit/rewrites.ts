import type { Rewrite } from "../../model/scenario/example.js";
import type { Dictionary } from "../../support/records.js";
import { quote, writeBlock } from "../syntax.js";
import type { Replacement } from "../tree/edit.js";
import { dataOf, enclosed, exprsIn } from "../tree/expr.js";
import { type ExprSite, takesAnyExpression } from "./sites.js";

/** What an edit does to one folder. */
export interface Patch {
  readonly replacements: readonly Replacement[];
  /** The blocks that it needs beside the example's own. */
  readonly declared?: readonly string[];
  /** More files, by their paths from that folder. */
  readonly files?: Dictionary<string>;
  readonly environment?: Dictionary<string>;
}

/** `text` is the expression, fit to be an operand, and `name` is the edit's own. Gives nothing where it does not fit. */
type Rewriter = (text: string, name: string, site: ExprSite) => (Omit<Patch, "replacements"> & { as: string }) | false;

export const REQUIRES_PROVIDER: string = writeBlock(
  "terraform",
  writeBlock("required_providers", ['planfuzz = { source = "hashicorp/planfuzz" }']),
).join("\n");

const block = (header: string, ...body: string[]): string => writeBlock(header, body).join("\n");

/** Its id is unknown until it is applied. */
export const helperResource = (name: string, ...body: string[]): string =>
  block(`resource "terraform_data" "${name}"`, ...body);

const inline =
  (write: (text: string) => string): Rewriter =>
  (text) => ({ as: write(text) });

const late =
  (write: (text: string, isNever: string) => string): Rewriter =>
  (text, name) => ({ as: write(text, `terraform_data.${name}.id == ""`), declared: [helperResource(name)] });

const unknown = late((text, isNever) => `[${text}, null][${isNever} ? 1 : 0]`);
const sensitive = inline((text) => `sensitive(${text})`);
const ephemeral: Rewriter = (text, name) => ({
  as: `[${text}][var.${name}]`,
  declared: [block(`variable "${name}"`, "default   = 0", "ephemeral = true")],
});

const throughVariable =
  (...settings: string[]): Rewriter =>
  (text, name, { expr }) =>
    dataOf(expr) !== undefined && {
      as: `var.${name}`,
      declared: [block(`variable "${name}"`, `default = ${text}`, ...settings)],
    };

const both =
  (inner: Rewriter, outer: Rewriter): Rewriter =>
  (text, name, site) => {
    const first = inner(text, name, site);
    const second = first && outer(first.as, name, site);
    return second && { as: second.as, declared: [...(first.declared ?? []), ...(second.declared ?? [])] };
  };

const throughModule =
  (...settings: string[]): Rewriter =>
  (text, name, { isClosed }) =>
    isClosed && {
      as: `module.${name}.value`,
      declared: [block(`module "${name}"`, `source = "./${name}"`, `value  = ${text}`)],
      files: {
        [`${name}/main.tf`]: `variable "value" {}\n\n${block('output "value"', "value = var.value", ...settings)}\n`,
      },
    };

/** An address with one of its names changed, counted after its type. */
const misnamed =
  (nth: number): Rewriter =>
  (_, __, { expr }) => {
    if (expr.kind !== "reference" || !/_|^(data|ephemeral|action|module)$/.test(expr.root)) return false;
    const names = expr.text.split(/(?<!\[[^\]]*)\./);
    const at = nth + (/^(data|ephemeral|action)$/.test(expr.root) ? 2 : 1);
    return at < names.length && { as: names.with(at, (names[at] ?? "").replace(/^[\w-]+/, "missing")).join(".") };
  };

const REWRITERS: Record<Exclude<Rewrite, "override" | "omitted">, Rewriter> = {
  parentheses: inline((text) => `(${text})`),
  conditional: inline((text) => `(true ? ${text} : null)`),
  local: (text, name, { isClosed }) =>
    isClosed && { as: `local.${name}`, declared: [block("locals", `${name} = ${text}`)] },
  variable: throughVariable(),
  constant: throughVariable("const   = true"),
  environment: (text, name, { expr, at }) =>
    dataOf(expr) !== undefined &&
    !at.file.includes("/") && {
      as: `var.${name}`,
      declared: [block(`variable "${name}"`, "type = any")],
      environment: { [name]: text },
    },
  "module-output": throughModule(),
  // A function's result is unknown if any part of its argument is.
  function: (text, _, { expr }) =>
    exprsIn(expr).every((part) => part.kind !== "reference" || /^(count\.index|each\.key)$/.test(part.text)) && {
      as: `provider::planfuzz::echo(${text})`,
      declared: [REQUIRES_PROVIDER],
    },
  deprecated: throughModule("", 'deprecated = "Old."'),
  unknown,
  "typed-unknown": late((text, isNever) => `(${isNever} ? null : ${text})`),
  sensitive,
  "sensitive-unknown": both(sensitive, unknown),
  ephemeral,
  "ephemeral-unknown": both(unknown, ephemeral),
  null: inline(() => "null"),
  "typed-null": inline((text) => `(true ? null : ${text})`),
  "unknown-null": late((text, isNever) => `(${isNever} ? ${text} : null)`),
  "sensitive-null": inline((text) => `sensitive(true ? null : ${text})`),
  another: (_, __, { expr }) =>
    (expr.kind === "string" && { as: quote(`${expr.value}2`) }) ||
    (expr.kind === "number" && { as: expr.value === "0" ? "1" : "0" }) ||
    (expr.kind === "bool" && { as: String(!expr.value) }),
  text: inline(() => '"text"'),
  number: inline(() => "-1.5"),
  bool: inline(() => "true"),
  "empty-list": inline(() => "[]"),
  "empty-map": inline(() => "{}"),
  "in-list": inline((text) => `[${text}]`),
  "in-map": inline((text) => `{ key = ${text} }`),
  "no-variable": inline(() => "var.missing"),
  "no-resource": misnamed(0),
  "no-attribute": misnamed(1),
};

/** What a rewrite does at a site, if it fits there. */
export function rewritten(site: ExprSite, as: Rewrite, name: string): Patch | undefined {
  if (as === "override") return overridden(site, name);
  const { expr, at, attribute } = site;
  if (as === "omitted")
    return at.part === 0 ? { replacements: [{ start: attribute.start, end: attribute.end, text: "" }] } : undefined;
  const isLoose = expr.kind === "conditional" || expr.kind === "operation";
  const text = expr.text.includes("\n") ? enclosed(expr) : isLoose ? `(${expr.text})` : expr.text;
  const made = REWRITERS[as](text, name, site);
  return made ? { ...made, replacements: [{ start: expr.start, end: expr.end, text: made.as }] } : undefined;
}

/** By the page on override files, these merge argument by argument. */
const OVERRIDABLE =
  /^(resource|data|ephemeral|module)\.(argument|count|for_each|provider|lifecycle\.\w+)$|^(output|variable)\.(?!value|depends_on)\w+$/;

/** Moves an argument into an override file. */
function overridden(
  { at, place, attribute, isMerged, block: { type, labels, file } }: ExprSite,
  name: string,
): Patch | undefined {
  const inner = /^(lifecycle\.)?[^.]+$/.exec(at.argument);
  // One more override file would change which of them wins.
  if (at.part > 0 || isMerged || !inner || !OVERRIDABLE.test(place)) return undefined;
  const line = file.text.slice(attribute.start, attribute.end);
  const text = block([type, ...labels.map(quote)].join(" "), ...(inner[1] ? writeBlock("lifecycle", [line]) : [line]));
  return {
    // One that is required must be in the original too.
    replacements: [
      {
        start: attribute.start,
        end: attribute.end,
        text: place.endsWith(".argument") ? `${attribute.name} = null` : "",
      },
    ],
    files: { [`${name}_override.tf`]: `${text}\n` },
  };
}

/** Whether a respelling is sure to leave the place valid, but for what it does to the value. */
export function isAllowedAt(site: ExprSite, as: Rewrite): boolean {
  return as === "override" || takesAnyExpression(site);
}
