import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { zipSync } from "fflate";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import which from "which";
import { installableVersions } from "../../engine/install/install.js";
import { locateEngines } from "../../engine/install/locate.js";
import { EnvironmentError, InputError } from "../../support/errors.js";
import { machineWith, script } from "./machine.js";
import { indexFile, releaseFiles, serveInPlaceOf, serveMirror } from "./mirror.js";

const TAR = { tar: `PATH='${process.env.PATH}' exec '${which.sync("tar")}' "$@"` };

describe.each([
  ["terraform", "echo Terraform v1.9.0", "https://releases.hashicorp.com/terraform/1.9.0/terraform_1.9.0_SHA256SUMS"],
  [
    "tofu",
    "echo OpenTofu v1.9.0",
    "https://github.com/opentofu/opentofu/releases/download/v1.9.0/tofu_1.9.0_SHA256SUMS",
  ],
])("an archive of %s", (product, body, official) => {
  const install = (signal?) => locateEngines([`${product}@1.9.0`], undefined, signal);

  /** A machine whose mirror has the release, changed by `spoil`. Its conda would fail if it were used. */
  async function mirrored(spoil = (files) => files) {
    const engines = machineWith({ ...TAR, conda: "exit 1" });
    const [[sumsPath, sums], [archivePath, archive]] = Object.entries(releaseFiles(product, "1.9.0", body));
    const served = spoil({ sums, archive });
    await serveMirror(product, { [sumsPath]: served.sums, [archivePath]: served.archive });
    return engines;
  }

  it("comes whole from a mirror, to two runs at once", async () => {
    const engines = await mirrored();
    const [[first], [second]] = await Promise.all([install(), install()]);
    expect([first.release, second]).toEqual([{ product, version: "1.9.0" }, first]);
    expect(readFileSync(first.path, "utf8")).toBe(`#!/bin/sh\n${body}\n`);
    expect(readdirSync(engines, { recursive: true })).toEqual([`${product}-1.9.0`, join(`${product}-1.9.0`, product)]);
  });

  it("is checked against sums with CRLF and the mark for binary files", async () => {
    await mirrored(({ sums, archive }) => ({ archive, sums: sums.replaceAll("  ", " *").replaceAll("\n", "\r\n") }));
    expect(await install()).toHaveLength(1);
  });

  const cutOff = (archive) => (response) =>
    response.writeHead(200, { "content-length": archive.length }).write(archive.slice(0, 20), () => response.destroy());
  const published = (archive) => {
    const [sums] = Object.values(releaseFiles(product, "1.9.0", body, archive));
    return { sums, archive };
  };

  it.each([
    ["a wrong checksum", ({ sums, archive }) => ({ sums, archive: archive.slice(0, -1) }), /has the checksum .*, but/],
    ["a missing version", () => ({}), /there is no http.*SHA256SUMS/],
    ["a missing archive", ({ sums }) => ({ sums }), /there is no http.*\.(zip|tar\.gz)/],
    ["no sum for this platform", ({ sums, archive }) => ({ sums: sums.split("\n")[0], archive }), /does not list/],
    ["a download that is cut off", ({ sums, archive }) => ({ sums, archive: cutOff(archive) }), /can't download/],
    ["a refusal", () => ({ sums: (response) => response.writeHead(403).end() }), /answered 403/],
    ["an archive without the binary", () => published(zipSync({ other: new Uint8Array() })), /can't unpack/],
  ])("is refused for %s, and leaves nothing", async (_, spoil, cause) => {
    const engines = await mirrored(spoil);
    const attempt = install();
    await expect(attempt).rejects.toThrow(EnvironmentError);
    await expect(attempt).rejects.toThrow(cause);
    expect(readdirSync(engines)).toEqual([]);
  });

  it("stops coming when it is interrupted, and leaves nothing", async () => {
    const controller = new AbortController();
    const stall = (response) => response.write("PK", () => controller.abort());
    const engines = await mirrored(({ sums }) => ({ sums, archive: stall }));
    await expect(install(controller.signal)).rejects.toThrow("it was interrupted");
    expect(readdirSync(engines)).toEqual([]);
  });

  it("is given up after 15 minutes", async () => {
    await mirrored(({ sums }) => ({ sums, archive: () => vi.advanceTimersByTime(15 * 60_000) }));
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
    onTestFinished(() => vi.useRealTimers());
    await expect(install()).rejects.toThrow("it timed out");
  });

  // The machine's `fetch` is a stand-in that sends nothing beyond loopback.
  it("would come from the vendor, with neither a mirror nor an installer", async () => {
    machineWith({});
    await expect(install()).rejects.toThrow(`can't download ${official}: not on loopback`);
  });

  it.each([
    ["lacks the release", "echo PackagesNotFoundError >&2; exit 1"],
    ["lists it, but can't fetch it", "echo 404 >&2; exit 1"],
  ])("comes from the vendor where conda-forge %s", async (_, conda) => {
    machineWith({ ...TAR, conda });
    await serveInPlaceOf(official.replace(/(\/[^/]+){2}$/, ""), releaseFiles(product, "1.9.0", body));
    expect(await install()).toMatchObject([{ release: { product, version: "1.9.0" } }]);
  });

  it("is listed by the mirror's index, in order and without pre-releases", async () => {
    machineWith({});
    await serveMirror(product, indexFile(product, ["1.10.0", "1.10.0-rc1", "1.9.0", "../1.0.0", "v1.2.0"]));
    expect(await installableVersions(product)).toEqual({ versions: ["1.9.0", "1.10.0"] });
  });
});

it.each(["mirror.test/tofu", "ftp://127.0.0.1", "http://me:secret@127.0.0.1", "http://127.0.0.1/?token=secret"])(
  "refuses the mirror %s without repeating it",
  async (address) => {
    machineWith({});
    vi.stubEnv("PLANFUZZ_TOFU_MIRROR", address);
    const error = await locateEngines(["tofu@1.9.0"]).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toMatch(/^PLANFUZZ_TOFU_MIRROR must be/);
    expect(error.message).not.toContain(address);
  },
);

describe("the versions that can be installed", () => {
  const builds = ["1.9.1", "1.9.1", "1.10.0rc1", "1.6.0"].map((version) => ({ version }));

  function withCache(programs) {
    const engines = machineWith(programs);
    for (const name of ["tofu-1.7.0", "tofu-1.8.0", "terraform-1.5.7"])
      mkdirSync(join(engines, name), { recursive: true });
    script("tofu", "", join(engines, "tofu-1.7.0"));
    script("terraform", "", join(engines, "terraform-1.5.7"));
  }

  it.each([
    ["micromamba", { query: {}, result: { pkgs: builds } }],
    ["conda", { opentofu: builds }],
  ])("are those that %s or the vendor lists, and those in the cache", async (installer, answer) => {
    withCache({ [installer]: `echo '${JSON.stringify(answer)}'` });
    await serveInPlaceOf("https://get.opentofu.org/tofu", indexFile("tofu", ["1.9.1", "1.12.0"]));
    expect(await installableVersions("tofu")).toEqual({ versions: ["1.6.0", "1.7.0", "1.9.1", "1.12.0"] });
  });

  it("are conda-forge's, with a reason, when the vendor is out of reach", async () => {
    withCache({ conda: `echo '${JSON.stringify({ opentofu: builds })}'` });
    const failure = expect.stringContaining("api.json: not on loopback");
    expect(await installableVersions("tofu")).toEqual({ versions: ["1.6.0", "1.7.0", "1.9.1"], failure });
  });

  it("are those in the cache when both the installer and the vendor fail", async () => {
    withCache({ conda: "echo offline >&2; exit 1" });
    const failure = expect.stringContaining("could not list opentofu: offline");
    expect(await installableVersions("tofu")).toEqual({ versions: ["1.7.0"], failure });
  });

  it("are those in the cache when the index is a web page", async () => {
    withCache({});
    await serveMirror("tofu", { "api.json": "<html>" });
    const failure = expect.stringContaining("is not an index of releases");
    expect(await installableVersions("tofu")).toEqual({ versions: ["1.7.0"], failure });
  });
});
