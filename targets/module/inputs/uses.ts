import { type Form, formOfName } from "../../../generators/module/forms.js";
import type { Use } from "../../../generators/module/guide.js";
import type { Module, ModuleTree } from "../../../hcl/read/module.js";
import { referenceOf } from "../../../hcl/read/references.js";
import type { ExprSite, Scope } from "../../../hcl/read/sites.js";
import { exprSitesIn, isCaught } from "../../../hcl/read/sites.js";
import { labelIn, settingOf } from "../../../hcl/tree/block.js";
import type { Expr, ExprOf } from "../../../hcl/tree/expr.js";
import { argumentsOf, entriesOf, itemsOf, literalOf, operandsOf, stringIn } from "../../../hcl/tree/expr.js";
import { type Dictionary, groupBy, lookup, uniqueBy } from "../../../support/records.js";

/** These leave the form of their first argument as it is. */
const KEEP_FORM = [
  "lower",
  "upper",
  "trimspace",
  "try",
  "coalesce",
  "element",
  "tostring",
  "toset",
  "tolist",
  "distinct",
  "sort",
  "compact",
];

/** The form that each function takes as its first argument. */
const FORMS: Dictionary<Form> = {
  ...Object.fromEntries(["subnet", "subnets", "host", "netmask", "contains"].map((name) => [`cidr${name}`, "cidr"])),
  jsondecode: "json",
  yamldecode: "yaml",
  base64decode: "base64",
  tonumber: "number",
  parseint: "number",
  tobool: "bool",
  timeadd: "timestamp",
  timecmp: "timestamp",
};

const MOST_HOPS = 8;

type Found = [name: string, use: Use];

/** What a module and those that it calls do with their inputs, as `Guide.uses`. */
export function usesIn(tree: ModuleTree): Dictionary<Use> {
  const found = groupBy(exprSitesIn(tree).flatMap(usesAt).flatMap(withNamesake), ([name]) => name);
  const merged = [...found].map(([name, entries]) => {
    const uses = entries.map(([, use]) => use);
    const all = <T>(part: (use: Use) => readonly T[] | undefined): T[] =>
      uniqueBy(uses.flatMap((use) => part(use) ?? []));
    const form = uses.find((use) => use.form)?.form;
    return [name, { form, choices: all((u) => u.choices), mentions: all((u) => u.mentions), keys: all((u) => u.keys) }];
  });
  return Object.fromEntries(merged);
}

/** Modules gather their variables into objects under the same names, as in `local.input.stage`. */
function withNamesake([name, use]: [string, Use]): [string, Use][] {
  const namesake = name.startsWith(".") ? `var${name}` : name.replace(/^var/, "");
  return [
    [name, use],
    [namesake, use],
  ];
}

function usesAt(site: ExprSite): Found[] {
  const { expr, scope, blocks, attribute, parents } = site;
  const isArgument = parents.length === 0 && blocks.length === 1 && ["resource", "data"].includes(blocks[0].type);
  // What is given whole to an argument such as `cidr_block` has the form that the argument's name says.
  const form =
    parents.length === 0 && attribute.name === "count"
      ? "number"
      : isArgument && expr.kind !== "conditional"
        ? formOfName(attribute.name)
        : undefined;
  const uses: [Expr | undefined, Use][] = [...usesBy(site), [form && expr, { form }]];
  return uses.flatMap(([subject, use]) => namesOf(subject, scope).map((name): Found => [name, use]));
}

