import { descendants } from "../../support/graph.js";
import type { Dictionary } from "../../support/records.js";
import type { Block, Piece } from "../tree/block.js";
import { callsTo, everyExprIn, settingOf } from "../tree/block.js";
import { exprsIn } from "../tree/expr.js";
import { ReferenceGraph } from "./graph.js";
import type { Module, ModuleTree, Resource } from "./module.js";
import { treesIn } from "./module.js";
import { iteratorOf, referencesOf, sourcesOf } from "./references.js";

export const FILE_FUNCTIONS: RegExp = /^(file(set|exists|base64|md5|sha\d+|base64sha\d+)?|templatefile)$/;

/**
 * The root variables that decide where a run acts, each with the reason. A random region would leave objects behind,
 * and a random path would read or remove the wrong file. In a simulation, only the engine's own functions act.
 */
export function steeringVariables(
  root: ModuleTree,
  actsOutside: (resource: Resource) => boolean,
  isSimulated: boolean = false,
): Dictionary<string> {
  const graph = new ReferenceGraph(root);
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
    ...reaching("the path of a file", ({ files }) => files.flatMap(({ blocks }) => blocks.map(pathsIn))),
    ...(isSimulated ? [] : acting()),
  ]);
}

/** The expressions that the paths given to file functions are made of. */
function pathsIn(block: Block): Piece {
  return callsTo(FILE_FUNCTIONS, block).map((call) => {
    const path = call.args.slice(0, call.name === "fileset" ? 2 : 1);
    const roots = referencesOf(path).map(({ names }) => names[0]);
    const loops = everyExprIn(block).flatMap((expr) =>
      expr.kind === "for" && expr.symbols.some((name) => roots.includes(name)) && exprsIn(expr).includes(call)
        ? expr.collection
        : [],
    );
    const generators = descendants(block, ({ blocks }) => blocks).filter((one) =>
      roots.includes(one.type === "dynamic" ? iteratorOf(one) : "each"),
    );
    return [path, loops, generators.map((one) => settingOf(one, "for_each"))];
  });
}
