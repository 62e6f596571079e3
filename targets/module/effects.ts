import { repetitionGraph } from "../../hcl/read/graph.js";
import type { ModuleTree } from "../../hcl/read/module.js";
import { resourcesIn, sourceOf } from "../../hcl/read/module.js";
import { sourcesOf } from "../../hcl/read/references.js";
import type { ExprSite } from "../../hcl/read/sites.js";
import { exprSitesIn, ownerOf } from "../../hcl/read/sites.js";
import { readVariables } from "../../hcl/read/variables.js";
import type { Expr } from "../../hcl/tree/expr.js";
import { jsonOf } from "../../model/scenario/variables.js";
import type { OffSwitch, Sink } from "../../model/trace/module.js";
import { childType } from "../../model/values/type.js";
import type { Dictionary } from "../../support/records.js";
import { groupBy, lookup, mapValues, memoized, uniqueBy } from "../../support/records.js";

/** With these, an unknown argument gives an unknown result whatever the others are. */
const PASSES_ON = /^(format|join|jsonencode|yamlencode|concat|replace)$/;
const NOT_PLANNED = ["lifecycle", "provisioner", "connection", "dynamic", "timeouts"];
const META_ARGUMENTS = ["count", "for_each", "provider", "providers", "depends_on"];

/** The names that are an off switch wherever they guard half of the blocks, and those that must guard nearly all. */
const SWITCHES = { plain: /^(module_)?(create|enabled?)$/, named: /^create_/, mostOf: 0.8, leastBlocks: 4 };

/**
 * For each variable that nothing else can keep from having an effect, all the places that it goes to. A variable under a
 * condition on another, or one that is read where a plan does not show it, has none.
 */
export function sinksIn(root: ModuleTree): Dictionary<Sink[]> {
  const references = exprSitesIn(root).filter(
    ({ expr, scope, blocks: [top] }) =>
      expr.kind === "reference" && top.type !== "variable" && !lookup(scope.symbols, expr.root),
  );
  const readers = groupBy(references, ({ expr, scope }) => sourcesOf(expr, scope.tree.prefix)[0]);
  const begun = new Set<string>();
  const sinksOf = memoized((address): (Sink | undefined)[] => {
    if (begun.has(address)) return [undefined];
    begun.add(address);
    const whole = address.replace(/output\.[^.]+$/, "output.*");
    return [...new Set([address, whole])]
      .flatMap((one) => readers.get(one) ?? [])
      .flatMap((site) => {
        const {
          scope: {
            tree: { prefix },
          },
          blocks: [top, nested],
          attribute,
        } = site;
        if (!isUnconditional(site)) return [undefined];
        if (top.type === "locals" || (top.type === "output" && prefix !== "")) return sinksOf(ownerOf(site));
        if (top.type === "module") return sinksOf(`${ownerOf(site)}.var.${attribute.name}`);
        const source = sourceOf(root, top, attribute);
        const argument = top.type === "output" ? undefined : (nested?.type ?? attribute.name);
        return ["resource", "output"].includes(top.type) ? [{ place: ownerOf(site), argument, source }] : [undefined];
      });
  });
  return mapValues(readVariables(root.module.variables).type.fields, (field, name) => {
    const sinks = sinksOf(`var.${name}`);
    return !field.sensitive && sinks.length > 0 && sinks.every((sink) => sink !== undefined)
      ? uniqueBy(sinks)
      : undefined;
  });
}

function isUnconditional({ expr, parents, blocks, attribute }: ExprSite): boolean {
  const isPlanned =
    !blocks.some(({ type }) => NOT_PLANNED.includes(type) || type.endsWith("condition")) &&
    !META_ARGUMENTS.includes(attribute.name) &&
    !attribute.name.endsWith("_wo");
  const [own] = sourcesOf(expr, "");
  const passesOn = (parent: Expr): boolean =>
    ["template", "tuple", "object"].includes(parent.kind) || (parent.kind === "call" && PASSES_ON.test(parent.name));
  return (
    isPlanned &&
    [...parents, expr].every((part) => passesOn(part) || sourcesOf(part, "").every((source) => source === own))
  );
}

/** The variable by which a caller turns the whole module off, if it has one. */
export function offSwitchOf(root: ModuleTree): OffSwitch | undefined {
  const { type, defaults } = readVariables(root.module.variables);
  const graph = repetitionGraph(root);
  const blocks = resourcesIn(root)
    .filter(({ block }) => block.type === "resource")
    .map(({ address }) => ({ address, guards: graph.variablesBehind([address]) }));
  const share = (name: string): number => blocks.filter(({ guards }) => guards.includes(name)).length / blocks.length;
  const isOnByDefault = (name: string): boolean => jsonOf(lookup(defaults, name) ?? { kind: "null" }) === true;
  const bools = Object.keys(type.fields).filter((name) => childType(type, name) === "bool");
  const variable =
    bools.find((name) => SWITCHES.plain.test(name) && share(name) >= 0.5) ??
    bools.find(
      (name) =>
        SWITCHES.named.test(name) &&
        isOnByDefault(name) &&
        blocks.length >= SWITCHES.leastBlocks &&
        share(name) >= SWITCHES.mostOf,
    );
  if (variable === undefined) return undefined;
  const hasOwn = (guards: readonly string[]): boolean => !SWITCHES.plain.test(variable) && guards.length > 0;
  const unguarded = blocks.filter(({ guards }) => !guards.includes(variable));
  return {
    variable,
    separate: unguarded.filter(({ guards }) => hasOwn(guards)).map(({ address }) => address),
  };
}
