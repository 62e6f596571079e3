import { isIdentifier, type Key, type Selector, type Traversal } from "../model/values/path.js";

const ESCAPES: Record<string, string> = { "\n": "\\n", "\r": "\\r", "\t": "\\t", '"': '\\"', "\\": "\\\\" };
const KEYWORDS = ["for", "if", "in", "null", "true", "false"];

/**
 * A string literal that means exactly `text`, and shows every invisible character. A `$` or `%` before a brace is
 * written by its code, since the doubled form is not allowed in labels and traversals.
 */
export function quote(text: string): string {
  const escaped = text.replace(/["\\\p{C}\p{Zl}\p{Zp}]|[$%](?=\{)/gu, (character) => {
    const code = (character.codePointAt(0) ?? 0).toString(16);
    return ESCAPES[character] ?? (code.length > 4 ? `\\U${code.padStart(8, "0")}` : `\\u${code.padStart(4, "0")}`);
  });
  return `"${escaped}"`;
}

export function writeList(items: readonly string[]): string {
  return `[${items.join(", ")}]`;
}

export function writeKey(key: Key): string {
  const name = String(key);
  return isIdentifier(name) && !KEYWORDS.includes(name) ? name : quote(name);
}

export function writeObject(entries: readonly (readonly [Key, string])[]): string {
  const pairs = entries.map(([key, value]) => `${writeKey(key)} = ${value}`);
  return pairs.length === 0 ? "{}" : `{ ${pairs.join(", ")} }`;
}

export function writeSelector(selector: Selector): string {
  if (typeof selector === "number") return `[${selector}]`;
  if (typeof selector === "object") return `[${quote(selector.key)}]`;
  return isIdentifier(selector) ? `.${selector}` : `[${quote(selector)}]`;
}

export function writeTraversal(traversal: Traversal): string {
  return traversal.map(writeSelector).join("").replace(/^\./, "");
}

export function writeBlock(header: string, body: readonly string[]): string[] {
  return body.length === 0 ? [`${header} {}`] : [`${header} {`, ...body.map((line) => line && `  ${line}`), "}"];
}

/** A `precondition`, `postcondition`, `validation` or `assert` block. */
export function writeCondition(kind: string, condition: string, message: string = "This does not hold."): string[] {
  return writeBlock(kind, [`condition     = ${condition}`, `error_message = ${quote(message)}`]);
}

/** Arguments with their equals signs aligned, as `fmt` writes them. */
export function writeArguments(pairs: readonly (readonly [string, string])[]): string[] {
  const width = Math.max(...pairs.map(([name]) => name.length));
  return pairs.map(([name, value]) => `${name.padEnd(width)} = ${value}`);
}

/** Groups of lines, with an empty line between them. */
export function paragraphs(groups: readonly (readonly string[])[]): string[] {
  return groups.filter((group) => group.length > 0).flatMap((group, index) => (index === 0 ? group : ["", ...group]));
}
