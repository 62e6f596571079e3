import { realpathSync, statSync } from "node:fs";
import { basename, join, relative } from "node:path";
import type { ModuleRecord, PreparedStep } from "../engine/batch/prepared-case.js";
import { volatilePlaces } from "../hcl/read/flow.js";
import {
  filesOfTree,
  ignoresIn,
  type Module,
  type ModuleTree,
  type Resource,
  readModule,
  resourcesIn,
  treesIn,
} from "../hcl/read/module.js";
import {
  simulatedProviderBlocks,
  withoutOutwardBlocks,
  withoutSafeguards,
  withoutSettings,
} from "../hcl/read/offline.js";
import { provisionersIn } from "../hcl/read/provisioners.js";
import { providerBlocksFor, type Requirement, requirementsOf } from "../hcl/read/requirements.js";
import { declaredSecrets } from "../hcl/read/secrets.js";
import { staticPath } from "../hcl/read/static-path.js";
import { FILE_FUNCTIONS, pathFields, steeringVariables } from "../hcl/read/steering.js";
import { structureOf } from "../hcl/read/structure.js";
import { paragraphs } from "../hcl/syntax.js";
import {
  type Block,
  callsTo,
  everyExprIn,
  labelIn,
  type Source,
  sets,
  settingOf,
  stringsIn,
} from "../hcl/tree/block.js";
import { edited } from "../hcl/tree/edit.js";
import { parseFile } from "../hcl/tree/parse.js";
import { type Release, releaseName } from "../model/release.js";
import { InputError } from "../support/errors.js";
import type { Dictionary } from "../support/records.js";
import { assertionFiles } from "./assertions.js";
import { FolderCopy, type Place, VARIABLES_FILE, within } from "./copy.js";
import { actsOutside, imports, realEffects } from "./guards.js";
import { locateCall } from "./modules.js";
import type { FolderProviders } from "./providers.js";
import { refuseUnsimulated } from "./simulate.js";

const MAX_MODULE_CALLS = 1000;
export const REQUIREMENTS_FILE = "planfuzz.providers.tf.json";
/** The provider configurations that a module expects from its caller. */
export const ALIASES_FILE = "planfuzz.aliases.tf.json";
const READS_FILES = /^(local_(sensitive_)?file|archive_file)$/;

export interface FolderStep {
  readonly step: PreparedStep;
  readonly resources: readonly Resource[];
  /** Of its resources, without instance keys. */
  readonly addresses: readonly string[];
  /** The root module's, and why some must not be fuzzed, by name. */
  readonly variables: readonly Block[];
  readonly steering: Dictionary<string>;
  /** By variable, the attributes that must not be, where the rest of it may. */
  readonly pathFields: Dictionary<readonly string[]>;
  readonly tree: ModuleTree;
  /** The root module's. */
  readonly requirements: readonly Requirement[];
  /** What would really happen, whatever the providers are, and what if any is not offline. */
  readonly effects: readonly string[];
  readonly imports: readonly string[];
  /** Those of its modules. */
  readonly folders: readonly string[];
  /** The root module as it is written. */
  readonly hcl: readonly string[];
}

interface Loaded {
  readonly place: Place;
  readonly module: Module;
}

export interface StepOptions {
  /** Set for another version of the module, which need not have every variable that is set. */
  readonly role?: "upgraded" | "baseline";
  readonly simulate?: boolean;
  /** Set where its variables are to be fuzzed, and the assertions beside it checked. */
  readonly module?: string;
}

/** Reads a root module and all that it calls. The copy keeps each file's whole path, so that `../` still resolves. */
export function readStep(
  directory: string,
  release: Release,
  providers: FolderProviders,
  options: StepOptions,
  copyAt: string = realpathSync(directory),
): FolderStep {
  return new StepReader({ path: directory, copy: relative("/", copyAt) }, release, providers, options).read();
}

class StepReader {
  private readonly copy: FolderCopy;
  private readonly loaded: Map<string, Loaded> = new Map();
  private readonly records: ModuleRecord[] = [];
  private readonly unguarded: Map<string, string> = new Map();

  constructor(
    private readonly root: Place,
    private readonly release: Release,
    private readonly providers: FolderProviders,
    private readonly options: StepOptions,
  ) {
    this.copy = new FolderCopy(release);
  }

  read(): FolderStep {
    const { root, records } = this;
    const tree = this.readTree(root, [], []);
    this.copy.addVariables(root);
    this.copyDataFiles(root);
    const { simulate, module: isFuzzed } = this.options;
    const requirements = requirementsOf(tree.module);
    const provider = providerBlocksFor(requirements);
    if (simulate && provider.length > 0)
      this.copy.files.set(join(root.copy, ALIASES_FILE), JSON.stringify({ provider }));
    const assertions =
      isFuzzed && this.options.role !== "upgraded" ? assertionFiles(root.path, tree.module.outputs) : [];
    for (const [name, text] of assertions) this.copy.files.set(join(root.copy, name), text);
    const files = Object.fromEntries(this.copy.files);
    const templates = Object.values(files).flatMap((content) => (typeof content === "string" ? [] : String(content)));
    const loaded = [...this.loaded.values()];
    return {
      step: {
        mode: "normal",
        ignores: ignoresIn(tree),
        declared: {
          isSimulated: simulate || undefined,
          volatile: volatilePlaces(tree, templates),
          sensitive: declaredSecrets(tree, templates),
          structure: structureOf(tree, this.release.product),
          provisioners: simulate ? undefined : provisionersIn(tree),
        },
        isReprinted: !isFuzzed,
        directory: root.copy,
        listsFiles: callsTo(/^fileset$/, filesOfTree(tree)).length > 0,
        unguarded: Object.fromEntries(this.unguarded),
        modules: () => records,
        files: () => files,
      },
      resources: treesIn(tree).flatMap(({ module }) => module.resources),
      addresses: resourcesIn(tree).map(({ address }) => address),
      variables: tree.module.variables,
      steering: steeringVariables(tree, actsOutside, simulate, templates),
      pathFields: pathFields(tree, templates),
      tree,
      requirements,
      effects: loaded.flatMap(({ module }) => realEffects(module)),
      imports: loaded.flatMap(({ module }) => imports(module)),
      folders: loaded.map(({ place }) => place.path),
      hcl: displayed(tree.module.files.map(({ file }) => file)),
    };
  }

