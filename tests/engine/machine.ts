import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished, vi } from "vitest";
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
