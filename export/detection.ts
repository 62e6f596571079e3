import { writeSelector } from "../hcl/syntax.js";
import type { Violation } from "../model/findings/violation.js";
import type { Failure, StepTrace } from "../model/trace/trace.js";
import { kindOfSymptom } from "../properties/all.js";
import { type Detection, jsonFile, lastPhase, objectIn } from "../properties/detection/detection.js";
import { wrongCalls } from "./received.js";

/** `step` is the one in which the violation was seen. */
export function detectionOf(violation: Violation, step: StepTrace): Detection {
  const failure = step.failures.find(({ detail }) => detail === violation.observed);
  const detection = failure ? failureDetection(failure) : kindOfSymptom(violation).detect?.(violation, step);
  return detection ?? { kind: wrongCalls(violation, step).length > 0 ? "received" : "none", phase: lastPhase(step) };
}

/** An attribute of the object that the last step applied, beside the same of that object once it is imported. */
export function importDetection({ resource = "", path = [] }: Violation): Detection {
  const valueIn = (file: string): string =>
    `try(jsonencode(${objectIn(`${jsonFile(file)}.values`, { printedAddress: resource })}.values${path.map(writeSelector).join("")}), "absent")`;
  const locals = [
    ["applied", valueIn("state")],
    ["imported", valueIn("imported")],
  ] as const;
  return { kind: "json", phase: "apply", sequel: "import", locals, condition: "local.applied != local.imported" };
}

function failureDetection({ phase, summary, detail, stack = "", fatal }: Failure): Detection {
  if (fatal?.code === "hangs") return { kind: "hang", phase };
  if (fatal?.code === "empties-state") {
    const condition = `!can(${jsonFile("state")}.values) && can(regex("Creation complete", file("apply.txt")))`;
    return { kind: "json", phase, locals: [], condition };
  }
  const texts = {
    "function-panics": ["goroutine ", `"${fatal?.about}" failed`],
    panics: ["goroutine ", ...(/^\w+$/.exec(fatal?.about ?? "") ?? [])],
    "provider-dies": [
      stack.includes(summary) ? summary : (stack.match(/^Stack trace from the|^Error: .*/m)?.[0] ?? summary),
    ],
    // A cycle's heading lists its members in any order.
    error: [/^Error: [^:\n]*/.exec(detail)?.[0] ?? summary],
  };
  return { kind: "printed", phase, texts: texts[fatal?.code ?? "error"] };
}
