import type { Colors } from "picocolors/types.js";
import { paragraphs, writeTraversal } from "../hcl/syntax.js";
import { writeValue } from "../hcl/write/value.js";
import type { Finding, SourcePlace } from "../model/findings/result.js";
import type { Evidence, Violation } from "../model/findings/violation.js";
import type { Phrase } from "../properties/property.js";
import { inWords } from "./in-words.js";
import { commandLine, counted, headlineOf, indent, labelled, printable, type Row } from "./text.js";
import { privacyAdvice } from "./withhold.js";

/** A finding that can be understood without opening a file. `version` is planfuzz's own. */
export function renderFinding(finding: Finding, label: string, version: string, colors: Colors): string[] {
  const paint = ["known", "notice", "inherited"].includes(label) ? colors.yellow : colors.red;
  const heading = [
    `${colors.bold(paint(label.toUpperCase()))} ${colors.bold(printable(finding.id))}`,
    ...indent([headlineOf(finding.summary), factsOf(finding).join(", ")].map(printable)),
  ];
  const details = labelled([
    ...violationRows(finding.violation),
    ["also at", describePlaces(finding.places?.slice(1))],
    ["note", finding.note],
    ["upstream", finding.upstream?.join(", ")],
    ["private", privacyAdvice(finding).join("\n")],
    ["file", finding.file],
    ["reproduce", commandToReproduce(finding, version)],
  ]);
  return paragraphs([heading, indent(renderSteps(finding.hcl ?? [], colors)), indent(details)]);
}

/** Where and how often a finding showed, in a few words each. */
export function factsOf(finding: Finding): string[] {
  return [
    ...(finding.severity ? [finding.severity] : []),
    finding.property,
    finding.engine,
    ...(finding.provider ? [`provider ${finding.provider}`] : []),
    ...(finding.blame ? [`points at the ${finding.blame}`] : []),
    counted(finding.hits, "hit"),
    ...(finding.case === null ? [] : [`first in case ${finding.case}`]),
    ...(finding.flaky ? ["flaky"] : []),
    ...(finding.storedFrom ? [`shown as stored, from ${finding.storedFrom}`] : []),
    ...(finding.unshrunk ? ["not shrunk"] : []),
  ];
}

/** The engine, with the real provider and what the finding points at, if it has those. */
export function targetOf({ engine, provider, blame, module }: Finding): string {
  return `${module ? `${module} on ` : ""}${engine}${provider ? ` with ${provider}` : ""}${blame ? ` (points at the ${blame})` : ""}`;
}

export function commandToReproduce({ reproduce }: Finding, version: string): string | undefined {
  return reproduce.length > 0 ? `${commandLine(reproduce)}  # planfuzz ${printable(version)}` : undefined;
}

export function renderSteps(hcl: readonly (readonly string[])[], colors: Colors): string[] {
  const paint = (line: string): string => (line.startsWith("#") ? colors.dim(line) : line);
  // Hand-written HCL may be indented with tabs.
  const show = (line: string): string => paint(printable(line.replaceAll("\t", "  ").trimEnd()));
  return paragraphs(hcl.map((lines, index) => [colors.cyan(`step ${index + 1}`), ...indent(lines.map(show))]));
}

export function violationRows(violation: Violation | undefined): Row[] {
  if (!violation) return [];
  const { history = [], suspect } = violation;
  const { expected, observed } = inWords(violation);
  return [
    ["place", placeOf(violation)],
    ["expected", writePhrase(expected)],
    ["observed", writePhrase(observed)],
    ["history", history.map(([label, held]) => `${label}: ${writePhrase([held])}`).join("\n") || undefined],
    ["look at", suspect],
  ];
}

export function placeOf({ step, resource, path = [] }: Violation): string {
  return [`step ${step + 1}`, resource, writeTraversal(path)].filter(Boolean).join(", ");
}

export function writePhrase(phrase: Phrase): string {
  const write = (part: Evidence): string => (typeof part === "string" ? part.replaceAll("\t", "  ") : writeValue(part));
  return phrase.map(write).join("").trimEnd();
}

export function describePlaces(places: readonly SourcePlace[] = []): string {
  return places.map(({ name, file, line }) => `${file}:${line} ${name}`).join("\n");
}
