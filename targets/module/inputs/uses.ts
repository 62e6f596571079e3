import { type Form, formOfName } from "../../../generators/module/forms.js";
import type { Use } from "../../../generators/module/guide.js";
import { type Body, blocksIn, isBody, stringsIn } from "../../../hcl/read/blocks.js";
import type { ModuleTree } from "../../../hcl/read/module.js";
import { type Dictionary, groupBy, lookup, uniqueBy } from "../../../support/records.js";

// Expressions are searched as text: the parser takes milliseconds for each, and a wrong guess costs only a few cases.

const REFERENCE = String.raw`[a-z_][\w-]*(?:\.[\w-]+|\[[^\[\]]*\])*`;
/** A reference, within calls that leave its form as it is. */
const SUBJECT = String.raw`\s*(?:(?:lower|upper|trimspace|try|coalesce|element|tostring|toset|distinct|sort)\(\s*)*(${REFERENCE})`;
const TABLE = String.raw`((?:local|var)\.[\w-]+|\[[^\[\]]*\]|\{[^{}]*\})`;
const QUOTED = /"([^"\\$]*)"/g;

const FUNCTIONS: Dictionary<Form> = {
  "cidr(?:subnets?|host|netmask|contains)": "cidr",
  jsondecode: "json",
  yamldecode: "yaml",
  base64decode: "base64",
  "tonumber|parseint": "number",
  tobool: "bool",
  "timeadd|timecmp": "timestamp",
};

/** One expression where it stands. */
interface Site {
  readonly text: string;
  readonly forEach: string;
  readonly scope: Scope;
}

interface Scope {
  readonly tree: ModuleTree;
  /** The call that leads to it, and where that is. */
  readonly caller?: { readonly body: Body; readonly scope: Scope };
}

