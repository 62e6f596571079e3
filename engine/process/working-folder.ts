import { existsSync, mkdirSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { quote } from "../../hcl/syntax.js";
import type { Release } from "../../model/release.js";
import { GENERATED_FILE } from "../../model/scenario/scenario.js";
import type { ModuleRecord } from "../batch/prepared-case.js";
import type { Provider } from "../install/providers.js";
import { parseState, type State, writeState } from "../parse/state.js";
import { type Scratch, writeFiles } from "./scratch.js";
import { StateServer } from "./state-server.js";

type Files = ReadonlyMap<string, string | Uint8Array>;

/** What the engine is to find in its working directory. */
export interface Contents {
  readonly files: Files;
  readonly states?: readonly State[];
  /** Where among the files the root module is, if not at the top. */
  readonly directory?: string;
  /** As in `Configuration`. */
  readonly listsFiles?: boolean;
  readonly modules?: readonly ModuleRecord[];
  readonly providers?: readonly Provider[];
  /** Keeps the state in the server that `serveState` has started. */
  readonly remotely?: boolean;
}

export const STATE_FILE = "terraform.tfstate";
const BACKEND_FILE = join(".terraform", STATE_FILE);
const MODULES_FILE = join(".terraform", "modules", "modules.json");

const remove = (file: string): void => rmSync(file, { force: true });

/** The files that an engine works on: its configuration, its state, and what `init` would have left. */
export class WorkingFolder {
  /** Where the engine is to start. */
  rootModule: string;
  /** The engine's CLI configuration. */
  readonly settingsFile: string;
  readonly planFile: string;
  /** Tell the engine where the state is, if not in the root module. Terraform warns of the flag, so it is rare. */
  stateFlags: readonly string[] = [];
  private stateFile: string = "";
  private readonly top: string;
  private files: Files = new Map();
  private providers: readonly Provider[] = [];
  private stateServer: StateServer | undefined;
  private backendFiles: [string, string][] = [];
  private isRemote: boolean = false;

  constructor(
    private readonly scratch: Scratch,
    private readonly release: Release,
  ) {
    this.top = join(scratch.path, "work");
    this.rootModule = this.top;
    this.settingsFile = join(scratch.path, "settings.tfrc");
    this.planFile = join(scratch.path, "plan");
    mkdirSync(this.top);
    writeFileSync(this.settingsFile, "");
  }

  /** Makes these the only files, beside what the engine itself keeps there. Nothing needs an `init`. */
  load({
    files: own,
    states = [],
    directory = "",
    modules = [],
    providers = [],
    listsFiles,
    remotely,
  }: Contents): void {
    const manifest = modules.length > 0 ? [[join(directory, MODULES_FILE), JSON.stringify({ Modules: modules })]] : [];
    const files = new Map([...own, ...(manifest as [string, string][]), ...(remotely ? this.backendFiles : [])]);
    this.isRemote = remotely ?? false;
    this.scratch.writing(() => {
      // To write over a file takes ten times as long as to make it anew, since some file systems then flush it.
      for (const [name, content] of this.files) if (files.get(name) !== content) remove(join(this.top, name));
      // The engine will not write over what it has generated.
      if (!files.has(join(directory, GENERATED_FILE))) remove(join(this.top, directory, GENERATED_FILE));
      writeFiles(this.top, new Map([...files].filter(([name, content]) => this.files.get(name) !== content)));
      this.files = files;
      this.rootModule = join(this.top, directory);
      this.stateFile = join(listsFiles ? this.top : this.rootModule, STATE_FILE);
      this.stateFlags = listsFiles ? [`-state=${this.stateFile}`] : [];
      const state = writeState(states, this.release);
      if (remotely && this.stateServer) this.stateServer.state = state;
      for (const file of [this.stateFile, `${this.stateFile}.backup`, this.planFile]) remove(file);
      writeFileSync(this.stateFile, remotely ? "" : state);
      if (providers.some((provider) => !this.providers.includes(provider))) this.attach(providers);
    });
  }

  /** Starts a server for the state, which `init` is to note as the backend. Says whether it has. */
  async serveState(init: () => Promise<void>): Promise<boolean> {
    if (this.backendFiles.length > 0) return true;
    this.stateServer ??= await StateServer.start();
    const settings: [string, string] = ["backend.tf.json", this.stateServer.settings];
    this.load({ files: new Map([settings]) });
    await init();
    const noted = join(this.top, BACKEND_FILE);
    if (!existsSync(noted)) return false;
    this.backendFiles = [settings, [BACKEND_FILE, readFileSync(noted, "utf8")]];
    this.files = new Map(this.backendFiles);
    return true;
  }

  readState(): State {
    const served = this.isRemote && this.stateServer?.state;
    return parseState(served || readFileSync(this.stateFile, "utf8"));
  }

  /** Whether the engine has ended between emptying its state file and writing it anew. */
  isStateEmpty(): boolean {
    return !this.isRemote && statSync(this.stateFile, { throwIfNoEntry: false })?.size === 0;
  }

  close(): void {
    this.stateServer?.stop();
  }

  /** With no other method of installation, the engine can get no provider but these. */
  private attach(providers: readonly Provider[]): void {
    rmSync(join(this.scratch.path, "providers"), { recursive: true, force: true });
    const overrides = providers.map(({ product, name, path }) => {
      const folder = join(this.scratch.path, "providers", product);
      mkdirSync(folder, { recursive: true });
      symlinkSync(path, join(folder, `terraform-provider-${name}`));
      return `${quote(product)} = ${JSON.stringify(folder)}\n`;
    });
    writeFileSync(this.settingsFile, `provider_installation {\ndev_overrides {\n${overrides.join("")}}\n}\n`);
    this.providers = providers;
  }
}
