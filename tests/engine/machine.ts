import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, vi } from "vitest";
import { locateEngines } from "../../engine/install/locate.js";
import { TOFU } from "../engines.js";
import { scratch } from "../scratch.js";

export function script(name: string, body: string, dir: string = scratch()): string {
  writeFileSync(join(dir, name), `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  return join(dir, name);
}

/**
 * A machine with an empty cache, no mirror, only these programs on PATH, and no network but loopback.
 * Gives the cache's folder of engines.
 */
export function machineWith(programs: Record<string, string>): string {
  const [bin, cache] = [scratch(), scratch()];
  for (const [name, body] of Object.entries(programs)) script(name, body, bin);
  vi.stubEnv("PATH", bin);
  vi.stubEnv("PLANFUZZ_CACHE_DIR", cache);
  vi.stubEnv("PLANFUZZ_TOFU_MIRROR", "");
  vi.stubEnv("PLANFUZZ_TERRAFORM_MIRROR", "");
  vi.stubEnv("PLANFUZZ_PROVIDER_MIRROR", "");
  const real = fetch;
  vi.stubGlobal("fetch", (url, options) =>
    new URL(url).hostname === "127.0.0.1" ? real(url, options) : Promise.reject(new Error("not on loopback")),
  );
  onTestFinished(() => {
    vi.unstubAllEnvs();
    vi.unstubAllGlobals();
  });
  return join(cache, "engines");
}

/** A script that gives its version, and otherwise does `what`. */
export function fakeEngine(what: string, dir?: string): string {
  return script("tofu", `if [ "$1" = version ]; then echo "OpenTofu v1.11.5"; exit; fi\n${what}`, dir);
}

/** A script that does `what` with the real engine in `$real`, and then runs that. */
export async function wrappedEngine(what: string, dir?: string, release: string = TOFU): Promise<string> {
  const [real] = await locateEngines([release]);
  return fakeEngine(`real='${real.path}'\n${what}\nexec "$real" "$@"`, dir);
}

/** Shell commands that hang in a child process, once both ids are in `file`. */
export const hanging = (file: string): string => `sleep 600 & echo $$ $! >>'${file}'; wait`;

/** Waits until the processes that `hanging` has noted are gone. One that nobody has reaped yet counts as gone. */
export async function expectEnded(file: string): Promise<void> {
  const ids = readFileSync(file, "utf8").trim().split(/\s+/).map(Number);
  expect(ids.every((id) => id > 0)).toBe(true);
  await expect.poll(() => ids.filter(isRunning), { timeout: 60_000 }).toEqual([]);
}

function isRunning(id: number): boolean {
  try {
    process.kill(id, 0);
    return process.platform !== "linux" || !/^State:\s+Z/m.test(readFileSync(`/proc/${id}/status`, "utf8"));
  } catch {
    return false;
  }
}
