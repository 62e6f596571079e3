import { realpathSync, statSync } from "node:fs";
import { basename, join, relative } from "node:path";
import type { ModuleRecord, PreparedStep } from "../../engine/batch/prepared-case.js";
import { type Block, readFile, type Source, stringsIn } from "../../hcl/read/blocks.js";
import { ignoresIn, type Module, type ModuleTree, type Resource, readModule, treesIn } from "../../hcl/read/module.js";
import { simulatedProviderBlocks, withoutOutwardBlocks } from "../../hcl/read/offline.js";
import { providerBlocksFor, type Requirement, requirementsOf } from "../../hcl/read/requirements.js";
import { declaredSecrets } from "../../hcl/read/secrets.js";
import { withoutSettings } from "../../hcl/read/settings.js";
import { steeringVariables } from "../../hcl/read/steering.js";
import { structureOf } from "../../hcl/read/structure.js";
import { volatilePlaces } from "../../hcl/read/volatile.js";
import { paragraphs } from "../../hcl/syntax.js";
import { type Release, releaseName } from "../../model/release.js";
import { InputError } from "../../support/errors.js";
import type { Dictionary } from "../../support/records.js";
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
const READS_FILES = /\b(file\w*|templatefile)\s*\(|^(provisioner|local_(sensitive_)?file|archive_file)$/;
/** A path that leaves its directory, as far as it is literal. */
const OUTWARD_PATH = /(?:^|"|\$\{path\.(module|root|cwd)\}\/)(\.\.\/[^"$*\n]*(?="|$)|\.\.\/(?:[^"$*\n]*\/)?)/g;

export interface FolderStep {
  readonly step: PreparedStep;
  readonly resources: readonly Resource[];
  /** Of its resources, without instance keys. */
  readonly addresses: readonly string[];
  /** The root module's, and why some must not be fuzzed, by name. */
  readonly variables: readonly Block[];
  readonly steering: Dictionary<string>;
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
  readonly sources: readonly Source[];
  readonly files: readonly Block[];
  readonly module: Module;
}

export interface StepOptions {
  /** It is only upgraded from, so it need not have every variable that is set, and its assertions are not checked. */
  readonly isEarlier?: true;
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
): Promise<FolderStep> {
  return new StepReader({ path: directory, copy: relative("/", copyAt) }, release, providers, options).read();
}

class StepReader {
  private readonly copy: FolderCopy;
  private readonly loaded: Map<string, Loaded> = new Map();
  private readonly records: ModuleRecord[] = [];

  constructor(
    private readonly root: Place,
    private readonly release: Release,
    private readonly providers: FolderProviders,
    private readonly options: StepOptions,
  ) {
    this.copy = new FolderCopy(release);
  }

