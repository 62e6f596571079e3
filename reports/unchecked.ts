import { paragraphs } from "../hcl/syntax.js";
import type { OpenCase, Rejection, Result } from "../model/findings/result.js";
import { groupBy, uniqueBy } from "../support/records.js";
import { commandLine, counted, indent, labelled, printable, table } from "./text.js";

// The cases that gave no answer, as every report shows them: lines of plain text, each with its command.

export const OPEN_CASES = "Cases left open";
export const REJECTIONS = "Rejected cases";

const WHY: Readonly<Record<OpenCase["why"], string>> = {
  untriaged: "broke a property, and was not triaged",
  unconfirmed: "broke a property, and not again, alone or with its batch",
  "cut-off": "was cut off by --time",
};

/** Shows no more than the first `most`. */
export function renderOpenCases({ openCases = [], version }: Result, most?: number): string[] {
  const lines = openCases
    .slice(0, most)
    .flatMap((open) => [printable(describeOpenCase(open)), ...indent([replayLine(open, version)])]);
  return [...lines, ...rest(openCases, most, "case")];
}

export function describeOpenCase({ case: number, engine, why, failure }: OpenCase): string {
  return `case ${number} on ${engine} ${WHY[why]}${failure ? `: ${failure}` : ""}`;
}

/** The commonest first, and no more than `most`. */
export function renderRejections({ rejections = [], version }: Result, most?: number): string[] {
  const shown = rejections.slice(0, most).map((rejection) => renderRejection(rejection, version));
  return paragraphs([...shown, rest(rejections, most, "reason")]);
}

export function renderRejection(rejection: Rejection, version: string): string[] {
  const { reason, count, engine, subject, file, line, message, step, hcl } = rejection;
  const details = labelled([
    ["about", subject],
    ["at", file && `${file} line ${line}`],
    ["message", message.replaceAll("\t", "  ").replace(/\n\s*\n/g, "\n")],
    [`step ${(step ?? 0) + 1}`, hcl?.join("\n")],
    ["reproduce", replayLine(rejection, version)],
  ]);
  const heading = `${reason} (${counted(count, "case")} on ${engine}, first in case ${rejection.case})`;
  return [printable(heading), ...indent(details)];
}

export function replayLine({ reproduce }: OpenCase | Rejection, version: string): string {
  return `${commandLine(reproduce)}  # planfuzz ${printable(version)}`;
}

function rest(all: readonly unknown[], most: number | undefined, noun: string): string[] {
  const others = all.length - (most ?? all.length);
  return others > 0 ? [`and ${counted(others, `other ${noun}`)}, which the JSON result lists`] : [];
}

export const LEFTOVERS = "Real objects that may remain";

/** All of them, since somebody must remove each. Those that have no name of their own share a line. */
export function renderLeftovers({ leftovers = [] }: Result): string[] {
  const states = uniqueBy(leftovers.flatMap(({ state }) => state ?? []));
  const rows = leftovers.map(({ type, name, id, why }) => [
    type,
    id === undefined || id === name ? name : `${name} (id ${id})`,
    why,
  ]);
  return paragraphs([
    table(
      [...groupBy(rows, String).values()].map((same) => [
        ...(same[0] ?? []),
        same.length > 1 ? `${same.length} times` : "",
      ]),
    ),
    states.map((state) => printable(`A state is kept in ${state}, where you can run init and destroy.`)),
  ]);
}