/** What a module and those that it calls do with their inputs, as `Guide.uses`. */
export function usesIn(tree: ModuleTree): Dictionary<Use> {
  const found = groupBy(usesInScope({ tree }).flatMap(withNamesake), ([name]) => name);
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

function usesInScope(scope: Scope): [string, Use][] {
  const { module, children } = scope.tree;
  const validations = module.variables.flatMap((variable) => blocksIn(variable, "validation", 0));
  const blocks = [...module.resources, ...module.outputs, ...module.calls, ...module.transients];
  const sites = (body: Body): Site[] =>
    stringsIn(body)
      .filter((text) => text.includes("${"))
      .map((text) => ({ text, forEach: String(body.for_each ?? ""), scope }));
  return [
    ...[module.locals, ...blocks.map(({ body }) => body)].flatMap(sites).flatMap((site) => usesAt(site, false)),
    ...validations.flatMap(({ body }) => sites(body)).flatMap((site) => usesAt(site, true)),
    ...module.resources.flatMap(({ body }) => usesAsArguments(body, scope)),
    ...children.flatMap(({ call, tree }) => usesInScope({ tree, caller: { body: call.body, scope } })),
  ];
}

function usesAt(site: Site, isValidation: boolean): [string, Use][] {
  const each = (pattern: string, read: (parts: string[]) => [subject: string, use: Use]): [string, Use][] =>
    [...site.text.matchAll(new RegExp(pattern, "g"))].flatMap(([, ...parts]) => {
      const [subject, use] = read(parts);
      return namesOf(subject, site).map((name): [string, Use] => [name, use]);
    });
  const members = (table = ""): string[] => membersOf(table, site.scope);
  const among = (table: string | undefined, isClosed: boolean): Use => ({
    [isClosed ? "choices" : "mentions"]: members(table),
  });
  const isGuarded = /\b(try|can)\(/.test(site.text);
  return [
    ...Object.entries(FUNCTIONS).flatMap(([call, form]) =>
      each(String.raw`\b(?:${call})\(${SUBJECT}`, ([subject = ""]) => [subject, { form }]),
    ),
    ...each(String.raw`\btimeadd\((?:[^(),]|\(\))*,${SUBJECT}`, ([subject = ""]) => [subject, { form: "duration" }]),
    ...each(String.raw`${TABLE}\[${SUBJECT}`, ([table, subject = ""]) => [subject, among(table, !isGuarded)]),
    ...each(String.raw`\blookup\(\s*${TABLE},${SUBJECT}\s*(\))?`, ([table, subject = "", end]) => [
      subject,
      among(table, end !== undefined),
    ]),
    ...each(
      String.raw`(!?)\b(?:contains|index)\(\s*(?:keys\()?${TABLE}\)?,${SUBJECT}`,
      ([not, table, subject = ""]) => [subject, among(table, isValidation && !not)],
    ),
    ...each(String.raw`(${REFERENCE})\)?\s*[=!]=\s*"([^"\\$]*)"`, ([subject = "", text = ""]) => [
      subject,
      { mentions: [text] },
    ]),
    ...each(String.raw`(${REFERENCE})\s*[=!<>]=?\s*(\d+)\b`, ([subject = "", digits]) => [
      subject,
      { mentions: [Number(digits)] },
    ]),
    ...each(String.raw`\blookup\(${SUBJECT},\s*"([^"\\$]*)"`, ([subject = "", key = ""]) => [subject, { keys: [key] }]),
    ...each(String.raw`(var\.[\w-]+)\["([^"\\$]*)"\]`, ([subject = "", key = ""]) => [subject, { keys: [key] }]),
  ];
}

/** What is given whole to an argument such as `cidr_block` has the form that the argument's name says. */
function usesAsArguments(body: Body, scope: Scope): [string, Use][] {
  return Object.entries(body).flatMap(([argument, text]) => {
    const form = formOfName(argument);
    const subject =
      form && typeof text === "string" && new RegExp(String.raw`^\$\{${SUBJECT}(?:,[^()]*\))?\}$`).exec(text)?.[1];
    if (!subject) return [];
    return namesOf(subject, { text, forEach: String(body.for_each ?? ""), scope }).map((name) => [name, { form }]);
  });
}

/** The inputs that a reference stands for. */
function namesOf(reference: string, site: Site, depth: number = 0): string[] {
  const [head = "", name = "", ...rest] = reference.replace(/\[[^[\]]*\]/g, "").split(".");
  const { text, forEach, scope } = site;
  const through = (json: unknown, at: Scope, most: number): string[] => {
    const source = typeof json === "string" && depth < 5 ? json : "";
    // Of a condition's references, only those of its results are the value.
    const references =
      source.replace(/[^?:]*\?/g, "").match(new RegExp(String.raw`\b(?=(?:var|local|each)\.)${REFERENCE}`, "g")) ?? [];
    const inner = { text: source, forEach, scope: at };
    return references.length > most ? [] : references.flatMap((one) => namesOf(one, inner, depth + 1));
  };
  const isRooted = ["var", "local", "each"].includes(head);
  if (["data", "module", "count", "path"].includes(head) || (head.includes("_") && rest.length > 0)) return [];
  if (isRooted ? rest.length > 0 : name !== "") return [`.${rest.at(-1) ?? name}`];
  if (head === "var")
    return scope.caller ? through(lookup(scope.caller.body, name), scope.caller.scope, 2) : [`var.${name}`];
  if (head === "each") return /\bfor\b/.test(forEach) ? [] : through(forEach, scope, 1);
  if (head === "local") {
    const json = lookup(scope.tree.module.locals, name);
    return /\b(for|cidr\w+|format|join|length)\b|^[^$]|\}.*\$\{|\[/s.test(String(json)) ? [] : through(json, scope, 3);
  }
  const collection = new RegExp(String.raw`\bfor\s+(?:[\w-]+\s*,\s*)?${head}\s+in${SUBJECT}`).exec(text)?.[1];
  return collection && depth < 5 ? namesOf(collection, site, depth + 1) : [];
}

/** The keys of a literal table, or the strings of a literal list. */
function membersOf(table: string, { tree: { module } }: Scope): string[] {
  const [head, name = ""] = table.split(".");
  const variable = module.variables.find(({ labels }) => labels[0] === name);
  const json = head === "local" ? lookup(module.locals, name) : head === "var" ? variable?.body.default : table;
  const quoted = (text: string): string[] => [...text.matchAll(QUOTED)].map(([, inner = ""]) => inner);
  if (typeof json === "string") {
    if (/\bfor\b/.test(json)) return [];
    if (json.startsWith("{")) return [...json.matchAll(/([\w.-]+)"?\s*[=:]/g)].map(([, key = ""]) => key);
    return /^(\$\{to(set|list)\()?\[/.test(json) ? quoted(json) : [];
  }
  const members = Array.isArray(json) ? json : isBody(json) ? Object.keys(json) : [];
  return members.filter((member) => typeof member === "string" && !member.includes("${"));
}
