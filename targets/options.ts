/** What real providers and hand-written HCL need. */
export interface RealOptions {
  /** Each a path, `NAMESPACE/NAME=PATH` or `random@3.9.0`. */
  readonly providers?: readonly string[];
  /** Values for a module's variables. */
  readonly varFiles?: readonly string[];
  /** Lets providers and provisioners act on the world outside the scratch folder. */
  readonly allowReal?: boolean;
  /** Takes only the schemas from the providers, and makes up what they would compute. Nothing real is touched. */
  readonly simulate?: boolean;
  /** The environment variables that the engine and its providers get. Their values are never reported or stored. */
  readonly passEnv?: readonly string[];
}

/** Where cases come from: a module, else a provider, else the synthetic provider. */
export interface TargetOptions extends RealOptions {
  /** The provider's resource types to fuzz. Default: those that have hints, or all where none has. */
  readonly resources?: readonly string[];
  /** The folder of a module whose variables are fuzzed. */
  readonly module?: string;
  /** For `run`: a folder in which every module is fuzzed, or in which `module` is one of them. What `init` fetched there serves them all. */
  readonly modules?: string;
  /** Folders of hand-written examples, around which the engine is fuzzed. */
  readonly from?: readonly string[];
  /** The version to upgrade from: for a module, a folder or a Git ref, and for a provider, another build or release. */
  readonly upgradeFrom?: string;
  /** What to compare with: an engine, a build of the provider, or the module's folder or Git ref. What fails there too is `inherited`. */
  readonly baseline?: string;
  /** Another engine, given as for `engines`, whose actions and values each case is compared with. */
  readonly against?: string;
  /** The provider's repository, whose pages, examples and acceptance tests are read for hints. */
  readonly source?: string;
  /** A hints file. It lies over the hints that planfuzz ships for the provider. */
  readonly hints?: string;
}

/** The options, as a command that opens a target passes them on. */
export type OpenOptions = TargetOptions & {
  readonly signal?: AbortSignal;
  readonly batchSize?: number;
  /** It will be asked for new cases, and not only for stored ones. */
  readonly generates?: boolean;
};
