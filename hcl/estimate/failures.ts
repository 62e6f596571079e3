import { weaklyMemoized } from "../../support/records.js";
import type { ModuleTree } from "../read/module.js";
import type { ExprSite, Guard } from "../read/sites.js";
import { exprSitesIn } from "../read/sites.js";
import { exprsIn } from "../tree/expr.js";
import type { Estimator } from "./estimator.js";

/** An argument that only hands on a value can't fail. */
const mayFail = ({ expr, blocks: [top], attribute }: ExprSite): boolean =>
  !["variable", "terraform", "moved"].includes(top.type) &&
  !/^(depends_on|ignore_changes|providers?|condition)$/.test(attribute.name) &&
  exprsIn(expr).some(
    (one) => one.kind === "call" || one.kind === "template" || ("steps" in one && one.steps.length > 1),
  );

const fallibleIn = weaklyMemoized((root: ModuleTree) =>
  exprSitesIn(root).filter((site) => site.parents.length === 0 && mayFail(site)),
);

/** The scopes in which the engine evaluates what stands behind these guards. */
export function scopesBehind(guards: readonly Guard[], root: Estimator): Estimator[] {
  return guards.reduce((outer, guard) => outer.flatMap((one) => one.past(guard)), [root]);
}

/** The arguments of a module, or of those in `among`, that most likely end in an error . */
export function failuresIn(
  tree: ModuleTree,
  root: Estimator,
  among: readonly ExprSite[] = fallibleIn(tree),
): ExprSite[] {
  const entered = new Map<Guard | undefined, Estimator[]>([[undefined, [root]]]);
  const scopesOf = (guards: readonly Guard[]): Estimator[] => {
    const last = guards.at(-1);
    const scopes = entered.get(last) ?? scopesOf(guards.slice(0, -1)).flatMap((one) => one.past(last as Guard));
    entered.set(last, scopes);
    return scopes;
  };
  return among.filter(({ expr, scope }) => scopesOf(scope.guards).some((one) => one.fails(expr)));
}

const preconditionsIn = weaklyMemoized((root: ModuleTree) =>
  exprSitesIn(root).filter(
    ({ parents, blocks, attribute }) =>
      parents.length === 0 && attribute.name === "condition" && blocks.at(-1)?.type === "precondition",
  ),
);

export function failsPrecondition(tree: ModuleTree, root: Estimator): boolean {
  return preconditionsIn(tree).some(({ expr, scope }) =>
    scopesBehind(scope.guards, root).some((one) => one.guess(expr) === false),
  );
}
