import type { Dictionary } from "../../support/records.js";
import { stringsIn } from "./blocks.js";
import { type ModuleTree, type Resource, treesIn } from "./module.js";
import { namedIn, sourcesBehind, sourcesOf } from "./references.js";

const READS_FILE = /\b(?:file(?:set|exists|base64|md5|sha\d+|base64sha\d+)?|templatefile)\s*\(/g;

/**
 * The root variables that decide where a run acts, each with the reason. A random region would leave objects behind,
 * and a random path would read or remove the wrong file. In a simulation, only the engine's own functions act.
 */
export function steeringVariables(
  root: ModuleTree,
  actsOutside: (resource: Resource) => boolean,
  isSimulated: boolean = false,
): Dictionary<string> {
  const trees = treesIn(root);
  const named = trees.flatMap((tree) => namedIn(tree, ({ body }) => body));
  const reaching = (reason: string, partOf: (tree: ModuleTree) => unknown): [string, string][] => {
    const start = trees.flatMap((tree) => sourcesOf(partOf(tree), tree.prefix));
    return sourcesBehind(start, named).flatMap((address) =>
      address.startsWith("var.") ? [[address.slice("var.".length), reason] as [string, string]] : [],
    );
  };
  const acting = (): [string, string][] => [
    ...reaching("reaches a provider block or an import", ({ module }) => module.steering.map(({ body }) => body)),
    ...reaching("reaches a provisioner or a resource that acts outside the copy", ({ module }) =>
      module.resources.filter(actsOutside).map(({ body }) => body),
    ),
    ...reaching("reaches the path of a file", ({ module }) =>
      module.resources.filter(({ type }) => /^data\.local_\w*file$/.test(type)).map(({ body }) => body.filename),
    ),
  ];
  const reading = reaching("reaches the path of a file", ({ module }) => {
    const blocks = [...module.resources, ...module.outputs, ...module.calls, ...module.transients];
    return [module.locals, ...blocks.map(({ body }) => body)].flatMap(pathsIn);
  });
  return Object.fromEntries([...reading, ...(isSimulated ? [] : acting())]);
}

/** The expressions that the paths given to file functions are made of. */
function pathsIn(body: Resource["body"]): unknown[] {
  return stringsIn(body).flatMap((text) =>
    [...text.matchAll(READS_FILE)].flatMap(({ 0: call, index }) => {
      const path = argumentsFrom(text.slice(index + call.length), call.startsWith("fileset") ? 2 : 1);
      const symbols = [...text.matchAll(/\bfor\s+([\w\s,-]+?)\s+in\b([^:]*)/g)].flatMap(([, names = "", collection]) =>
        (names.match(/[\w-]+/g) ?? []).some((name) => new RegExp(`\\b${name}\\b`).test(path)) ? [collection] : [],
      );
      return [path, symbols, /\beach\./.test(path) ? body.for_each : []];
    }),
  );
}

function argumentsFrom(text: string, count: number): string {
  let [depth, left] = [0, count];
  for (const { 0: mark, index } of text.matchAll(/[()[\]{},]/g)) {
    depth += "([{".includes(mark) ? 1 : mark === "," ? 0 : -1;
    if (depth < 0 || (depth === 0 && mark === "," && --left === 0)) return text.slice(0, index);
  }
  return text;
}
