import type { PlanText, ShownResource, Summary } from "../../model/trace/plan-text.js";
import type { Action } from "../../model/trace/trace.js";
import { groupBy } from "../../support/records.js";
import { readEntries } from "./shown-value.js";
import { type Naming, PREFIX } from "./state.js";

// Reads the plan as it is printed for people.

/** By the words after the address in a heading. */
const HEADINGS: readonly (readonly [RegExp, Action])[] = [
  [/^will be created/, "create"],
  [/^will be updated in-place/, "update"],
  [/^will be destroyed/, "delete"],
  [/^will be read during apply/, "read"],
  [/replaced.* will not be destroyed/, "forget-and-create"],
  [/^(must be replaced|will be replaced|is tainted)/, "replace"],
  [/^(will no longer be managed|will be removed from)/, "forget"],
  [/^(has moved to|will be imported)/, "no-op"],
];

const ADDRESS = String.raw`(?:"(?:[^"\\]|\\.)*"|[^\s"])+`;
const HEADING = new RegExp(String.raw`^  ?# (${ADDRESS})(?: \(deposed object (\w+)\))? (.*)`);
const MOVED = new RegExp(String.raw`^  ?# \((?:moved from (${ADDRESS})\)$|because (${ADDRESS}) was moved to )`);
const OPENING = /^ *(\S*?) ?(?:resource|data) "[^"]+" "[^"]+" (\{.*)/;
/** An entry starts with a comment that has an address and then words. Its other comments are notes. */
const ENTRY = new RegExp(String.raw`^  ?# (?=[^\s(.]+\.)${ADDRESS} `);
const IMPORTED = /(will be imported( first\))?|\(imported (from|by) .*|# imported using .*)$/;

/** From the line after one that matches, for as long as lines are indented. */
function section(lines: readonly string[], start: RegExp): string[] {
  const from = lines.findIndex((line) => start.test(line)) + 1;
  const end = lines.findIndex((line, at) => at >= from && /^(?!-\/\+|\+\/-|\.\/\+|\+\/\.|\})\S/.test(line));
  return from === 0 ? [] : lines.slice(from, end < 0 ? undefined : end);
}

/** Splits lines before each that `starts` something. */
function chunks(lines: readonly string[], starts: (line: string) => boolean): string[][] {
  const all: string[][] = [];
  for (const line of lines) {
    if (starts(line)) all.push([]);
    all.at(-1)?.push(line);
  }
  return all;
}

/** Gives each case's part of the text. */
export function textsIn(stdout: string): (naming: Naming) => Omit<PlanText, "summary"> {
  const lines = stdout.split("\n");
  const byCase = (all: readonly string[][]): ((naming: Naming) => string[][]) => {
    const owned = groupBy(all, ([first = ""]) => PREFIX.exec(first)?.[0]);
    return (naming) =>
      (naming.prefix === "" ? all : (owned.get(naming.prefix) ?? [])).map((chunk) =>
        chunk.map((line) => naming.plain(line)),
      );
  };
  const resources = byCase(chunks(section(lines, /will perform the following actions:$/), (line) => ENTRY.test(line)));
  const outputs = byCase(chunks(section(lines, /^Changes to Outputs:$/), (line) => /^ {2}[-+~] /.test(line)));
  return (naming) => ({
    resources: resources(naming).map(readResource),
    outputs: Object.fromEntries(outputs(naming).map((chunk) => [chunk[0]?.trim().split(" ")[1], readEntries(chunk)])),
  });
}

function readResource(lines: readonly string[]): ShownResource {
  const [, address = "", deposed, words = ""] = HEADING.exec(lines[0] ?? "") ?? [];
  const opening = lines.findIndex((line) => OPENING.test(line));
  const notes = opening < 0 ? lines : lines.slice(0, opening);
  const [, symbol = "", brace] = OPENING.exec(lines[opening] ?? "") ?? [];
  const [, movedTo] = /^has moved to (.*)/.exec(words) ?? [];
  const [, from, orFrom] = notes.map((line) => MOVED.exec(line)).find(Boolean) ?? [];
  return {
    address: movedTo ?? address,
    deposed,
    action: HEADINGS.find(([pattern]) => pattern.test(words))?.[1],
    symbol,
    movedFrom: movedTo ? address : (from ?? orFrom),
    isImported: notes.some((line) => IMPORTED.test(line)),
    body: brace === undefined ? undefined : readEntries([`~ ${brace}`, ...lines.slice(opening + 1)])?.[0],
    lines,
  };
}

export function summaryIn(stdout: string): Summary {
  const [, line = ""] = /^Plan: (.*)/m.exec(stdout) ?? [];
  const totals = [...line.matchAll(/([1-9]\d*) to (add|change|destroy|import|forget)\b/g)].map(([, count, what]) => [
    what,
    Number(count),
  ]);
  return { totals: Object.fromEntries(totals), isEmpty: /^No changes\. /m.test(stdout) };
}
