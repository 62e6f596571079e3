import { printable } from "./text.js";

// Text from a generator, an engine or a file, as Markdown that shows it and does nothing else.

/** One line of prose, or a table's cell. GitHub finds mentions after rendering, so only a zero-width space stops one. */
export function plain(text: string): string {
  return printable(text.trim().replace(/\s+/g, " "))
    .replace(/[\\`*[\]<>&|~#$@]|^[-+=]|(?<![a-z\d])_|_(?![a-z\d])|(?<=^\d+)[.)](?= |$)|:(?=\S)|(?<=www)\./gi, "\\$&")
    .replace(/(?<!\w)\\@/g, "@&#8203;");
}

export function code(text: string): string {
  const ticks = backticksFor(text, 1);
  const padding = ticks.length > 1 ? " " : "";
  return ticks + padding + printable(text) + padding + ticks;
}

export function fenced(language: string, text: string): string[] {
  const fence = backticksFor(text, 3);
  const lines = text.trimEnd().split(/\r?\n/);
  return [fence + language, ...lines.map((line) => printable(line.replaceAll("\t", "  "))), fence];
}

function backticksFor(text: string, least: number): string {
  return "`".repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), least));
}
