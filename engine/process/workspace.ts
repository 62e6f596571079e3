import type { ChildProcess } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import type { Leftover } from "../../model/findings/result.js";
import { releaseName } from "../../model/release.js";
import { ProviderServer } from "../../provider/server.js";
import { EnvironmentError, messageOf } from "../../support/errors.js";
import type { Dictionary } from "../../support/records.js";
import type { Engine } from "../install/locate.js";
import { isProviderGone, refusedWriteIn, withLoggedPanic } from "../parse/messages.js";
import type { State } from "../parse/state.js";
import { LEAN_PROVIDERS, newestProtocol, QUIET, reattachSetting } from "./environment.js";
import { type Ended, MAX_OUTPUT_MIB, runProcess } from "./process.js";
import { companion, Scratch } from "./scratch.js";
import { WorkingFolder } from "./working-folder.js";

export interface Settings {
  /** For one command. */
  readonly timeoutMs: number;
  /** More environment variables for the engine and its providers. */
  readonly env?: Dictionary<string>;
  /** Takes the real objects that may remain. Without it, any such object is an error. */
  readonly leftovers?: Leftover[];
}

export interface RunOptions {
  /** Ends the command, which then throws the signal's reason. */
  readonly signal?: AbortSignal;
  /** As in `Launch`. */
  readonly gently?: boolean;
  readonly interruptAt?: RegExp;
  /** The values of input variables, to pass in the environment. */
  readonly variables?: Dictionary<string>;
  /** Has the engine log what its providers print, so that a panic of theirs is among what the command gives. */
  readonly logsProviders?: boolean;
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

/** Cleaned up even when the process ends in a hurry. */
const OPEN: Set<Workspace> = new Set();
process.on("exit", () => {
  for (const workspace of OPEN) workspace.close();
});

/** A scratch directory in which an engine runs, one command at a time, attached to a synthetic provider. */
export class Workspace {
  private rescue: (() => void) | undefined;
  private readonly environment: Dictionary<string>;

  /** An engine that can't reach a provider kills the process that it was told is the provider. That must not be ours. */
  private readonly decoy: ChildProcess = companion("read -r line");

  private constructor(
    readonly engine: Engine,
    readonly provider: ProviderServer,
    private readonly scratch: Scratch,
    readonly folder: WorkingFolder,
    readonly settings: Settings,
  ) {
    const root = scratch.path;
    this.environment = {
      PATH: process.env.PATH ?? "",
      HOME: root,
      TMPDIR: root,
      TF_CLI_CONFIG_FILE: folder.settingsFile,
      ...QUIET,
      ...LEAN_PROVIDERS,
      ...settings.env,
    };
  }

  static async open(engine: Engine, settings: Settings): Promise<Workspace> {
    if (Buffer.byteLength(resolve(tmpdir(), "planfuzz-XXXXXX", "socket")) > MAX_SOCKET_BYTES) {
      throw new EnvironmentError(`the path ${tmpdir()} is too long for a Unix socket: set TMPDIR to a shorter one`);
    }
    const scratch = new Scratch();
    try {
      const folder = new WorkingFolder(scratch, engine.release);
      const server = await ProviderServer.start(join(scratch.path, "socket"), newestProtocol(engine.release));
      const workspace = new Workspace(engine, server, scratch, folder, settings);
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

  /** Makes ready for contents that are kept `remotely`. */
  async serveState(signal?: AbortSignal): Promise<void> {
    const refusal = (cause: string): EnvironmentError => this.malfunction(`can't use a backend on loopback: ${cause}`);
    const isNoted = await this.folder.serveState(async () => {
      const { exitCode, stderr } = await this.run(["init", "-no-color"], { signal });
      if (exitCode !== 0) throw refusal(stderr.slice(0, 300) || "`init` failed");
    });
    if (!isNoted) throw refusal("`init` did nothing");
  }

  /** The value of `TF_REATTACH_PROVIDERS` by which any engine of this release reaches the provider. */
  get reattach(): string {
    return reattachSetting(this.engine.release, this.provider.socket, this.decoy.pid, this.provider.simulated?.sources);
  }

  readState(): State {
    try {
      return this.folder.readState();
    } catch (error) {
      throw this.malfunction(`left a state that can't be read (${messageOf(error)}). Is the disk full?`);
    }
  }

  async run(
    args: readonly string[],
    { signal, gently, hasty, interruptAt, logsProviders, variables = {} }: RunOptions = {},
  ): Promise<CommandResult> {
    signal?.throwIfAborted();
    const limit = this.settings.timeoutMs;
    const passed = Object.entries(variables).map(([name, text]) => [`TF_VAR_${name}`, text]);
    const log = join(this.scratch.path, "providers.log");
    if (logsProviders) this.scratch.writing(() => writeFileSync(log, ""));
    const ended = await runProcess(this.engine.path, args, {
      cwd: this.folder.rootModule,
      env: {
        TF_REATTACH_PROVIDERS: this.reattach,
        ...this.environment,
        ...Object.fromEntries(passed),
        ...(logsProviders && { TF_LOG_PROVIDER: "debug", TF_LOG_PATH: log }),
      },
      timeoutMs: hasty ? Math.min(limit, Math.max(limit * HASTE.share, HASTE.leastMs)) : limit,
      signal,
      gently,
      interruptAt,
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
      const guess = ended.cause?.endsWith("SIGKILL") ? ". Is the machine out of memory?" : "";
      throw ended.how === "killed" ? new Killed(error.message + guess) : error;
    }
    if (ended.how === "overflowed") throw this.malfunction(`printed over ${MAX_OUTPUT_MIB} MiB in \`${args[0]}\``);
    const refusal = refusedWriteIn(ended.stderr);
    if (refusal) throw this.scratch.unwritable(refusal);
    return logsProviders && isProviderGone(ended.stderr)
      ? { ...ended, stderr: withLoggedPanic(ended.stderr, readFileSync(log, "utf8")) }
      : ended;
  }

  /** An error for what the engine did outside the contract that is under test. */
  malfunction(what: string): EnvironmentError {
    return new EnvironmentError(`${releaseName(this.engine.release)} ${what}`);
  }

  close(): void {
    OPEN.delete(this);
    this.rescue?.();
    this.decoy.kill();
    this.folder.close();
    this.provider.stop();
    this.scratch.remove();
  }
}
