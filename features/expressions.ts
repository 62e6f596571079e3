import type { Formula } from "../model/language/formula.js";
import { formulaFlaw, hasRootVariable, isCondition, type Twin } from "../model/language/formula.js";
import { isForm, OPERATORS, pairsOf, type Term, termsIn, variedIn } from "../model/language/term.js";
import type { Definitions, Traits } from "./definition.js";

/** Begins the trait of a call, before the function's name. */
export const CALLS = "calls ";

/** Expressions and their twins. Each case has all of these that the engine does. */
export const EXPRESSION_FEATURES = {
  expressions: {
    since: "1.5.0",
    inExpressions: true,
    traits: {
      scenario: (scenario) => scenario.kind === "expression" && formulaTraits(scenario.formula),
    },
    stepFlaw: (_, __, scenario) => scenario.kind === "expression" && formulaFlaw(scenario.formula),
  },
  variables: { since: "1.5.0", inExpressions: true },
  conditions: { since: "1.5.0", inExpressions: true },
  "ephemeral-values": { since: { terraform: "1.10.0", tofu: "1.11.0" }, inExpressions: true },
  "provider-functions": { since: { terraform: "1.8.0", tofu: "1.7.0" }, inExpressions: true },
  "built-in-provider-functions": { since: { terraform: "1.8.1", tofu: "1.10.0" }, inExpressions: true },
} as const satisfies Definitions;

function formulaTraits({ mistake, term, twins }: Formula): Traits {
  return [mistake, ...termsIn(term).flatMap(termTraits), ...twins.flatMap(twinTraits)];
}

function termTraits(term: Term): (string | false | undefined)[] {
  if (term.kind === "call")
    return [
      CALLS + term.name,
      term.expands && "expanded-arguments",
      /^(toset|set[a-z]+)$/.test(term.name) && "set-term",
    ];
  if (term.kind !== "form") return term.kind === "null" ? ["null-term"] : [];
  if (isForm(term, "object") && pairsOf(term.args).some(([key]) => variedIn(key).length > 0)) return ["varied-key"];
  if (isForm(term, "tuple", "object")) return term.args.length === 0 ? ["empty-term"] : [];
  if (isForm(term, "key", "value")) return [];
  if (isForm(term, "==", "!=")) return ["equality"];
  if (isForm(term, "&&", "||", "not")) return ["logic"];
  if (isForm(term, "negation", ...OPERATORS)) return ["arithmetic"];
  const family = /^(for|template)\b|splat$/.exec(term.name)?.[0];
  return [`${family ?? term.name}-expression`];
}

function twinTraits({ unknown, mark, route, constraint, use }: Twin): (string | false | undefined)[] {
  return [
    unknown && "unknown-argument",
    unknown && unknown !== "typed" && `${unknown}-argument`,
    mark && "marked-argument",
    mark === "ephemeral" && "ephemeral-argument",
    route && (hasRootVariable({ route }) ? "through-variable" : `through-${route}`),
    (route === "file" || route === "flag") && `variable-from-${route}`,
    constraint && "variable-type",
    constraint && constraint !== "type" && `variable-${constraint}`,
    use && (isCondition({ use }) ? "in-condition" : "in-resource"),
    use && use !== "argument" && use !== "output-precondition" && `in-${use}`,
  ];
}

/** An argument and a condition are two places in which the same wrong value shows. */
export function inAnyUse(trait: string): string {
  return trait === "in-condition" ? "in-resource" : trait;
}
