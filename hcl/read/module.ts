import { dirname, relative } from "node:path";
import type { Ignore } from "../../model/values/path.js";
import { schemaKey } from "../../model/values/schema.js";
import { descendants } from "../../support/graph.js";
import type { Dictionary } from "../../support/records.js";
import { groupBy } from "../../support/records.js";
import { type Block, blocksIn, labelIn, lineAt, only, sets, settingOf, settingsOf, stringsIn } from "../tree/block.js";
import type { Expr, Range } from "../tree/expr.js";
import { readIgnores } from "./ignores.js";

/** What one directory declares, with its override files merged in. */
export interface Module {
  /** As they are written. */
  readonly files: readonly Block[];
  /** Resources and data sources. */
  readonly resources: readonly Resource[];
  /** Ephemeral resources, actions and checks: they refer to other things, and are in no state. */
  readonly transients: readonly Block[];
  readonly removals: readonly Block[];
  readonly calls: readonly Block[];
  readonly outputs: readonly Block[];
  readonly variables: readonly Block[];
  /** The `provider` and `import` blocks. */
  readonly steering: readonly Block[];
  readonly locals: Dictionary<Expr>;
  readonly requiredProviders: Dictionary<Expr>;
  /** The constraints on the engine's version. */
  readonly requiredVersions: readonly string[];
}

export interface Resource {
  /** The type's name, after `data.` for a data source. */
  readonly type: string;
  /** Within its module. */
  readonly address: string;
  readonly block: Block;
  /** Its block as it is written, and those that override it. */
  readonly versions: readonly Block[];
  readonly isInCheck: boolean;
  readonly lifecycle: Dictionary<Expr>;
  readonly ignore?: Ignore;
}

/** A module where it stands in a configuration. */
export interface ModuleTree {
  readonly module: Module;
  /** What its addresses start with: nothing at the root, else `module.a.module.b.`. */
  readonly prefix: string;
  readonly children: readonly { readonly call: Block; readonly tree: ModuleTree }[];
}

export const OVERRIDE_FILE: RegExp = /(^|[/_])override\.(tf|tofu)(\.json)?$/;

/** `files` are in the order of their names. */
export function readModule(files: readonly Block[]): Module {
  const isOverride = ({ file }: Block): number => Number(OVERRIDE_FILE.test(file.path));
  const ordered = files.toSorted((a, b) => isOverride(a) - isOverride(b));
  const all = (...types: string[]): Block[] => types.flatMap((type) => blocksIn(ordered, type));
  const versionsIn = (blocks: readonly Block[]): Block[][] => [...groupBy(blocks, addressIn).values()];
  const merged = (type: string): Block[] => versionsIn(all(type)).map((versions) => versions.reduce(overridden));
  const inChecks = blocksIn(all("check"), "data");
  return {
    files,
    resources: versionsIn([...all("resource", "data"), ...inChecks]).map((versions) =>
      readResource(
        versions,
        versions.some((block) => inChecks.includes(block)),
      ),
    ),
    transients: all("ephemeral", "action", "check"),
    removals: all("removed"),
    calls: merged("module"),
    outputs: merged("output"),
    variables: merged("variable"),
    steering: all("provider", "import"),
    locals: settingsOf(all("locals")),
    requiredProviders: settingsOf(blocksIn(all("terraform"), "required_providers")),
    requiredVersions: stringsIn(all("terraform").map((block) => settingOf(block, "required_version"))),
  };
}

/** A top-level block's address within its module. */
export function addressIn({ type, labels }: Block): string {
  return [...(type === "resource" ? [] : [type]), ...labels].join(".");
}

/** What decides which instances a resource or a module call has. */
export function repetitionOf(block: Block): Expr | undefined {
  return (
    settingOf(block, "count") ?? settingOf(block, "for_each") ?? settingOf(blocksIn(block, "lifecycle")[0], "enabled")
  );
}

/** A tree and everything that it calls, at any depth. */
export function treesIn(root: ModuleTree): ModuleTree[] {
  return descendants(root, ({ children }) => children.map(({ tree }) => tree));
}

/** Each resource and data source of a tree, with its whole address. */
export function resourcesIn(root: ModuleTree): (Resource & { readonly prefix: string })[] {
  return treesIn(root).flatMap(({ module, prefix }) =>
    module.resources.map((resource) => ({ ...resource, prefix, address: prefix + resource.address })),
  );
}

export function filesOfTree(root: ModuleTree): Block[] {
  return [...new Set(treesIn(root).flatMap(({ module }) => module.files))];
}

/** By the address of each resource that has any. */
export function ignoresIn(root: ModuleTree): Dictionary<Ignore> {
  return Object.fromEntries(resourcesIn(root).flatMap(({ address, ignore }) => (ignore ? [[address, ignore]] : [])));
}

function readResource(versions: readonly Block[], isInCheck: boolean): Resource {
  const block = versions.reduce(overridden);
  const address = addressIn(block);
  const lifecycle = settingsOf(blocksIn(versions, "lifecycle"));
  const ignore = lifecycle.ignore_changes && readIgnores(lifecycle.ignore_changes, `${block.file.path}: ${address}`);
  return {
    type: schemaKey(labelIn(block), block.type === "data"),
    address,
    block,
    versions,
    isInCheck,
    lifecycle,
    ignore,
  };
}

/** Nested blocks replace all those of their type, whether either is written out or `dynamic`. */
function overridden(base: Block, override: Block): Block {
  const { attributes, blocks } = only(base, (name) => !sets(override, name));
  return { ...base, attributes: [...attributes, ...override.attributes], blocks: [...blocks, ...override.blocks] };
}

/** The file and line of a block, or of a part of it, from the root module's folder. */
export function sourceOf(root: ModuleTree, { file, start }: Block, part?: Range): { file: string; line: number } {
  return {
    file: relative(dirname(root.module.files[0]?.file.path ?? ""), file.path),
    line: lineAt(file, part?.start ?? start),
  };
}
