import { existsSync, readdirSync, symlinkSync } from "node:fs";
import { join, relative } from "node:path";
import { afterEach, describe, expect, it, vi } from "vitest";
import { DEFAULTS, locateEngines } from "../../engine/install/locate.js";
import { EnvironmentError, InputError } from "../../support/errors.js";
import { scratch } from "../scratch.js";
import { machineWith, script } from "./machine.js";

afterEach(() => vi.unstubAllEnvs());

const INSTALLER = `PATH=/usr/bin:/bin
[ "$5 $6 $7 $8" = "--override-channels -c conda-forge opentofu==1.11.5" ] || exit 1
mkdir -p "$4/bin" && printf '#!/bin/sh\\necho OpenTofu v1.11.5\\n' > "$4/bin/tofu" && chmod +x "$4/bin/tofu"`;

describe("finding an engine", () => {
  it("reads the release of a real one", async () => {
    const [engine] = await locateEngines(["tofu@1.11.5"]);
    expect(engine?.release).toEqual({ product: "tofu", version: "1.11.5" });
  });

  it("asks the binary what it is, whatever it is called, and makes its path absolute", async () => {
    const path = script("tofu", "echo Terraform v1.12.0-dev; echo on linux_amd64");
    const release = { product: "terraform", version: "1.12.0-dev" };
    expect(await locateEngines([relative(".", path)])).toEqual([{ path, release, spec: path }]);
  });

  it("keeps the user's environment from it", async () => {
    vi.stubEnv("TF_CLI_ARGS", "-json");
    const path = script("tofu", 'echo "OpenTofu v1.0.$CHECKPOINT_DISABLE$TF_CLI_ARGS"');
    expect((await locateEngines([path]))[0]?.release.version).toBe("1.0.1");
  });

  it("drops a second name for the same binary", async () => {
    const [path, link] = [script("tofu", "echo OpenTofu v1.9.0"), join(scratch(), "link")];
    symlinkSync(path, link);
    expect(await locateEngines([path, link, path])).toHaveLength(1);
  });

  it("prefers tofu on PATH to terraform", async () => {
    machineWith({ tofu: "echo OpenTofu v1.9.0", terraform: "echo Terraform v1.5.7" });
    expect((await locateEngines(undefined)).map(({ release }) => release.product)).toEqual(["tofu"]);
  });

  it("tells a missing engine from one that is none", async () => {
    machineWith({ other: "echo hello" });
    await expect(locateEngines(["tofu"])).rejects.toThrow('"tofu" is not on PATH');
    await expect(locateEngines(["./no/tofu"])).rejects.toThrow("does not exist");
    await expect(locateEngines([scratch()])).rejects.toThrow("is not an executable file");
    await expect(locateEngines(["other"])).rejects.toThrow(/neither OpenTofu nor Terraform.*"hello"/);
  });

  it.each(["tofu@newest", "tofu@1.11", "pulumi@3.0.0", ""])("refuses the spec %j", async (spec) => {
    await expect(locateEngines([spec])).rejects.toThrow(InputError);
  });
});

describe("installing an engine", () => {
  it("falls back to the release that conda-forge has, and installs that once, when PATH has none", async () => {
    const engines = machineWith({ conda: INSTALLER });
    const onInstall = vi.fn();
    await locateEngines([], onInstall);
    expect((await locateEngines([], onInstall))[0]?.path).toBe(join(engines, "tofu-1.11.5", "tofu"));
    expect(onInstall.mock.calls.flat().filter((name) => name === "tofu@1.11.5")).toHaveLength(1);
    expect(onInstall.mock.calls[0]).toEqual([DEFAULTS[0]]);
  });

  it("survives two installs at once, and leaves only the binary", async () => {
    const engines = machineWith({ micromamba: INSTALLER });
    const [first, second] = await Promise.all([locateEngines(["tofu@1.11.5"]), locateEngines(["tofu@1.11.5"])]);
    expect(first).toEqual(second);
    expect(readdirSync(engines, { recursive: true })).toEqual(["tofu-1.11.5", join("tofu-1.11.5", "tofu")]);
  });

  it("ends the installer when it is interrupted, and leaves nothing", async () => {
    const engines = machineWith({ micromamba: 'PATH=/usr/bin:/bin; mkdir -p "$4"; exec sleep 600' });
    const controller = new AbortController();
    const attempt = locateEngines(["tofu@1.11.5"], undefined, controller.signal);
    await vi.waitUntil(() => existsSync(engines) && readdirSync(engines, { recursive: true }).length > 1, 60_000);
    controller.abort();
    await expect(attempt).rejects.toThrow(/could not install tofu@1.11.5: it was interrupted$/);
    expect(readdirSync(engines)).toEqual([]);
  });

  it.each([
    [{ conda: "echo PackagesNotFoundError >&2; exit 1" }, "conda-forge has no opentofu 9.9.9"],
    [{ mamba: "echo disk full >&2; exit 1" }, "could not install tofu@9.9.9: disk full"],
  ])("says why it can't with %j", async (programs, cause) => {
    machineWith(programs);
    const attempt = locateEngines(["tofu@9.9.9"]);
    await expect(attempt).rejects.toThrow(EnvironmentError);
    await expect(attempt).rejects.toThrow(cause);
    await expect(attempt).rejects.toThrow(/and can't download .*tofu_9.9.9_SHA256SUMS.*pass --engine PATH$/);
  });
});
