import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { execa } from "execa";
import which from "which";
import { complain } from "../../cli/output.js";
import { cacheFolder } from "../../engine/install/cache.js";
import { createEnvironment, findInstaller, NO_INSTALLER } from "../../engine/install/conda.js";
import { EnvironmentError } from "../../support/errors.js";
import type { Dictionary } from "../../support/records.js";

const VERSION = "5.1.22";

/** Does `work` while moto listens on loopback. `signal` ends only the start: an interrupted run has objects to destroy. */
export async function withMoto<T>(signal: AbortSignal, work: (url: string) => Promise<T>): Promise<T> {
  const [path, ...args] = await locate(signal);
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  // moto delivers SNS messages over HTTP and runs Lambda functions in Docker. This way it reaches only itself.
  const env = { PATH: process.env.PATH, DOCKER_HOST: `tcp://127.0.0.1:${port}`, ...confinedTo(url) };
  // In a process group of its own, so that Ctrl-C leaves it running.
  const isolated = { env, extendEnv: false, detached: true, stdin: "ignore", stdout: "ignore" } as const;
  const moto = execa(path, [...args, "-H", "127.0.0.1", "-p", String(port)], {
    ...isolated,
    buffer: false,
    reject: false,
  });
  const stop = (): boolean => moto.kill("SIGKILL");
  process.once("exit", stop);
  signal.addEventListener("abort", stop);
  try {
    const failure = await started(moto.stderr, url);
    signal.removeEventListener("abort", stop);
    if (failure) throw new EnvironmentError(`moto did not start: ${signal.aborted ? "it was interrupted" : failure}`);
    return await work(url);
  } finally {
    stop();
    await moto;
  }
}

/** Sends an AWS SDK to moto, and every other request too: moto is the proxy, and passes nothing on. */
export function confinedTo(url: string): Dictionary<string> {
  return {
    AWS_ENDPOINT_URL: url,
    AWS_ACCESS_KEY_ID: "moto",
    AWS_SECRET_ACCESS_KEY: "moto",
    AWS_EC2_METADATA_DISABLED: "true",
    HTTP_PROXY: url,
    HTTPS_PROXY: url,
  };
}

/** Gives moto's last words if it ends before it listens. Its log is read to the end, lest a full pipe stall it. */
function started(log: Readable, url: string): Promise<string | undefined> {
  let last = "it gave no reason";
  return new Promise((resolve) => {
    createInterface(log)
      .on("line", (line) => {
        last = line || last;
        if (line.includes(`Running on ${url}`)) resolve(undefined);
      })
      .on("close", () => resolve(last));
  });
}

async function locate(signal: AbortSignal): Promise<[string, ...string[]]> {
  const own = await which("moto_server", { nothrow: true });
  if (own) return [own];
  const prefix = join(cacheFolder(), `moto-${VERSION}`);
  if (!existsSync(prefix)) await install(prefix, signal);
  // The environment's own moto_server names the folder that it was installed in.
  return [join(prefix, "bin", "python"), "-m", "moto.server"];
}

async function install(prefix: string, signal: AbortSignal): Promise<void> {
  const title = `moto ${VERSION}`;
  const installer = await findInstaller();
  if (!installer) throw new EnvironmentError(`can't install ${title}: ${NO_INSTALLER}, or put moto_server on PATH`);
  complain(`installing ${title}`);
  mkdirSync(cacheFolder(), { recursive: true });
  const scratch = mkdtempSync(`${prefix}.installing-`);
  try {
    const wanted = { name: "moto", version: VERSION, title };
    await createEnvironment(installer, wanted, join(scratch, "env"), signal);
    if (!existsSync(prefix)) renameSync(join(scratch, "env"), prefix);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}
