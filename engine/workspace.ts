import type { ChildProcess } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { quote } from "../hcl/syntax.js";
import { EnvironmentError, messageOf } from "../model/errors.js";
import type { Dictionary } from "../model/records.js";
import { releaseName } from "../model/release.js";
import { ProviderServer } from "../provider/server.js";
import { newestProtocol, QUIET, reattachSetting } from "./environment.js";
import type { Engine } from "./locate.js";
import { type Ended, MAX_OUTPUT_MIB, runProcess } from "./process.js";
import type { Provider } from "./providers.js";
import { companion, Scratch, writeFiles } from "./scratch.js";
import { parseState, type State, writeState } from "./state.js";
import { StateServer } from "./state-server.js";
import type { ModuleRecord } from "./subject.js";

export interface Settings {
  /** For one command. */
  readonly timeoutMs: number;
  /** More environment variables for the engine and its providers. */
  readonly env?: Dictionary<string>;
}

/** What the engine is to find in its working directory. */
export interface Contents {
  readonly files: ReadonlyMap<string, string | Uint8Array>;
  readonly states?: readonly State[];
  /** Where among the files the root module is, if not at the top. */
  readonly directory?: string;
  readonly modules?: readonly ModuleRecord[];
  readonly providers?: readonly Provider[];
  /** Keeps the state in the server that `serveState` has started. */
  readonly remotely?: boolean;
}

export interface RunOptions {
  /** Ends the command, which then throws the signal's reason. */
  readonly signal?: AbortSignal;
  /** As in `Launch`. */
  readonly gently?: boolean;
  /** Gives the command only a small share of the timeout. */
  readonly hasty?: boolean;
}

/** Something else killed the engine, as the kernel does when memory runs out. Another try may well succeed. */
export class Killed extends EnvironmentError {}

/** `exitCode` is undefined after a timeout. */
export type CommandResult = Pick<Ended, "exitCode" | "stdout" | "stderr">;

/** The shortest limit on a Unix socket's path, which is macOS's. A longer path is cut off without an error. */
const MAX_SOCKET_BYTES = 103;
const HASTE = { share: 0.025, leastMs: 3000 };
/** How Go words a write that the machine refused. The engine wraps its messages at any space. */
const REFUSED_WRITE =
  /:\s+(no\s+space\s+left\s+on\s+device|disk\s+quota\s+exceeded|file\s+too\s+large|read-only\s+file\s+system)/;

/** Cleaned up even when the process ends in a hurry. */
const OPEN: Set<Workspace> = new Set();
process.on("exit", () => {
  for (const workspace of OPEN) workspace.close();
});

export const STATE_FILE = "terraform.tfstate";
const BACKEND_FILE = join(".terraform", STATE_FILE);
const MODULES_FILE = join(".terraform", "modules", "modules.json");

/** A scratch directory in which an engine runs, one command at a time, attached to a synthetic provider. */
export class Workspace {
  private rescue: (() => void) | undefined;
  private readonly directory: string;
  private rootModule: string;
  private readonly environment: Dictionary<string>;
  private files: ReadonlyMap<string, string | Uint8Array> = new Map();
  private providers: readonly Provider[] = [];
  private stateServer: StateServer | undefined;
  private backendFiles: [string, string][] = [];
  private isRemote: boolean = false;

  /** An engine that can't reach a provider kills the process that it was told is the provider. That must not be ours. */
  private readonly decoy: ChildProcess = companion("read -r line");

  private constructor(
    readonly engine: Engine,
    readonly provider: ProviderServer,
    private readonly scratch: Scratch,
    readonly settings: Settings,
  ) {
    const root = scratch.path;
    this.directory = join(root, "work");
    this.rootModule = this.directory;
    this.environment = {
      PATH: process.env.PATH ?? "",
      HOME: root,
      TMPDIR: root,
      TF_CLI_CONFIG_FILE: join(root, "settings.tfrc"),
      TF_REATTACH_PROVIDERS: this.reattach,
      ...QUIET,
      ...settings.env,
    };
  }

  static async open(engine: Engine, settings: Settings): Promise<Workspace> {
    if (Buffer.byteLength(resolve(tmpdir(), "planfuzz-XXXXXX", "socket")) > MAX_SOCKET_BYTES) {
      throw new EnvironmentError(`the path ${tmpdir()} is too long for a Unix socket: set TMPDIR to a shorter one`);
    }
    const scratch = new Scratch();
    try {
      mkdirSync(join(scratch.path, "work"));
      writeFileSync(join(scratch.path, "settings.tfrc"), "");
      const server = await ProviderServer.start(join(scratch.path, "socket"), newestProtocol(engine.release));
      const workspace = new Workspace(engine, server, scratch, settings);
      OPEN.add(workspace);
      return workspace;
    } catch (error) {
      scratch.remove();
      throw scratch.unwritable(messageOf(error));
    }
  }

