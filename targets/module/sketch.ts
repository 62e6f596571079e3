import { estimatorFor, failsValidation } from "../../generators/module/aim.js";
import { withoutItsBlock } from "../../generators/module/goals.js";
import { isEmpty } from "../../generators/module/guide.js";
import { countedReference } from "../../generators/module/stand-ins.js";
import { put } from "../../generators/module/value.js";
import { distanceTo } from "../../hcl/estimate/distance.js";
import { failuresIn, scopesBehind } from "../../hcl/estimate/failures.js";
import { isOn } from "../../hcl/estimate/guess.js";
import type { ModuleTree } from "../../hcl/read/module.js";
import type { ExprSite } from "../../hcl/read/sites.js";
import { sitesAt } from "../../hcl/read/sites.js";
import type { Violation } from "../../model/findings/violation.js";
import type { Expression, Mapping } from "../../model/scenario/expression.js";
import { childExpressions, rewriteAt } from "../../model/scenario/expression.js";
import { configFlaw } from "../../model/scenario/flaws.js";
import type { ModuleScenario } from "../../model/scenario/scenario.js";
import { asMapping, jsonOf } from "../../model/scenario/variables.js";
import type { Path } from "../../model/values/path.js";
import { editsStayLocal } from "../../properties/module/edits-stay-local.js";
import { inputsTakeEffect } from "../../properties/module/inputs-take-effect.js";
import { lookup, mapValues } from "../../support/records.js";

/** The most parts of an input that are tried without. */
const MOST_TRIES = 300;

/** A customary variable with a longer value than this is cut down too. */
const SHORT_TEXT = 200;

/**
 * The step of a violation, without all that makes no difference to the estimate of its line: which of the expressions
 * there are evaluated, and which of those are empty, false or in error. What the module can't do without stays.
 */
export function sketchOf(
  scenario: ModuleScenario,
  violation: Violation,
  tree: ModuleTree,
  customary: readonly string[],
): ModuleScenario | undefined {
  const { property, step, resource, facts } = violation;
  const sites = facts?.source && property !== inputsTakeEffect.name ? sitesAt(facts.source, tree) : [];
  if (sites.length === 0) return undefined;
  // An edit needs the step before it, and its variable as it is.
  const edited = property === editsStayLocal.name ? resource?.replace("var.", "") : undefined;
  const last = asMapping(scenario.steps[step] ?? {});
  const isKept = (name: string, value: Expression): boolean =>
    name === edited ||
    (customary.includes(name) &&
      value.kind !== "mapping" &&
      !isEmpty(value) &&
      JSON.stringify(jsonOf(value)).length <= SHORT_TEXT);
  const sought = estimateAt(sites, tree, last);
  const failures = (input: Mapping): number => failuresIn(tree, estimatorFor(tree, input)).length;
  const allowed = failures(last);

  let [input, left] = [last, MOST_TRIES];
  const lessen = (path: Path, value: Expression): void => {
    for (const [key, child] of childExpressions(value).toReversed()) {
      if (left-- <= 0 || (path.length === 0 && isKept(String(key), child))) continue;
      const less = rewriteAt(input, [...path, key], () => undefined) as Mapping;
      if (
        !configFlaw(scenario.variables, less) &&
        estimateAt(sites, tree, less) === sought &&
        failures(less) <= allowed
      )
        input = less;
      else lessen([...path, key], child);
    }
  };
  lessen([], input);

  const before =
    edited === undefined ? [] : [put(input, edited, lookup(scenario.steps[step - 1] ?? {}, edited)) as Mapping];
  const steps = [...before, input].map(({ entries }) => entries);
  const fields = mapValues(scenario.variables.fields, (field, name) =>
    steps.some((one) => lookup(one, name)) ? field : undefined,
  );
  return { ...scenario, variables: { kind: "object", fields }, steps };
}

function estimateAt(sites: readonly ExprSite[], tree: ModuleTree, input: Mapping): string {
  const root = estimatorFor(tree, input);
  const values = sites.map(({ scope, expr }) => {
    const guesses = scopesBehind(scope.guards, root).map((one) => one.guess(expr));
    return [...new Set(guesses.map((value) => (value === undefined ? "?" : isOn(value))))].sort();
  });
  const absent = sites.flatMap(withoutItsBlock).map((route) => distanceTo(route, root) === 0);
  return JSON.stringify([values, absent, failsValidation(tree, input)]);
}

/** Whether the line of a violation most likely ends in an error, in its step of a scenario. */
export function isForeseen({ steps }: ModuleScenario, { step, facts }: Violation, tree: ModuleTree): boolean {
  const sites = facts?.source ? sitesAt(facts.source, tree).filter(({ parents }) => parents.length === 0) : [];
  return failuresIn(tree, estimatorFor(tree, asMapping(steps[step] ?? {}), countedReference), sites).length > 0;
}
