import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { check } from "../../index.js";
import { TERRAFORM, TOFU } from "../engines.js";
import { folderOf } from "../folder.js";
import { scratch } from "../scratch.js";
import { judged, outcomes, variable } from "./fuzzing.js";

const providers = ["local@2.9.0"];

it.each([TOFU, TERRAFORM])("touches nothing on %s, and is named by the refusal without it", async (engine) => {
  const trace = join(scratch(), "trace");
  const dir = folderOf({
    "main.tf": `
terraform {
  required_providers {
    local = { source = "hashicorp/local", configuration_aliases = [local.passed] }
  }
}
provider "local" { alias = "own" }
${variable("text", "string", '"a"')}
resource "local_file" "a" {
  provider = local.own
  filename = "${trace}"
  content  = var.text
  provisioner "local-exec" {
    command = "touch ${trace}"
  }
}
resource "local_file" "b" {
  provider = local.passed
  filename = "${trace}"
  content  = local_file.a.id
}`,
  });
  await expect(check(dir, { engines: [engine], providers })).rejects.toThrow(/--allow-real .* --simulate/);
  const { cases, findings } = await check(dir, { engines: [engine], providers, simulate: true });
  expect([cases.checked, findings]).toEqual([1, []]);
  const results = await judged({}, [[{}, { text: "b" }], {}], { engine, providers, simulate: true, module: dir });
  expect(outcomes(results)).toEqual(["passed", "passed"]);
  expect(existsSync(trace)).toBe(false);
});

const READER = `${variable("at", "number", "0")}
data "local_file" "settings" { filename = "settings.json" }
locals {
  port = jsondecode(data.local_file.settings.content).port
  own  = ["a"][var.at]
}`;

it("never blames a module for a made-up value, and takes better ones from mock data and hints", async () => {
  const options = { providers, simulate: true };
  const content = '{"port": 1}';
  const mock = `mock_provider "local" {\nmock_data "local_file" {\ndefaults = { content = ${JSON.stringify(content)} }\n}\n}`;
  const hintsWith = (values) =>
    join(folderOf({ "h.json": JSON.stringify({ format: 1, simulated: { "data.local_file": values } }) }), "h.json");

  expect(outcomes(await judged(READER, [{}], options))).toEqual(["simulated-value local.port"]);
  const mocked = await judged({ "main.tf": READER, "tests/a.tftest.hcl": mock }, [{}, { at: 1 }], options);
  expect(outcomes(mocked)).toEqual(["passed", "accepts-valid local.own"]);
  expect(mocked[1].violations[0].observed).toContain("The providers were simulated");
  expect(outcomes(await judged(READER, [{}], { ...options, hints: hintsWith({ content }) }))).toEqual(["passed"]);
  await expect(judged(READER, [{}], { ...options, hints: hintsWith({ contnet: "" }) })).rejects.toThrow(
    /Did you mean "content"/,
  );
});

it("refuses what only a real provider can do", async () => {
  const dir = folderOf({ "main.tf": 'data "terraform_remote_state" "a" { backend = "local" }' });
  await expect(check(dir, { engines: [TOFU], simulate: true })).rejects.toThrow(
    /terraform_remote_state.a can't be simulated/,
  );
});
