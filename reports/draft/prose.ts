import { writeValue } from "../../hcl/write/value.js";
import type { Phrase } from "../../properties/property.js";
import { code, fenced, plain } from "../markdown-text.js";
import { capitalised } from "../text.js";

/** As prose, in which a value is code, and whatever has several lines is a block of its own. */
export function sentence(phrase: Phrase): string[][] {
  const blocks: string[][] = [];
  let words = "";
  const end = (ending: string): void => {
    const text = words.replace(/[\s,.:]*$/, "").trim();
    if (text) blocks.push([`${blocks.length === 0 ? capitalised(text) : text}${ending}`]);
    words = "";
  };
  for (const part of phrase) {
    const isText = typeof part === "string";
    const text = isText ? part : writeValue(part);
    const [first = "", ...rest] = text.split("\n");
    if (isText) words += prose(first);
    else if (rest.length === 0) words += code(text);
    if (rest.length === 0) continue;
    end(":");
    blocks.push(isText ? fenced("text", rest.join("\n")) : fenced("hcl", text));
  }
  end(".");
  return blocks;
}

/** Text in which only what stands between backticks is markup. */
export function prose(text: string): string {
  const spaced = (part: string): string => part.replace(/\S(.*\S)?/s, (words) => plain(words)).replace(/\s+/g, " ");
  return text
    .split(/(?<!`)`([^`\n]+)`(?!`)/)
    .map((part, index) => (index % 2 === 1 ? code(part) : spaced(part)))
    .join("");
}
