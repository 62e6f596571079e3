import type { Rejection } from "../model/findings/result.js";
import { describeScenario } from "./pick.js";
import type { CaseResult } from "./run-cases.js";
import { subjectOf } from "./subject.js";

const WITHHELD = "The message is withheld: it may show a sensitive value.";

/** A variable's error is placed at its value, which planfuzz wrote. The user's own rule is named further down. */
const PLACES = [/validation\s+rule\s+at\s+(\S+):(\d+),/, /^ +on (.+?) line (\d+)/m];

/** What was refused, where and in which words, if the case was rejected. */
export function describeRejection({
  rejection,
  violations,
  scenario,
  outputs,
}: CaseResult): Omit<Rejection, "engine" | "count" | "case" | "reproduce"> | undefined {
  if (!rejection) return undefined;
  const { summary: reason, detail } = rejection;
  const [, file, line] = PLACES.map((place) => place.exec(detail)).find(Boolean) ?? [];
  const place = { reason, subject: subjectOf(rejection), file, line: line === undefined ? undefined : Number(line) };
  if (violations.some(({ property }) => property === "sensitive-hidden")) return { ...place, message: WITHHELD };
  // A refusal ends its case, so it is in the last step that began.
  const step = outputs.length - 1;
  return { ...place, message: detail, step, hcl: describeScenario(scenario)[step] };
}
