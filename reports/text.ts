import { quote } from "shell-quote";
import type { Dictionary } from "../support/records.js";

/**
 * Text from a generator, an engine or a file, with everything that could steer a terminal escaped as in JSON. So are a
 * leading `::` and `##[`, by which a line of a log gives commands to a CI runner.
 */
export function printable(text: string): string {
  return text.replace(/[\p{C}\p{Zl}\p{Zp}]|:(?=:)(?<=^\s*:)|\[(?<=##(?:vso)?\[)/gu, (character) =>
    character
      .split("")
      .map((unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`)
      .join(""),
  );
}

/** A command that runs planfuzz, ready to paste into a shell. It never fetches a stranger's package of that name. */
export function commandLine(args: readonly string[]): string {
  // The library would also escape the harmless `@` and `,` of every engine and list of features.
  const words = args.map((arg) => (/^[\w@=:,./-]+$/.test(arg) ? arg : quote([arg])));
  return printable(["npx --no-install planfuzz", ...words].join(" "));
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

const MOST_LISTED = 20;

/** With commas between, and without the tail of a long list. */
export function someOf(items: readonly string[]): string {
  const others = items.length - MOST_LISTED;
  return `${items.slice(0, MOST_LISTED).join(", ")}${others > 0 ? " and more" : ""}`;
}

/** Case numbers in order, as `3, 10 to 24`. */
export function caseList(numbers: readonly number[]): string {
  const firsts = numbers.filter((number, index) => numbers[index - 1] !== number - 1);
  const lasts = numbers.filter((number, index) => numbers[index + 1] !== number + 1);
  return someOf(firsts.map((first, index) => (first === lasts[index] ? `${first}` : `${first} to ${lasts[index]}`)));
}

/** A first word that is a name, such as `ignore_changes`, stays as it is. */
export function capitalised(text: string): string {
  return text.replace(/^[a-z](?=[a-z]* )/, (first) => first.toUpperCase());
}

/** A summary for people. One that planfuzz made ends in the traits that the defect needs, of which a place starts with "at". */
export function headlineOf(summary: string): string {
  const [, symptom, needs] = /^(.*) \(needs: (.*)\)$/s.exec(summary) ?? [];
  if (!needs) return summary;
  const traits = needs.split(", ");
  const places = traits.filter((trait) => trait.startsWith("at "));
  const others = traits.filter((trait) => !places.includes(trait));
  return [
    symptom,
    ...places,
    ...(others.length > 0 ? [`with ${others.join(", ").replace(/, (?=[^,]*$)/, " and ")}`] : []),
  ].join(", ");
}

export function percent(part: number, whole: number): string {
  return `${(whole === 0 ? 0 : (100 * part) / whole).toFixed(1)}%`;
}

export function duration(seconds: number): string {
  const whole = Math.round(seconds);
  return whole < 60 ? `${whole}s` : `${Math.floor(whole / 60)}m ${whole % 60}s`;
}

/** `name count` for each entry, the commonest first. */
export function tally(counts: Dictionary<number>): string[] {
  return Object.entries(counts)
    .sort(([a, left], [b, right]) => right - left || (a < b ? -1 : 1))
    .map(([name, count]) => `${name} (${count})`);
}

export function indent(lines: readonly string[]): string[] {
  return lines.map((line) => line && `  ${line}`);
}

/** A label and its lines of text. Nothing is shown for a label with no text. */
export type Row = readonly [label: string, text: string | null | undefined];

/** Labels in one column and printable text in the next. */
export function labelled(rows: readonly Row[]): string[] {
  return table(
    rows.flatMap(([label, text]) =>
      text ? text.split(/\r?\n/).map((line, index) => [index === 0 ? label : "", line]) : [],
    ),
  );
}

/** Printable cells in aligned columns. */
export function table(rows: readonly (readonly string[])[]): string[] {
  const cells = rows.map((row) => row.map(printable));
  const widths = (cells[0] ?? []).map((_, column) => Math.max(...cells.map((row) => row[column]?.length ?? 0)));
  return cells.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join("  ")
      .trimEnd(),
  );
}

export function renderJson(data: unknown): string[] {
  return JSON.stringify(data, null, 2).split("\n").map(printable);
}