  async read(): Promise<FolderStep> {
    const { root, records } = this;
    const tree = await this.readTree(root, [], []);
    this.copy.addVariables(root);
    this.copyDataFiles(root);
    const { simulate, module: isFuzzed } = this.options;
    const requirements = requirementsOf(tree.module, (await this.load(root)).files);
    const provider = providerBlocksFor(requirements);
    if (simulate && provider.length > 0)
      this.copy.files.set(join(root.copy, ALIASES_FILE), JSON.stringify({ provider }));
    const assertions = isFuzzed && !this.options.isEarlier ? await assertionFiles(root.path, tree.module.outputs) : [];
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
        },
        directory: root.copy,
        listsFiles: loaded.some(({ sources }) => sources.some(({ text }) => /\bfileset\s*\(/.test(text))),
        modules: () => records,
        files: () => files,
      },
      resources: treesIn(tree).flatMap(({ module }) => module.resources),
      addresses: treesIn(tree).flatMap(({ module, prefix }) => module.resources.map(({ address }) => prefix + address)),
      variables: tree.module.variables,
      steering: steeringVariables(tree, actsOutside, simulate),
      tree,
      requirements,
      effects: loaded.flatMap(({ module, files }) => realEffects(module, files)),
      imports: loaded.flatMap(({ files }) => imports(files)),
      folders: loaded.map(({ place }) => place.path),
      hcl: displayed((await this.load(root)).sources),
    };
  }

  /** `names` are those of the calls that lead here. */
  private async readTree(place: Place, names: readonly string[], callers: readonly string[]): Promise<ModuleTree> {
    const { module } = await this.load(place);
    const chain = [...callers, realpathSync(place.path)];
    const children = [];
    for (const call of module.calls) {
      const inner = [...names, call.labels[0] ?? ""];
      const Key = inner.join(".");
      const { place: target, source: Source, version: Version } = locateCall(call, Key, place, this.root);
      const refusal = (problem: string): InputError =>
        new InputError(`${call.path}: module "${call.labels[0]}" ${problem}`);
      if (this.records.push({ Key, Source, Version, Dir: relative(this.root.copy, target.copy) }) > MAX_MODULE_CALLS) {
        throw refusal(`takes the step over its limit of ${MAX_MODULE_CALLS} calls`);
      }
      if (!statSync(target.path, { throwIfNoEntry: false })?.isDirectory()) {
        throw refusal(`names ${target.path}, which is not a directory`);
      }
      if (chain.includes(realpathSync(target.path))) throw refusal("calls itself");
      children.push({ call, tree: await this.readTree(target, inner, chain) });
    }
    return { module, prefix: names.map((name) => `module.${name}.`).join(""), children };
  }

  private async load(place: Place): Promise<Loaded> {
    const earlier = this.loaded.get(place.copy);
    if (earlier) return earlier;
    const sources = this.copy.readConfig(place.path);
    if (sources.length === 0) {
      throw new InputError(`${place.path} has no configuration files that ${releaseName(this.release)} reads`);
    }
    const files = [];
    for (const source of sources) {
      const file = await readFile(source);
      const text = await withoutSettings(source, file);
      const copied = this.options.simulate ? await withoutOutwardBlocks({ ...source, text }) : text;
      this.copy.files.set(join(place.copy, basename(source.path)), copied);
      files.push(file);
    }
    const module = await readModule(files);
    const required_providers = this.providers.settingsFor(requirementsOf(module, files));
    if (this.options.simulate) refuseUnsimulated(files);
    const aliased = this.options.simulate ? simulatedProviderBlocks(files) : [];
    if (Object.keys(required_providers).length > 0) {
      const provider = aliased.length > 0 ? aliased : undefined;
      this.copy.files.set(
        join(place.copy, REQUIREMENTS_FILE),
        JSON.stringify({ terraform: { required_providers }, provider }),
      );
    }
    const loaded = { place, sources, files, module };
    this.loaded.set(place.copy, loaded);
    return loaded;
  }

  /** Which files an expression reads is known only to the engine, so all come along that it might. */
  private copyDataFiles(root: Place): void {
    const modules = [...this.loaded.values()].map(({ place, files, module }) => ({
      place,
      strings: files.flatMap(({ body }) => stringsIn(body)),
      sources: new Set(module.calls.map(({ body }) => body.source)),
    }));
    const variableFiles = [...this.copy.files].flatMap(([path, content]) =>
      VARIABLES_FILE.test(basename(path)) ? [content] : [],
    );
    if (!modules.some(({ strings }) => strings.some((text) => READS_FILES.test(text)))) return;
    const texts = [...modules.flatMap(({ strings }) => strings), ...variableFiles.map(String)];
    const parts = new Set(texts.flatMap((text) => text.split(/[/"]/)));
    for (const { place, strings, sources } of modules) {
      this.copy.addNeighbours(place, (name) => parts.has(name));
      const paths = strings.filter((text) => !sources.has(text)).flatMap((text) => [...text.matchAll(OUTWARD_PATH)]);
      for (const [, base, path = ""] of paths) {
        if (!/^[./]*$/.test(path)) this.copy.add(within(base === "module" ? place : root, path));
      }
    }
  }
}

function displayed(sources: readonly Source[]): string[] {
  const heading = (path: string): string[] => (sources.length > 1 ? [`# ${basename(path)}`] : []);
  return paragraphs(sources.map(({ path, text }) => [...heading(path), ...text.trim().split(/\r?\n/)]));
}
