import { childType, fieldsOf, typesIn } from "../../model/values/type.js";
import type { Dictionary } from "../../support/records.js";
import { groupBy, lookup, uniqueBy } from "../../support/records.js";
import type { Piece } from "../tree/block.js";
import { settingOf } from "../tree/block.js";
import type { Expr } from "../tree/expr.js";
import { argumentsOf, entriesOf, operandsOf, stringIn } from "../tree/expr.js";
import { ReferenceGraph } from "./graph.js";
import type { Module, ModuleTree, Resource } from "./module.js";
import { treesIn } from "./module.js";
import { referentOf, sourcesOf } from "./references.js";
import type { Scope } from "./sites.js";
import { definitionOf, exprSitesIn, scopeOfOperand } from "./sites.js";
import { readVariables } from "./variables.js";

export const FILE_FUNCTIONS: RegExp = /^(file(set|exists|base64|md5|sha\d+|base64sha\d+)?|templatefile)$/;

interface Origin {
  readonly variable: string;
  readonly field?: string;
}

/**
 * The root variables that decide where a run acts, each with the reason. A random region would leave objects behind,
 * and a random path would read or remove the wrong file. In a simulation, only the engine's own functions act.
 */
export function steeringVariables(
  root: ModuleTree,
  actsOutside: (resource: Resource) => boolean,
  isSimulated: boolean = false,
  templates: readonly string[] = [],
): Dictionary<string> {
  const [graph, fields] = [new ReferenceGraph(root), pathFields(root, templates)];
  const reaching = (reason: string, partOf: (module: Module) => Piece): [string, string][] =>
    graph
      .variablesBehind(treesIn(root).flatMap(({ module, prefix }) => sourcesOf(partOf(module), prefix)))
      .map((name) => [name, `reaches ${reason}`]);
  const acting = (): [string, string][] => [
    ...reaching("a provider block or an import", ({ steering }) => steering),
    ...reaching("a provisioner or a resource that acts outside the copy", ({ resources }) =>
      resources.filter(actsOutside).map(({ block }) => block),
    ),
    ...reaching("the path of a file", ({ resources }) =>
      resources
        .filter(({ type }) => /^data\.local_\w*file$/.test(type))
        .map(({ block }) => settingOf(block, "filename")),
    ),
  ];
  return Object.fromEntries([
    ...reaching("a module's source", ({ calls }) =>
      calls.map((call) => [settingOf(call, "source"), settingOf(call, "version")]),
    ),
    ...pathOrigins(root, templates).flatMap(({ variable }) =>
      lookup(fields, variable) ? [] : [[variable, "reaches the path of a file"]],
    ),
    ...(isSimulated ? [] : acting()),
  ]);
}

/** The root variables that the paths given to file functions are made of, each with the attribute that is, if only that. */
function pathOrigins(root: ModuleTree, templates: readonly string[]): Origin[] {
  // Nothing says which files are templates. If any reads a file, whatever a template is given may be its path.
  const isNested = templates.some((text) => /[$%]\{[^}]*\b(template)?file\w*\(/.test(text));
  const graph = new ReferenceGraph(root);
  const seen = new Set<string>();
  const origins = (expr: Expr, scope: Scope, field?: string): Origin[] => {
    const picked = field === undefined ? undefined : lookup(entriesOf(expr), field);
    if (picked) return origins(picked, scope);
    const [table, key, ...fallback] = argumentsOf(expr, "lookup");
    if (table)
      return [
        ...origins(table, scope, stringIn(key) ?? field),
        ...fallback.flatMap((one) => origins(one, scope, field)),
      ];
    // A condition or a key only chooses among paths, and makes up none.
    if (expr.kind !== "reference")
      return valueOperands(expr, field === undefined).flatMap((one) =>
        origins(one, scopeOfOperand(one, expr, scope), field),
      );
    const names = [expr.root, ...expr.steps.flatMap((step) => (step.kind === "attribute" ? step.name : []))];
    const binding = lookup(scope.symbols, expr.root);
    const inner = names.slice(!binding || binding.holds === "both" ? 2 : 1).at(-1) ?? field;
    const isKey = binding?.holds === "key" || (binding?.holds === "both" && names[1] === "key");
    if (binding) return origins(binding.collection, binding.scope, isKey ? undefined : inner);
    const address = scope.tree.prefix + referentOf(names);
    if (seen.has(`${address} ${inner}`)) return [];
    seen.add(`${address} ${inner}`);
    const definition = definitionOf(names, scope);
    if (definition) return origins(...definition, inner);
    return graph
      .variablesBehind([address])
      .map((variable) => ({ variable, field: address === `var.${variable}` ? inner : undefined }));
  };
  return exprSitesIn(root).flatMap(({ expr, scope }) =>
    expr.kind === "call" && FILE_FUNCTIONS.test(expr.name)
      ? expr.args
          .slice(0, expr.name === "fileset" || (isNested && expr.name === "templatefile") ? 2 : 1)
          .flatMap((path) => origins(path, scope))
      : [],
  );
}

/** By variable, the attributes that reach a file's path where the rest of it does not, and that an input can leave out. */
export function pathFields(root: ModuleTree, templates: readonly string[]): Dictionary<string[]> {
  const { type } = readVariables(root.module.variables);
  const canLeaveOut = ({ variable, field }: Origin): boolean => {
    const types = typesIn(childType(type, variable));
    const declared = types.flatMap((one) => lookup(fieldsOf(one), field ?? "") ?? []);
    return (
      field !== undefined &&
      (declared.length > 0 || types.includes("dynamic")) &&
      !declared.some(({ presence }) => presence)
    );
  };
  const byVariable = [...groupBy(pathOrigins(root, templates), ({ variable }) => variable)].filter(([, all]) =>
    all.every(canLeaveOut),
  );
  return Object.fromEntries(
    byVariable.map(([variable, all]) => [variable, uniqueBy(all.map(({ field }) => String(field)))]),
  );
}

function valueOperands(expr: Expr, hasKeys: boolean): readonly Expr[] {
  if (expr.kind === "conditional") return [expr.ifTrue, expr.ifFalse];
  if (expr.kind === "for") return expr.key && hasKeys ? [expr.key, expr.result] : [expr.result];
  return expr.kind === "access" ? [expr.source] : operandsOf(expr);
}
