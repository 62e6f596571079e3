import { repetitionGraph } from "../../hcl/read/graph.js";
import { sourceOf } from "../../hcl/read/module.js";
import { scopeInside, scopesIn } from "../../hcl/read/sites.js";
import { labelIn } from "../../hcl/tree/block.js";
import type { Folder } from "../../loader/prepare.js";
import type { ModuleCoverage, Reach } from "../../model/findings/module-coverage.js";
import type { ModuleScenario } from "../../model/scenario/scenario.js";
import type { Trace } from "../../model/trace/trace.js";
import { someOf } from "../../reports/text.js";
import { lookup } from "../../support/records.js";
import type { ModuleInputs } from "./inputs/inputs.js";

/** The blocks that had an instance in a case, and the variables that it set in an input that was planned. */
export function reachedIn({ steps }: Trace, scenario: ModuleScenario): string[] {
  const reached = steps.flatMap(({ plan, index }) =>
    plan
      ? [
          ...[...plan.changes, ...plan.reads].map(({ resource }) => resource),
          ...Object.keys(scenario.steps[index] ?? {}).map((name) => `var.${name}`),
        ]
      : [],
  );
  return [...new Set(reached)];
}

/** All that there is to reach in a module, each with what would most likely keep it from being reached. */
export function coverageOf({ first: { tree }, fixed }: Folder, { guide }: ModuleInputs): ModuleCoverage {
  const graph = repetitionGraph(tree);
  const held = {
    ...Object.fromEntries(guide.shapeless.map((name) => [name, "has no shape that anything shows"])),
    ...fixed,
  };
  const blocks = scopesIn(tree).flatMap((scope) =>
    scope.tree.module.resources.map(({ address: own, block }): Reach => {
      const address = scope.tree.prefix + own;
      const guard = scopeInside(block, scope)
        .guards.flatMap((one) => (one.kind === "call" ? [] : one.expr.text))
        .at(-1);
      const waitsFor = graph
        .variablesBehind([address])
        .filter((name) => lookup(held, name))
        .map((name) => `var.${name}`);
      const why =
        guard === undefined
          ? "no input could be planned"
          : `no input that could be planned gave it an instance by ${guard.replace(/\s+/g, " ")}`;
      return {
        address,
        ...sourceOf(tree, block),
        reached: false,
        cases: 0,
        why: why + (waitsFor.length > 0 ? `. Held fixed: ${someOf(waitsFor)}` : ""),
      };
    }),
  );
  const variables = tree.module.variables.map((block): Reach => {
    const reason = lookup(held, labelIn(block));
    const why = reason ? `it is held fixed, since it ${reason}` : "no input that could be planned set it";
    return { address: `var.${labelIn(block)}`, ...sourceOf(tree, block), reached: false, cases: 0, why };
  });
  return { blocks, variables };
}