  /** `names` are those of the calls that lead here. */
  private readTree(place: Place, names: readonly string[], callers: readonly string[]): ModuleTree {
    const { module } = this.load(place);
    const chain = [...callers, realpathSync(place.path)];
    const children = [];
    for (const call of module.calls) {
      const inner = [...names, call.labels[0] ?? ""];
      const Key = inner.join(".");
      const { place: target, source: Source, version: Version } = locateCall(call, Key, place, this.root);
      const refusal = (problem: string): InputError =>
        new InputError(`${call.file.path}: module "${call.labels[0]}" ${problem}`);
      if (this.records.push({ Key, Source, Version, Dir: relative(this.root.copy, target.copy) }) > MAX_MODULE_CALLS) {
        throw refusal(`takes the step over its limit of ${MAX_MODULE_CALLS} calls`);
      }
      if (!statSync(target.path, { throwIfNoEntry: false })?.isDirectory()) {
        throw refusal(`names ${target.path}, which is not a directory`);
      }
      if (chain.includes(realpathSync(target.path))) throw refusal("calls itself");
      children.push({ call, tree: this.readTree(target, inner, chain) });
    }
    return { module, prefix: names.map((name) => `module.${name}.`).join(""), children };
  }

  private load(place: Place): Loaded {
    const earlier = this.loaded.get(place.copy);
    if (earlier) return earlier;
    const sources = this.copy.readConfig(place.path);
    if (sources.length === 0) {
      throw new InputError(`${place.path} has no configuration files that ${releaseName(this.release)} reads`);
    }
    const files = sources.map((source) => parseFile(source));
    for (const file of files) {
      const path = join(place.copy, basename(file.file.path));
      const removals = [...withoutSettings(file), ...(this.options.simulate ? withoutOutwardBlocks(file) : [])];
      this.copy.files.set(path, edited(file.file, removals));
      this.unguarded.set(path, edited(file.file, [...removals, ...withoutSafeguards(file)]));
    }
    const module = readModule(files);
    const required_providers = this.providers.settingsFor(requirementsOf(module));
    if (this.options.simulate) refuseUnsimulated(files);
    const aliased = this.options.simulate ? simulatedProviderBlocks(files) : [];
    if (Object.keys(required_providers).length > 0) {
      const provider = aliased.length > 0 ? aliased : undefined;
      this.copy.files.set(
        join(place.copy, REQUIREMENTS_FILE),
        JSON.stringify({ terraform: { required_providers }, provider }),
      );
    }
    const loaded = { place, module };
    this.loaded.set(place.copy, loaded);
    return loaded;
  }

  /** Which files an expression reads is known only to the engine, so all come along that it might. */
  private copyDataFiles(root: Place): void {
    const loaded = [...this.loaded.values()];
    const files = loaded.flatMap(({ module }) => module.files);
    const isRead = ({ module }: Loaded): boolean =>
      module.resources.some(({ block }) => sets(block, "provisioner") || READS_FILES.test(labelIn(block)));
    if (callsTo(FILE_FUNCTIONS, files).length === 0 && !loaded.some(isRead)) return;
    const variableFiles = [...this.copy.files].flatMap(([path, content]) =>
      VARIABLES_FILE.test(basename(path)) ? String(content) : [],
    );
    const names = new Set([...stringsIn(files), ...variableFiles].flatMap((text) => text.split(/[/"]/)));
    for (const { place, module } of loaded) {
      this.copy.addNeighbours(place, (name) => names.has(name));
      const sources = new Set(module.calls.map((call) => settingOf(call, "source")));
      for (const expr of everyExprIn(module.files).filter((one) => !sources.has(one))) {
        const { base, path, isWhole } = staticPath(expr, module.locals);
        // Of a path that goes on with a pattern or an expression, the folder is sure.
        const known = (isWhole && !path.includes("*") ? path : path.replace(/[^/]*(\*.*)?$/s, "")).slice(base ? 1 : 0);
        if (known.startsWith("../") && !/^[./]*$/.test(known))
          this.copy.add(within(base === "module" ? place : root, known));
      }
    }
  }
}

function displayed(sources: readonly Source[]): string[] {
  const heading = (path: string): string[] => (sources.length > 1 ? [`# ${basename(path)}`] : []);
  return paragraphs(sources.map(({ path, text }) => [...heading(path), ...text.trim().split(/\r?\n/)]));
}
