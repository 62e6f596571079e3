import type { Colors } from "picocolors/types.js";
import { paragraphs } from "../hcl/syntax.js";
import type { Defect } from "../model/findings/finding.js";
import { symptomInWords } from "../properties/all.js";
import { VERSION } from "../support/package.js";
import { renderSteps, violationRows } from "./finding.js";
import { commandLine, indent, labelled, printable, table } from "./text.js";

export function renderDefectList(defects: readonly Defect[]): string[] {
  if (defects.length === 0) return ["The corpus is empty."];
  return defects.flatMap((defect) => [
    ...table([
      [defect.id, ...(defect.severity ? [defect.severity] : []), describeStatuses(defect), ...(defect.upstream ?? [])],
    ]),
    ...indent([printable(defect.summary)]),
  ]);
}

export function renderDefect(defect: Defect, file: string, colors: Colors): string[] {
  const { id, summary, property, flaky, note, severity, upstream, signatures, origin, witness } = defect;
  const engine = origin ? ["--engine", origin.engine] : [];
  const details = labelled([
    ["property", flaky ? `${property} (flaky)` : property],
    ...violationRows(witness?.violation),
    ["severity", severity],
    ["upstream", upstream?.join(", ")],
    ["status", describeStatuses(defect)],
    ["note", note],
    ["signatures", signatures.map((one) => `${symptomInWords(one)} [${one.needs.join(", ")}]`).join("\n")],
    ["found", origin && `on ${origin.engine} by planfuzz ${origin.version}, seed ${origin.seed}, case ${origin.case}`],
    ["file", file],
    ["reproduce", witness && `${commandLine(["replay", file, ...engine])}  # planfuzz ${VERSION}`],
  ]);
  return paragraphs([
    [colors.bold(id), ...indent([printable(summary)])],
    indent(renderSteps(witness?.hcl ?? [], colors)),
    indent(details),
  ]);
}

export function describeStatuses({ statuses }: Defect): string {
  return statuses.map(({ product, from, status }) => `${status} from ${product}@${from}`).join(", ") || "no status";
}
