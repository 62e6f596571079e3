import { createScanner } from "jsonc-parser";
import { InputError } from "./errors.js";

/** `JSON.parse` keeps the last of two equal keys without a word. `text` must be valid JSON. */
export function refuseRepeatedKeys(text: string, file: string): void {
  // The library's own walk recurses, and so would overflow on deep nesting.
  const scanner = createScanner(text, true);
  const objects: Map<string, number>[] = [];
  let [key, line] = ["", 0];
  while (scanner.getPosition() < text.length) {
    scanner.scan();
    const token = text[scanner.getTokenOffset()];
    if (token === "{") objects.push(new Map());
    if (token === "}") objects.pop();
    if (token === '"') [key, line] = [scanner.getTokenValue(), scanner.getTokenStartLine() + 1];
    if (token !== ":") continue;
    const first = objects.at(-1)?.get(key);
    if (first !== undefined) {
      throw new InputError(`${file}:${line}: the key ${JSON.stringify(key)} is there twice, first on line ${first}`);
    }
    objects.at(-1)?.set(key, line);
  }
}