/** What one call, operator or index says of its operands. */
function usesBy(site: ExprSite): [subject: Expr | undefined, use: Use][] {
  const { expr, scope, blocks, parents } = site;
  const isNegated = parents.slice(-1).some((parent) => parent.kind === "operation" && parent.operator === "!");
  const among = (table: Expr | undefined, isClosed: boolean | undefined): Use => ({
    [isClosed ? "choices" : "mentions"]: membersOf(table, scope.tree.module),
  });
  const keyed = (table: Expr | undefined, key: Expr | undefined, isClosed: boolean): [Expr | undefined, Use][] =>
    key?.kind === "string" ? [[table, { keys: [key.value] }]] : [[key, among(table, isClosed && !isCaught(site))]];
  const [first, second, third] = operandsOf(expr);
  if (expr.kind === "reference" || expr.kind === "access") {
    return expr.steps.flatMap((step, at) => (step.kind === "index" ? keyed(upTo(expr, at), step.key, true) : []));
  }
  if (expr.kind === "conditional") return [[first, { form: "bool" }]];
  if (expr.kind === "operation" && !/^[=!]=$/.test(expr.operator)) {
    const literal = literalOf(second);
    const form = /^[!&|]/.test(expr.operator) ? "bool" : "number";
    return expr.operands.map((operand) => [
      operand,
      { form, mentions: typeof literal === "number" && /[<>]/.test(expr.operator) ? [literal] : [] },
    ]);
  }
  if (expr.kind === "operation") {
    const literal = literalOf(second);
    return typeof literal === "string" || typeof literal === "number" ? [[first, { mentions: [literal] }]] : [];
  }
  if (expr.kind !== "call") return [];
  if (expr.name === "lookup") return keyed(first, second, !third);
  if (expr.name === "contains" || expr.name === "index")
    return [[second, among(first, blocks[0].type === "variable" && !isNegated)]];
  const form = lookup(FORMS, expr.name);
  if (form === "cidr" && expr.name !== "cidrcontains")
    return expr.args.map((argument, at) => [argument, { form: at === 0 ? form : "number" }]);
  return form
    ? [
        [first, { form }],
        [expr.name === "timeadd" ? second : undefined, { form: "duration" }],
      ]
    : [];
}

function upTo(expr: ExprOf<"reference" | "access">, length: number): Expr {
  return expr.kind === "access" && length === 0 ? expr.source : { ...expr, steps: expr.steps.slice(0, length) };
}

/** The inputs whose value an expression has, or one of whose elements it is. */
function namesOf(expr: Expr | undefined, scope: Scope, hops: number = 0): string[] {
  const through = (source: Expr | undefined, at: Scope = scope): string[] =>
    hops < MOST_HOPS ? namesOf(source, at, hops + 1) : [];
  if (expr?.kind === "conditional") return [expr.ifTrue, expr.ifFalse].flatMap((result) => through(result));
  const joined = argumentsOf(expr, "concat", "setunion");
  if (joined.length > 0) return joined.flatMap((part) => through(part));
  const [inner] = argumentsOf(expr, ...KEEP_FORM);
  if (inner) return through(inner);
  const [table, key] = argumentsOf(expr, "lookup");
  if (key?.kind === "string" && table?.kind === "reference") return [`.${key.value}`];
  if (expr?.kind !== "reference") return [];
  const [name = "", ...rest] = expr.steps.flatMap((step) =>
    step.kind === "attribute" ? step.name : (step.kind === "index" && stringIn(step.key)) || [],
  );
  const binding = lookup(scope.symbols, expr.root);
  if (binding) {
    if (binding.holds === "key") return [];
    const attribute = [name, ...rest].slice(["key", "value"].includes(name) ? 1 : 0).at(-1);
    return attribute ? [`.${attribute}`] : through(binding.collection, binding.scope);
  }
  if (expr.root !== "var" && expr.root !== "local") return [];
  if (rest.length > 0) return [`.${rest.at(-1)}`];
  if (expr.root === "local") return through(lookup(scope.tree.module.locals, name));
  return scope.caller ? through(settingOf(scope.caller.call, name), scope.caller.scope) : [`var.${name}`];
}

/** The keys of a literal table, or the strings of a literal list. */
function membersOf(written: Expr | undefined, module: Module, hops: number = 0): string[] {
  const table = argumentsOf(written, "keys", "toset", "tolist", "tomap")[0] ?? written;
  if (table?.kind !== "reference")
    return [...Object.keys(entriesOf(table)), ...itemsOf(table).flatMap((item) => stringIn(item) ?? [])];
  const [root, name = ""] = table.steps.length === 1 && hops < MOST_HOPS ? referenceOf(table).names : [];
  const variable = module.variables.find((one) => labelIn(one) === name);
  return membersOf(
    root === "local" ? lookup(module.locals, name) : root === "var" ? settingOf(variable, "default") : undefined,
    module,
    hops + 1,
  );
}
