import { type ChildProcess, spawn } from "node:child_process";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { mkdtemp } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { execa } from "execa";
import { EnvironmentError, messageOf } from "../model/errors.js";
import type { Dictionary } from "../model/records.js";
import { isAtLeast, releaseName } from "../model/release.js";
import type { Protocol } from "../provider/protocol.js";
import { ProviderServer } from "../provider/server.js";
import type { Engine } from "./locate.js";
import { parseState, type State, writeState } from "./state.js";

export interface Limits {
  /** For one command. */
  readonly timeoutMs: number;
}

export interface CommandResult {
  /** Undefined after a timeout. */
  readonly exitCode: number | undefined;
  readonly stdout: string;
  readonly stderr: string;
}

/** The shortest limit on a Unix socket's path, which is macOS's. A longer path is cut off without an error. */
const MAX_SOCKET_BYTES = 103;

/** Cleaned up even when the process ends in a hurry. */
const OPEN: Set<Workspace> = new Set();
process.on("exit", () => {
  for (const workspace of OPEN) workspace.close();
});

const STATE_FILE = "terraform.tfstate";

/** A scratch directory in which an engine runs, one command at a time, attached to a synthetic provider. */
export class Workspace {
  private readonly directory: string;
  private rootModule: string;
  private readonly environment: Dictionary<string>;
  private files: Map<string, string | Uint8Array> = new Map();

  /** An engine that can't reach a provider kills the process that it was told is the provider. That must not be ours. */
  private readonly decoy: ChildProcess = spawn("cat", { stdio: ["pipe", "ignore", "ignore"], detached: true });
  private killRunning: (() => void) | undefined;

  private constructor(
    readonly engine: Engine,
    readonly provider: ProviderServer,
    private readonly root: string,
    private readonly limits: Limits,
  ) {
    this.directory = join(root, "work");
    this.rootModule = this.directory;
    mkdirSync(this.directory);
    writeFileSync(join(root, "empty.tfrc"), "");
    this.environment = {
      PATH: process.env.PATH ?? "",
      HOME: root,
      TMPDIR: root,
      TF_CLI_CONFIG_FILE: join(root, "empty.tfrc"),
      TF_REATTACH_PROVIDERS: this.reattach,
      TF_IN_AUTOMATION: "1",
      TF_INPUT: "0",
      CHECKPOINT_DISABLE: "1",
      // A command lives for a second or so: collecting its garbage is wasted time.
      GOGC: "800",
    };
  }

  static async open(engine: Engine, limits: Limits): Promise<Workspace> {
    if (Buffer.byteLength(join(tmpdir(), "planfuzz-XXXXXX", "socket")) > MAX_SOCKET_BYTES) {
      throw new EnvironmentError(`the path ${tmpdir()} is too long for a Unix socket: set TMPDIR to a shorter one`);
    }
    const root = await mkdtemp(join(tmpdir(), "planfuzz-")).catch((error) => {
      throw new EnvironmentError(`can't make a scratch folder: ${messageOf(error)}. TMPDIR says where`);
    });
    const workspace = new Workspace(
      engine,
      await ProviderServer.start(join(root, "socket"), newestProtocol(engine)),
      root,
      limits,
    );
    OPEN.add(workspace);
    return workspace;
  }

  /** Makes these the directory's only files, beside what the engine itself keeps there. */
  load(files: ReadonlyMap<string, string | Uint8Array>, states: readonly State[], rootModule: string = ""): void {
    for (const name of this.files.keys()) if (!files.has(name)) rmSync(join(this.directory, name), { force: true });
    for (const [name, content] of files) {
      if (this.files.get(name) === content) continue;
      mkdirSync(dirname(join(this.directory, name)), { recursive: true });
      writeFileSync(join(this.directory, name), content);
    }
    this.files = new Map(files);
    this.rootModule = join(this.directory, rootModule);
    writeFileSync(join(this.rootModule, STATE_FILE), writeState(states, this.engine.release));
  }

  /** The value of `TF_REATTACH_PROVIDERS` by which any engine of this release reaches the provider. */
  get reattach(): string {
    return reattachSetting(this.engine, this.provider.socket, this.decoy.pid);
  }

  readState(): State {
    return parseState(readFileSync(join(this.rootModule, STATE_FILE), "utf8"));
  }

  /** `signal` kills the command, which then throws the signal's reason. */
  async run(args: readonly string[], signal?: AbortSignal): Promise<CommandResult> {
    signal?.throwIfAborted();
    // In a process group of its own, so that Ctrl-C reaches only us, and a kill reaches its children too.
    const options = { cwd: this.rootModule, env: this.environment, extendEnv: false, detached: true };
    const child = execa(this.engine.path, args, { ...options, stdin: "ignore", reject: false });
    let killed = false;
    const kill = (): void => {
      if (child.pid !== undefined && child.exitCode === null && child.signalCode === null)
        killed ||= process.kill(-child.pid, "SIGKILL");
    };
    this.killRunning = kill;
    const timer = setTimeout(kill, this.limits.timeoutMs);
    signal?.addEventListener("abort", kill);
    const { exitCode, stdout, stderr, shortMessage } = await child;
    clearTimeout(timer);
    signal?.removeEventListener("abort", kill);
    // The calls of an engine that was killed or panicked may still be on their way, and must not reach the next batch.
    if (exitCode === undefined || /^goroutine \d+/m.test(stderr)) await this.provider.listenAfresh();
    signal?.throwIfAborted();
    this.provider.throwIfBroken();
    if (exitCode === undefined && !killed) {
      throw new EnvironmentError(`${releaseName(this.engine.release)} did not finish. ${shortMessage}`);
    }
    return { exitCode, stdout, stderr };
  }

  close(): void {
    OPEN.delete(this);
    this.killRunning?.();
    this.decoy.kill();
    this.provider.stop();
    rmSync(this.root, { recursive: true, force: true });
  }
}

function newestProtocol({ release }: Engine): Protocol {
  return isAtLeast(release, "1.1.0") ? 6 : 5;
}

/** The provider answers as `planfuzz` in the newest protocol that the engine speaks, and as `planfuzz5` in 5. */
function reattachSetting(engine: Engine, socket: string, pid: number | undefined): string {
  const namespace = isAtLeast(engine.release, "0.13.0") ? "hashicorp" : "-";
  const at = (version: number): object => ({
    Protocol: "grpc",
    ProtocolVersion: version,
    Pid: pid,
    Test: true,
    Addr: { Network: "unix", String: socket },
  });
  return JSON.stringify({
    [`${namespace}/planfuzz`]: at(newestProtocol(engine)),
    [`${namespace}/planfuzz5`]: at(5),
  });
}
