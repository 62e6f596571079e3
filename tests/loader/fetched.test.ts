import { expect, it, onTestFinished, vi } from "vitest";
import { check } from "../../campaign/check.js";
import { PLATFORM } from "../../engine/install/archive.js";
import { fetchedProvider } from "../../loader/fetched.js";
import { TOFU } from "../engines.js";
import { folderOf } from "../folder.js";

const binary = (data, version) =>
  `${data}/providers/providers.test/hashicorp/random/${version}/${PLATFORM}/terraform-provider-random`;

it("takes the provider that the lock file names, from the folder that TF_DATA_DIR does", () => {
  const builds = { [binary("data", "3.1.0")]: "", [binary("data", "3.9.0")]: "" };
  const lock = 'provider "providers.test/hashicorp/random" {\n  version = "3.1.0"\n}\n';
  const versionIn = (files) => fetchedProvider(folderOf(files), "hashicorp/random")?.version;
  expect(versionIn(builds)).toBeUndefined();
  vi.stubEnv("TF_DATA_DIR", "data");
  onTestFinished(() => vi.unstubAllEnvs());
  expect([versionIn(builds), versionIn({ ...builds, ".terraform.lock.hcl": lock })]).toEqual(["3.9.0", "3.1.0"]);
});

it("follows a source that is not literal by what `init` has recorded", async () => {
  const dir = folderOf({
    "main.tf": 'locals { source = "./child" }\nmodule "a" { source = local.source }',
    "child/main.tf": 'resource "terraform_data" "a" {}',
    ".terraform/modules/modules.json": JSON.stringify({ Modules: [{ Key: "a", Source: "./child", Dir: "child" }] }),
  });
  expect(await check(dir, { engines: [TOFU] })).toMatchObject({ outcome: "passed", cases: { checked: 1 } });
});