  /** Says that real objects may exist, or with nothing that none do. `rescue` is called if we are closed meanwhile. */
  guard(rescue: (() => void) | undefined): void {
    this.rescue = rescue;
    this.scratch.setPrecious(rescue !== undefined);
  }

  /** Makes these the directory's only files, beside what the engine itself keeps there. Nothing needs an `init`. */
  load({ files: own, states = [], directory = "", modules = [], providers = [], remotely }: Contents): void {
    const manifest = modules.length > 0 ? [[join(directory, MODULES_FILE), JSON.stringify({ Modules: modules })]] : [];
    const files = new Map([...own, ...(manifest as [string, string][]), ...(remotely ? this.backendFiles : [])]);
    this.isRemote = remotely ?? false;
    this.scratch.writing(() => {
      for (const name of this.files.keys()) if (!files.has(name)) rmSync(join(this.directory, name), { force: true });
      writeFiles(this.directory, new Map([...files].filter(([name, content]) => this.files.get(name) !== content)));
      this.files = files;
      this.rootModule = join(this.directory, directory);
      const state = writeState(states, this.engine.release);
      if (remotely && this.stateServer) this.stateServer.state = state;
      writeFileSync(join(this.rootModule, STATE_FILE), remotely ? "" : state);
      if (providers.some((provider) => !this.providers.includes(provider))) this.attach(providers);
    });
  }

  /** Starts a server for the state, and has the engine note it as its backend. */
  async serveState(signal?: AbortSignal): Promise<void> {
    if (this.backendFiles.length > 0) return;
    this.stateServer ??= await StateServer.start();
    const settings: [string, string] = ["backend.tf.json", this.stateServer.settings];
    this.load({ files: new Map([settings]) });
    const { exitCode, stderr } = await this.run(["init", "-no-color"], { signal });
    const noted = join(this.directory, BACKEND_FILE);
    if (exitCode !== 0 || !existsSync(noted)) {
      throw this.malfunction(`can't use a backend on loopback: ${stderr.slice(0, 300) || "`init` did nothing"}`);
    }
    this.backendFiles = [settings, [BACKEND_FILE, readFileSync(noted, "utf8")]];
    this.files = new Map(this.backendFiles);
  }

  /** The value of `TF_REATTACH_PROVIDERS` by which any engine of this release reaches the provider. */
  get reattach(): string {
    return reattachSetting(this.engine.release, this.provider.socket, this.decoy.pid);
  }

  readState(): State {
    try {
      return parseState(
        (this.isRemote && this.stateServer?.state) || readFileSync(join(this.rootModule, STATE_FILE), "utf8"),
      );
    } catch (error) {
      throw this.malfunction(`left a state that can't be read (${messageOf(error)}). Is the disk full?`);
    }
  }

  async run(args: readonly string[], { signal, gently, hasty }: RunOptions = {}): Promise<CommandResult> {
    signal?.throwIfAborted();
    const limit = this.settings.timeoutMs;
    const ended = await runProcess(this.engine.path, args, {
      cwd: this.rootModule,
      env: this.environment,
      timeoutMs: hasty ? Math.min(limit, Math.max(limit * HASTE.share, HASTE.leastMs)) : limit,
      signal,
      gently,
      watch: (group) => this.scratch.watch(group),
    });
    // The calls of an engine that was killed or panicked may still be on their way, and must not reach the next batch.
    if (ended.how !== "exited" || /^goroutine \d+/m.test(ended.stderr)) {
      await this.provider.listenAfresh().catch((error: unknown) => {
        throw this.scratch.unwritable(messageOf(error));
      });
    }
    signal?.throwIfAborted();
    this.provider.throwIfBroken();
    if (ended.how === "killed" || ended.how === "failed") {
      const error = this.malfunction(`did not finish \`${args[0]}\`: ${ended.cause}`);
      throw ended.how === "killed" ? new Killed(`${error.message}. Is the machine out of memory?`) : error;
    }
    if (ended.how === "overflowed") throw this.malfunction(`printed over ${MAX_OUTPUT_MIB} MiB in \`${args[0]}\``);
    const [, refusal] = REFUSED_WRITE.exec(ended.stderr) ?? [];
    if (refusal) throw this.scratch.unwritable(refusal);
    return ended;
  }

  /** An error for what the engine did outside the contract that is under test. */
  malfunction(what: string): EnvironmentError {
    return new EnvironmentError(`${releaseName(this.engine.release)} ${what}`);
  }

  close(): void {
    OPEN.delete(this);
    this.rescue?.();
    this.decoy.kill();
    this.stateServer?.stop();
    this.provider.stop();
    this.scratch.remove();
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
    const settings = `provider_installation {\ndev_overrides {\n${overrides.join("")}}\n}\n`;
    writeFileSync(join(this.scratch.path, "settings.tfrc"), settings);
    this.providers = providers;
  }
}
