import type { Rejection } from "../model/findings/result.js";
import { subjectOf } from "../model/trace/message.js";
import { isPrivate } from "../properties/all.js";
import { describeScenario } from "./pick.js";
import type { CaseResult } from "./run-cases.js";

const WITHHELD = "The message is withheld: it may show a sensitive value.";

/** What was refused, where and in which words, if the case was rejected. */
export function describeRejection({
  rejection,
  violations,
  scenario,
  outputs,
}: CaseResult): Omit<Rejection, "engine" | "count" | "case" | "reproduce"> | undefined {
  if (!rejection) return undefined;
  const { summary: reason, detail } = rejection;
  // A variable's error is placed at its value, which planfuzz wrote. The user's own rule is of more use.
  const { file, line } = rejection.rule ?? rejection.range ?? {};
  const place = { reason, subject: subjectOf(rejection), file, line };
  if (violations.some(isPrivate)) return { ...place, message: WITHHELD };
  // A refusal ends its case, so it is in the last step that began.
  const step = outputs.length - 1;
  return { ...place, message: detail, step, hcl: describeScenario(scenario)[step] };
}
