import { isBody } from "./blocks.js";
import { codeIn } from "./code.js";

/** A reference in an expression, such as `module.net[*].id`. */
export interface Traversal {
  /** The names up to the first index. A splat is no index. */
  readonly names: readonly string[];
  /** What follows them: `[0]`, `["a"]` or the legacy `.0`, or any other index. */
  readonly index?: "literal" | "computed";
}

const NAME = String.raw`[\p{ID_Start}_][\p{ID_Continue}-]*`;
const TRAVERSAL = new RegExp(
  String.raw`(?<![\p{ID_Continue}.])(${NAME}(?:\.${NAME})+)(?:(\.\d|\[[\s(]*(?:[\d"]|(?:true|false)\b))|(\[))?`,
  "gu",
);
const FOR_NAMES = new RegExp(String.raw`\bfor\s+(${NAME})(?:\s*,\s*(${NAME}))?\s+in\b`, "gu");
const SPLAT = /\[\s*\*\s*\]|\.\*/g;

/** The references in a part of a body. Names that a `for` or a `dynamic` block gives a meaning of its own are left out. */
export function traversalsIn(json: unknown, bound: readonly string[] = []): Traversal[] {
  if (typeof json === "string") return inTemplate(json, bound);
  if (Array.isArray(json)) return json.flatMap((item) => traversalsIn(item, bound));
  if (!isBody(json)) return [];
  return Object.entries(json).flatMap(([key, inner]) => {
    // This key is the comment of HCL's JSON syntax.
    if (key === "//") return [];
    return traversalsIn([key, inner], key === "dynamic" ? [...bound, ...iteratorsIn(inner)] : bound);
  });
}

function inTemplate(template: string, bound: readonly string[]): Traversal[] {
  const code = codeIn(template)
    .replace(/\s+/g, " ")
    .replace(/ (?=[.[])|(?<=\.) /g, "")
    .replace(SPLAT, "");
  const shadowed = [...bound, ...[...code.matchAll(FOR_NAMES)].flatMap((match) => match.slice(1))];
  return [...code.matchAll(TRAVERSAL)]
    .map(([, path = "", literal, other]): Traversal => {
      return { names: path.split("."), index: literal ? "literal" : other ? "computed" : undefined };
    })
    .filter(({ names }) => !shadowed.includes(names[0] ?? ""));
}

function iteratorsIn(dynamic: unknown): string[] {
  const blocks = [dynamic].flat().filter(isBody).flatMap(Object.entries);
  return blocks.flatMap(([label, bodies]) =>
    [bodies].flat().map((body) => String(body?.iterator ?? label).replace(/[${}]/g, "")),
  );
}
