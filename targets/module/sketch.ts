import { basename } from "node:path";
import { estimatorFor, failsValidation } from "../../generators/module/aim.js";
import { withoutItsBlock } from "../../generators/module/goals.js";
import { distanceTo } from "../../hcl/estimate/distance.js";
import { scopesBehind } from "../../hcl/estimate/failures.js";
import { isOn } from "../../hcl/estimate/guess.js";
import type { ModuleTree } from "../../hcl/read/module.js";
import { sourceOf } from "../../hcl/read/module.js";
import type { ExprSite } from "../../hcl/read/sites.js";
import { exprSitesIn } from "../../hcl/read/sites.js";
import { lineAt } from "../../hcl/tree/block.js";
import type { Violation } from "../../model/findings/violation.js";
import type { Expression, Mapping } from "../../model/scenario/expression.js";
import { childExpressions, rewriteAt } from "../../model/scenario/expression.js";
import { configFlaw } from "../../model/scenario/flaws.js";
import type { ModuleScenario } from "../../model/scenario/scenario.js";
import { asMapping } from "../../model/scenario/variables.js";
import type { Path } from "../../model/values/path.js";
import { lookup, mapValues } from "../../support/records.js";

/** The most parts of an input that are tried without. */
const MOST_TRIES = 400;

/**
 * The step of a violation, without all that makes no difference to the estimate of its line: which of the expressions
 * there are evaluated, and which of those are empty, false or in error. The variables in `kept` stay.
 */
export function sketchOf(
  scenario: ModuleScenario,
  { step, facts }: Violation,
  tree: ModuleTree,
  kept: readonly string[],
): ModuleScenario | undefined {
  const { file, line = 0 } = facts?.source ?? {};
  const isOnLine = ({ attribute, blocks: [top] }: ExprSite): boolean => {
    const source = sourceOf(tree, top, attribute);
    return source.file === file && source.line <= line && lineAt(top.file, attribute.end) >= line;
  };
  const all = exprSitesIn(tree).filter(({ blocks: [top] }) => file?.endsWith(basename(top.file.path)));
  const attributes = new Set(
    all.filter((site) => site.parents.length === 0 && isOnLine(site)).map(({ attribute }) => attribute),
  );
  const sites = all.filter(({ attribute }) => attributes.has(attribute));
  if (sites.length === 0) return undefined;

  const routes = sites.flatMap(withoutItsBlock);
  const estimate = (input: Mapping): string => {
    const root = estimatorFor(tree, input);
    const values = sites.map(({ scope, expr }) => {
      const scopes = scopesBehind(scope.guards, root);
      return [
        ...new Set(scopes.map((one) => one.guess(expr)).map((value) => (value === undefined ? "?" : isOn(value)))),
      ].sort();
    });
    return JSON.stringify([values, routes.map((route) => distanceTo(route, root) === 0), failsValidation(tree, input)]);
  };
  let input = asMapping(scenario.steps[step] ?? {});
  const sought = estimate(input);
  let left = MOST_TRIES;
  const lessen = (path: Path, value: Expression): void => {
    for (const [key, child] of childExpressions(value).toReversed()) {
      if (left-- <= 0 || (path.length === 0 && kept.includes(String(key)))) continue;
      const less = rewriteAt(input, [...path, key], () => undefined) as Mapping;
      if (!configFlaw(scenario.variables, less) && estimate(less) === sought) input = less;
      else lessen([...path, key], child);
    }
  };
  lessen([], input);
  const fields = mapValues(scenario.variables.fields, (field, name) =>
    lookup(input.entries, name) ? field : undefined,
  );
  return { ...scenario, variables: { kind: "object", fields }, steps: [input.entries] };
}
