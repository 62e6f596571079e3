import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { locateEngines } from "../../engine/install/locate.js";
import { locateProviders } from "../../engine/install/providers.js";
import { check } from "../../index.js";
import { TOFU } from "../engines.js";
import { folderOf } from "../folder.js";
import { machineWith } from "./machine.js";
import { providerFiles, serveInPlaceOf, serveMirror } from "./mirror.js";

const RANDOM = "random@3.9.0";
const FILES = providerFiles("random", "3.9.0", "from the archive");
const installed = async () => readFileSync((await locateProviders([RANDOM]))[0].path, "utf8");

it.each([
  ["there is no conda", {}],
  ["conda-forge lacks the release", { micromamba: "echo nothing provides requested >&2; exit 1" }],
])("takes a provider from its maker's archive where %s", async (_, programs) => {
  machineWith(programs);
  await serveInPlaceOf("https://releases.hashicorp.com", FILES);
  expect(await installed()).toBe("from the archive");
});

it.each(["bin", "plugins/host/hashicorp/random/3.9.0/platform"])("finds it in %s of a conda package", async (dir) => {
  const file = `"$4/${dir}/terraform-provider-random_v3.9.0"`;
  machineWith({ conda: `PATH=/usr/bin:/bin; mkdir -p "$4/${dir}"; printf 'from conda' >${file}` });
  expect(await installed()).toBe("from conda");
});

it("refuses an archive with another checksum than the published one, and leaves nothing", async () => {
  const engines = machineWith({});
  const [, tampered] = Object.entries(providerFiles("random", "3.9.0", "something else"));
  await serveMirror("provider", { ...FILES, ...Object.fromEntries([tampered]) });
  await expect(installed()).rejects.toThrow(/^can't install random@3.9.0: .* has the checksum .* --provider PATH$/);
  expect(readdirSync(join(engines, "..", "providers"))).toEqual([]);
});

it("runs a real provider that came from a mirror", async () => {
  const [[engine], [real]] = [await locateEngines([TOFU]), await locateProviders([RANDOM])];
  machineWith({ conda: "exit 1", sh: 'exec /bin/sh "$@"' });
  await serveMirror("provider", providerFiles("random", "3.9.0", readFileSync(real.path)));
  const dir = folderOf({ "main.tf": 'resource "random_pet" "a" {}' });
  const result = await check(dir, { engines: [engine.path], providers: [RANDOM] });
  expect(result).toMatchObject({ cases: { checked: 1 }, findings: [] });
});
