import { type BatchOptions, runBatch } from "../../engine/batch/batch.js";
import type { PreparedCase } from "../../engine/batch/prepared-case.js";
import type { Workspace } from "../../engine/process/workspace.js";
import { type Formula, hasResource } from "../../model/language/formula.js";
import { call } from "../../model/language/term.js";
import type { ResourceScenario, Scenario } from "../../model/scenario/scenario.js";
import { expressionScenario, formulaIn } from "../../model/scenario/scenario.js";
import { childOf, type Value } from "../../model/values/value.js";
import { groupBy, inParts } from "../../support/records.js";
import { type CaseResult, type Procedure, runCases } from "../run-cases.js";

/** The engines' work grows faster than a configuration does, so expressions are run in batches of this many. */
const MOST_PARTS = 150;
/** Up to this many expressions, to sort them into batches costs more commands than it saves. */
const FEW = 24;

/** Runs scenarios in as few batches as suit them. */
export async function runSorted(
  workspace: Workspace,
  parts: readonly ResourceScenario[],
  procedure: Procedure,
  options?: BatchOptions,
): Promise<CaseResult[]> {
  if (parts.filter(formulaIn).length <= FEW) return runCases(workspace, parts, procedure, options);
  const failing = parts.length > MOST_PARTS ? await likelyToFail(workspace, parts, procedure, options) : new Set();
  const results = new Map<Scenario, CaseResult>();
  for (const alike of groupBy(parts, (part) => (failing.has(part) ? "failing" : kindOf(part))).values()) {
    for (const batch of inParts(alike, MOST_PARTS))
      for (const result of await runCases(workspace, batch, procedure, options)) results.set(result.scenario, result);
  }
  return parts.map((scenario) => results.get(scenario) as CaseResult);
}

/** A mistake costs its batch more plans, and so does a resource. */
function kindOf(scenario: ResourceScenario): string {
  const formula = formulaIn(scenario);
  return formula?.mistake ? "mistake" : formula?.twins.some(hasResource) ? "resource" : "outputs";
}

/**
 * One expression that fails makes its whole batch plan again, and a single plan can ask `can` of a thousand, with
 * their first twins. The answer only decides which share a batch, so no verdict depends on it.
 */
async function likelyToFail(
  workspace: Workspace,
  scenarios: readonly ResourceScenario[],
  { prepare }: Procedure,
  options?: BatchOptions,
): Promise<Set<ResourceScenario>> {
  const groups = [...groupBy(scenarios, (one) => formulaIn(one)?.twins[0]?.unknown)];
  const questions = groups.map(([unknown, alike]): PreparedCase => {
    const args = alike.map((one) => call("can", formulaIn(one)?.term ?? { kind: "null" }));
    const formula: Formula = { term: { kind: "form", name: "tuple", args }, twins: unknown ? [{ unknown }] : [] };
    const question = prepare(expressionScenario(formula));
    return { ...question, steps: question.steps.map((step) => ({ ...step, isOnlyPlanned: true })) };
  });
  const traces = await runBatch(workspace, questions, options);
  const failing = groups.flatMap(([, alike], group) => {
    const answers = Object.values(traces[group]?.steps[0]?.plan?.outputs ?? {});
    return alike.filter((_, at) => answers.some((answer) => isFalse(childOf(answer, at))));
  });
  return new Set(failing);
}

function isFalse(answer: Value | undefined): boolean {
  return answer?.kind === "bool" && !answer.value;
}
