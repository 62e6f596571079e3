import { printable } from "../text.js";

/** HTML that is safe to write as it is. Only the `html` tag makes it, so that a string is always text. */
class Markup {
  constructor(readonly source: string) {}
}

export type { Markup };

export type Content = Markup | string | number | false | null | undefined | readonly Content[];

export function html(parts: TemplateStringsArray, ...contents: Content[]): Markup {
  return new Markup(String.raw({ raw: parts }, ...contents.map(write)));
}

function write(content: Content): string {
  if (content instanceof Markup) return content.source;
  if (content === false || content === null || content === undefined) return "";
  if (typeof content === "object") return content.map(write).join("");
  const lines = String(content).replaceAll("\t", "  ").split(/\r?\n/);
  return lines
    .map(printable)
    .join("\n")
    .replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}
