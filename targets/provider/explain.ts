import { FUZZED } from "../../hints/hint.js";
import type { Evidence, Violation } from "../../model/findings/violation.js";
import { addressOf, resourceAt } from "../../model/scenario/address.js";
import { childExpressions, type Expression } from "../../model/scenario/expression.js";
import type { ResourceScenario } from "../../model/scenario/scenario.js";
import { storedAfter } from "../../model/trace/sequel.js";
import { currentAt, type Failure, type StepTrace, type Trace } from "../../model/trace/trace.js";
import { equivalent } from "../../model/values/compare.js";
import type { Path } from "../../model/values/path.js";
import { type Value, valueAt } from "../../model/values/value.js";
import { idempotent } from "../../properties/idempotent.js";
import { noCrash } from "../../properties/no-crash.js";
import { planEqualsApply, SILENTLY_CHANGED } from "../../properties/plan-equals-apply.js";
import { isBlank } from "../../properties/provider/imported.js";
import { lookup } from "../../support/records.js";

/** The values of one place through a step. */
type Held = Partial<Record<"prior" | "planned" | "stored" | "refreshed" | "replanned", Value>>;

/** A violation with what its place held along the way, and the part of the provider that is most likely wrong. */
export function explained(violation: Violation, trace: Trace, scenario: ResourceScenario): Violation {
  const { property, resource, path, suspect } = violation;
  const step = trace.steps[violation.step];
  if (property === noCrash.name) return { ...violation, suspect: suspectInCrash(trace, scenario) };
  if (suspect || !step || !resource) return violation;
  const [change, again] = [step.plan?.changes, step.replan].map((changes) => currentAt(changes ?? [], resource));
  const method = change?.action === "update" ? "Update" : "Create";
  if (!path?.length || ![idempotent.name, planEqualsApply.name].includes(property)) return violation;

  const held: Held = {
    prior: valueAt(change?.before, path),
    planned: valueAt(change?.after, path),
    stored: valueAt(storedAfter(step, resource), path),
    refreshed: valueAt(again?.before, path),
    replanned: valueAt(again?.after, path),
  };
  const configured = writtenAt(resourceAt(scenario, violation.step, resource)?.config, path);
  const rows: [string, Evidence | undefined][] = [
    ["state before", held.prior],
    ["configuration", configured],
    ["plan", held.planned],
    ["state after apply", held.stored],
    ["after refresh", held.refreshed],
    ["second plan", held.replanned],
  ];
  const history = rows.flatMap(([label, value]) => (value === undefined ? [] : [[label, value] as const]));
  if (property === planEqualsApply.name) {
    const isUsers = configured !== NOT_SET || (held.planned !== undefined && isBlank(held.planned));
    const isReplaced = again?.replacePaths.some(([name]) => name === path[0]);
    const facts = {
      ...violation.facts,
      isPlannedAgain: held.replanned !== undefined,
      ...(isReplaced && { action: "replace" }),
    };
    return { ...violation, history, facts, suspect: suspectInApply(violation, held, isUsers, method) };
  }
  return { ...violation, history, suspect: suspectInReplan(held, method, step) };
}

/** The method that the engine was calling on the fuzzed resource. */
function suspectInCrash({ steps, sequel = [] }: Trace, scenario: ResourceScenario): string | undefined {
  const isCrash = ({ kind }: Failure): boolean => kind === "crash";
  const step = [...steps, ...sequel].find(({ failures }) => failures.some(isCrash));
  const [phase, stage] = [step?.failures.find(isCrash)?.phase, sequel.find((one) => one === step)?.purpose.stage];
  if (!step || !lookup(scenario.schemas, FUZZED)) return undefined;
  if (phase === "apply") {
    const action = currentAt(step.plan?.changes ?? [], addressOf(scenario, { name: FUZZED, type: FUZZED }))?.action;
    return lookup({ create: "Create", update: "Update", delete: "Delete", replace: "Create or Delete" }, action ?? "");
  }
  const byStage = { import: "import or Read", "data-source": "the data source's Read", upgrade: "the state upgrader" };
  if (stage || phase === "replan") return lookup(byStage, stage ?? "") ?? "Read";
  return "a validator or a plan modifier";
}

function suspectInApply({ code, facts }: Violation, held: Held, isUsers: boolean, method: string): string {
  if (facts?.message?.includes("plan-breach")) return "a plan modifier";
  if (method === "Update" && same(held.prior, held.stored)) return NOT_UPDATED;
  // Only the legacy SDK gets as far as a second plan, and there an apply ends with a Read.
  if (held.replanned) return method === "Update" && same(held.prior, held.planned) ? NOT_KEPT : respelt(method);
  if (isUsers) return `${method}, which stores another value than was planned`;
  if (method !== "Update") return `a default, or ${method}`;
  return code === SILENTLY_CHANGED.code
    ? "CustomizeDiff, which must call SetNewComputed for a value that Update changes"
    : "a plan modifier that keeps a value which Update changes";
}

function suspectInReplan(held: Held, method: string, { replan }: StepTrace): string {
  if (!replan) return "Read";
  if (held.replanned?.kind === "unknown" || same(held.planned, held.refreshed)) return "a plan modifier";
  if (method === "Update" && same(held.prior, held.refreshed)) return NOT_UPDATED;
  if (method === "Update" && same(held.prior, held.planned)) return NOT_KEPT;
  return same(held.stored, held.refreshed)
    ? respelt(method)
    : `Read, which returns another value than ${method} stored`;
}

const NOT_UPDATED =
  "Update, after which the object still has the old value. If it can't change, it must force replacement";
const NOT_KEPT = "Update, which changes a value that was to stay";

function respelt(method: string): string {
  return `${method} or Read, or a plan modifier that should take the two values for equal`;
}

function same(a: Value | undefined, b: Value | undefined): boolean {
  return a && b ? equivalent(a, b) : a === b;
}

const NOT_SET = "not set";

/** What a configuration has at a path, as far as it is a literal. */
function writtenAt(config: Expression | undefined, path: Path): Evidence {
  let [part, isMarked] = [config, false];
  for (const key of path) {
    isMarked ||= part?.sensitive === true;
    part = part && childExpressions(part).find(([at]) => at === key)?.[1];
  }
  return part ? { ...literalValue(part), ...(isMarked && { sensitive: true }) } : NOT_SET;
}

function literalValue(expression: Expression): Value {
  const marks = expression.sensitive && { sensitive: true as const };
  const children = childExpressions(expression).map(([key, child]) => [key, literalValue(child)] as const);
  switch (expression.kind) {
    case "sequence":
      return { kind: "tuple", items: children.map(([, child]) => child), ...marks };
    case "mapping":
      return { kind: "object", entries: Object.fromEntries(children), ...marks };
    case "string":
    case "number":
      return { kind: expression.kind, value: expression.value, ...marks };
    case "bool":
      return { kind: "bool", value: expression.value, ...marks };
    default:
      return { kind: expression.kind === "null" ? "null" : "unknown", type: "dynamic", ...marks };
  }
}
