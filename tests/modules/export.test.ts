import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, it } from "vitest";
import { locateEngines } from "../../engine/install/locate.js";
import { TOFU } from "../engines.js";
import { folderOf } from "../folder.js";
import { testFileFor, variable } from "./fuzzing.js";

async function exported(files, steps, options = {}) {
  const all = { module: folderOf(files), simulate: true, ...options };
  return { module: all.module, text: await testFileFor(steps, all) };
}

const hosts = (more) => ({
  "main.tf": `${variable("x", "list(string)")}resource "terraform_data" "a" {
  count = length(var.x)
  input = var.x[count.index]
  provisioner "local-exec" { command = "echo > marker.txt" }
  ${more}
}`,
});

it("writes a test that fails without running the provisioners that the run left out", async () => {
  const { module, text } = await exported(hosts(""), [{ x: ["web", "api"] }, { x: ["api"] }]);
  writeFileSync(join(module, "a.tftest.hcl"), text);
  const [{ path }] = await locateEngines([TOFU]);
  const { stderr } = await execa(path, ["test", "-no-color"], { cwd: module, reject: false });
  expect([stderr, existsSync(join(module, "marker.txt"))]).toEqual([
    expect.stringContaining("assertion failed"),
    false,
  ]);
});

it("writes none where only such an apply would show the finding", async () => {
  const guarantee = 'lifecycle {\npostcondition {\ncondition = self.id == ""\nerror_message = "No."\n}\n}';
  await expect(exported(hosts(guarantee), { x: ["a"] })).rejects.toThrow(/only by an apply, which would run/);
});

const providers = ["random@3.9.0"];
const BUG = `${variable("x", "list(string)")}output "a" { value = var.x[0] }\n`;
const SECOND = 'provider "random" { alias = "b" }\nresource "random_pet" "a" { provider = random.b }\n';

it("mocks every configuration of a provider", async () => {
  const { text } = await exported({ "main.tf": BUG + SECOND }, { x: [] }, { providers });
  expect(text.match(/mock_provider "random" \{\s*(alias = "b")?/g)).toEqual([
    expect.not.stringContaining("alias"),
    expect.stringContaining("alias"),
  ]);
});

it("writes none where a child module configures a provider, which no test can mock", async () => {
  const files = { "main.tf": `${BUG}module "c" { source = "./c" }`, "c/main.tf": SECOND };
  await expect(exported(files, { x: [] }, { providers })).rejects.toThrow(/c\/main.tf configures one of its own/);
});
