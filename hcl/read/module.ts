import type { Ignore } from "../../model/values/path.js";
import type { Dictionary } from "../../support/records.js";
import { type Block, type Body, blocksIn, isBody, stringsIn } from "./blocks.js";
import { readIgnores } from "./ignores.js";

/** What one directory declares, with its override files merged in. */
export interface Module {
  /** Resources and data sources. */
  readonly resources: readonly Resource[];
  /** Ephemeral resources, actions and checks: they refer to other things, and are in no state. */
  readonly transients: readonly { readonly address: string; readonly body: Body }[];
  readonly removals: readonly Block[];
  readonly calls: readonly Block[];
  readonly outputs: readonly Block[];
  readonly variables: readonly Block[];
  /** The `provider` and `import` blocks. */
  readonly steering: readonly Block[];
  readonly locals: Body;
  readonly requiredProviders: Body;
  /** The constraints on the engine's version. */
  readonly requiredVersions: readonly string[];
}

export interface Resource {
  readonly path: string;
  /** The type's name, after `data.` for a data source. */
  readonly type: string;
  /** Within its module. */
  readonly address: string;
  readonly body: Body;
  /** The bodies of its block and of those that override it. */
  readonly versions: readonly Body[];
  readonly isInCheck: boolean;
  readonly lifecycle: Body;
  readonly ignore?: Ignore;
}

/** A module where it stands in a configuration. */
export interface ModuleTree {
  readonly module: Module;
  /** What its addresses start with: nothing at the root, else `module.a.module.b.`. */
  readonly prefix: string;
  readonly children: readonly { readonly call: Block; readonly tree: ModuleTree }[];
}

const OVERRIDE_FILE = /(^|[/_])override\.(tf|tofu)(\.json)?$/;

/** `files` are in the order of their names. */
export async function readModule(files: readonly Block[]): Promise<Module> {
  const isOverride = ({ path }: Block): number => Number(OVERRIDE_FILE.test(path));
  const ordered = files.toSorted((a, b) => isOverride(a) - isOverride(b));
  const all = (type: string, labelCount: number): Block[] => inside(ordered, type, labelCount);
  const inChecks = inside(all("check", 1), "data", 2);
  const addressed = (type: string, labelCount: number): Module["transients"] =>
    all(type, labelCount).map(({ labels, body }) => ({ address: [type, ...labels].join("."), body }));
  return {
    resources: await Promise.all([
      ...withOverrides(all("resource", 2)).map((blocks) => readResource(blocks, "")),
      ...withOverrides([...all("data", 2), ...inChecks]).map((blocks) =>
        readResource(
          blocks,
          "data.",
          blocks.some((block) => inChecks.includes(block)),
        ),
      ),
    ]),
    transients: [...addressed("ephemeral", 2), ...addressed("action", 2), ...addressed("check", 1)],
    removals: all("removed", 0),
    calls: withOverrides(all("module", 1)).map(merged),
    outputs: withOverrides(all("output", 1)).map(merged),
    variables: withOverrides(all("variable", 1)).map(merged),
    steering: [...all("provider", 1), ...all("import", 0)],
    locals: mergedBody(all("locals", 0)),
    requiredProviders: mergedBody(inside(all("terraform", 0), "required_providers", 0)),
    requiredVersions: all("terraform", 0).flatMap(({ body }) => stringsIn(body.required_version)),
  };
}

/** A tree and everything that it calls, at any depth. */
export function treesIn(tree: ModuleTree): ModuleTree[] {
  return [tree, ...tree.children.flatMap((child) => treesIn(child.tree))];
}

/** By the address of each resource that has any. */
export function ignoresIn(root: ModuleTree): Dictionary<Ignore> {
  return Object.fromEntries(
    treesIn(root).flatMap(({ module, prefix }) =>
      module.resources.flatMap(({ address, ignore }) => (ignore ? [[prefix + address, ignore]] : [])),
    ),
  );
}

/** A block, and after it those that override it. */
type Versions = readonly [Block, ...Block[]];

function withOverrides(blocks: readonly Block[]): Versions[] {
  const groups = new Map<string, Versions>();
  for (const block of blocks) {
    const earlier = groups.get(block.labels.join("."));
    groups.set(block.labels.join("."), earlier ? [...earlier, block] : [block]);
  }
  return [...groups.values()];
}

async function readResource(versions: Versions, mode: "" | "data.", isInCheck: boolean = false): Promise<Resource> {
  const [{ path, labels }] = versions;
  const bodies = versions.map(({ body }) => body);
  const address = mode + labels.join(".");
  const lifecycles = inside(versions, "lifecycle", 0);
  const ignoring = lifecycles.findLast((block) => "ignore_changes" in block.body);
  const ignore = ignoring && (await readIgnores(ignoring.body.ignore_changes, `${ignoring.path}: ${address}`));
  return {
    path,
    type: mode + labels[0],
    address,
    body: bodies.reduce(overridden),
    versions: bodies,
    isInCheck,
    lifecycle: mergedBody(lifecycles),
    ignore,
  };
}

/** Nested blocks replace all those of their type, whether either is written out or `dynamic`. */
function overridden(base: Body, override: Body): Body {
  const generated = ({ dynamic }: Body): [string, unknown][] => [dynamic].flat().filter(isBody).flatMap(Object.entries);
  const replaced = [...Object.keys(override), ...generated(override).map(([type]) => type)];
  const isKept = ([name]: [string, unknown]): boolean => !replaced.includes(name);
  const dynamic = [...generated(base).filter(isKept), ...generated(override)];
  return {
    ...Object.fromEntries(Object.entries(base).filter(isKept)),
    ...override,
    dynamic: dynamic.map(([type, blocks]) => ({ [type]: blocks })),
  };
}

function inside(parents: readonly Block[], type: string, labelCount: number): Block[] {
  return parents.flatMap((parent) => blocksIn(parent, type, labelCount));
}

function merged(versions: Versions): Block {
  return { ...versions[0], body: mergedBody(versions) };
}

function mergedBody(blocks: readonly Block[]): Body {
  return Object.fromEntries(blocks.flatMap(({ body }) => Object.entries(body)));
}
