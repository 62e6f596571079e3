import { createContext, runInContext } from "node:vm";
import type { Expression } from "../model/scenario/expression.js";
import { isCollection, kindOf } from "../model/values/type.js";
import { lookup } from "../support/records.js";
import { edgeNumbers } from "./edges.js";
import { childSlot, type Rule, requiredNames, type Slot, sizeRange } from "./hint.js";
import type { Json } from "./json.js";
import { breach, numberRange } from "./misfit.js";
import { fakeString } from "./text.js";

const TRIES = 200;
/** A sound pattern takes a millisecond. One with nested repeats can take for ever, to draw from or to match. */
const PATIENCE_SECONDS = 5;
const sandbox = createContext();

/** Refuses a rule that nothing can keep. Returns it, with a witness if it lists values or is for a string or a number. */
export function proven(slot: Slot, rule: Rule, at: Json): Rule {
  if (!rule.text) return prove(slot, rule, at);
  sandbox.prove = () => prove(slot, rule, at);
  try {
    return runInContext("prove()", sandbox, { timeout: PATIENCE_SECONDS * 1000 });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
    return at.fail(`drawing a string took more than ${PATIENCE_SECONDS} seconds. Simplify the hint`);
  }
}

function prove(slot: Slot, rule: Rule, at: Json): Rule {
  const problem = sizeProblem(slot, rule) ?? attributesProblem(slot, rule);
  if (problem) at.fail(problem);
  let first: string | undefined;
  for (const witness of candidates(slot, rule)) {
    const found = breach(slot, rule, witness);
    if (!found) return { ...rule, witness };
    first ??= found.problem;
  }
  if (rule.values || rule.references)
    at.fail(first ? `no listed value is valid: the first ${first}` : "lists no value");
  if (rule.text) {
    const suffix = rule.unique ? " with a suffix of 8 to 12 letters and digits" : "";
    at.fail(`no string could be drawn that is valid${suffix}. Correct the hint, or give it "examples"`);
  }
  return first === undefined ? rule : at.fail(`no number is valid: it ${first}`);
}

function* candidates({ type }: Slot, rule: Rule): Iterable<Expression> {
  const { text, unique, minimum, maximum, multipleOf } = rule;
  const marked = (value: Expression): Expression => (unique && value.kind === "string" ? { ...value, unique } : value);
  const listed = rule.references ?? rule.values;
  if (listed) return yield* listed.map(marked);
  if (text) {
    yield* (rule.examples ?? []).map(marked);
    for (let seed = 1; seed <= TRIES; seed++) {
      const value = fakeString(text, unique, seed);
      if (value !== undefined) yield marked({ kind: "string", value });
    }
  } else if (type === "number" || minimum || maximum || multipleOf) {
    const [least, most] = numberRange(rule);
    for (const number of [...edgeNumbers(rule), least.plus(most).times(0.5)]) {
      yield { kind: "number", value: number.toFixed() };
    }
  }
}

function sizeProblem(slot: Slot, rule: Rule): string | undefined {
  const [least, most] = sizeRange(slot, rule);
  if (least > most) return `it needs at least ${least} elements, and may have at most ${most}`;
  if (!isCollection(slot.type) || rule.children) return undefined;
  const choices = (hint: Slot["hint"] | undefined): number =>
    hint?.reduce((sum, { values, references }) => sum + ((values ?? references)?.length ?? Infinity), 0) ?? Infinity;
  const elements = choices(rule.otherChildren);
  const mustDiffer = rule.uniqueItems || slot.type.kind === "set";
  const available = Math.min(mustDiffer || elements === 0 ? elements : Infinity, choices(rule.keys));
  return least > available ? `it needs at least ${least} elements, and only ${available} are possible` : undefined;
}

function attributesProblem(slot: Slot, rule: Rule): string | undefined {
  if (kindOf(slot.type) === "tuple") return undefined;
  const canBeSet = (name: string): boolean => childSlot(slot, rule, name).hint.length > 0;
  const required = withNeeded(rule, requiredNames(slot.type, rule));
  const barred = required.find((name) => !canBeSet(name));
  if (barred !== undefined) return `"${barred}" must be set, and its hint is never to set it`;
  for (const { names, least, most } of rule.groups ?? []) {
    const clashing = names.filter((name) => required.includes(name));
    if (clashing.length > most) return `${clashing.join(" and ")} must be set, and exclude each other`;
    if (names.filter(canBeSet).length < least) return `one of [${names.join(", ")}] must be set, and none can be`;
  }
  return undefined;
}

/** The attributes, and those that they need beside them. */
export function withNeeded({ needs = {} }: Rule, names: readonly string[]): string[] {
  const all = new Set(names);
  for (const name of all) for (const other of lookup(needs, name) ?? []) all.add(other);
  return [...all];
}
