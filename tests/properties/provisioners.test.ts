import { expect, it } from "vitest";
import { check } from "../../campaign/check.js";
import { TOFU } from "../engines.js";
import { folderOf } from "../folder.js";
import { misreading } from "./faulty-engine.js";

const worker = (version, more = "") => `resource "terraform_data" "a" {
  count            = 2
  triggers_replace = ${version}
  provisioner "local-exec" { command = "echo made" }
  provisioner "local-exec" {
    when    = destroy
    command = "echo drained"
  }
  ${more}
}`;

async function checked(engine, ...steps) {
  const files = Object.fromEntries(steps.map((text, index) => [`step${index + 1}/main.tf`, text]));
  const { findings, coverage } = await check(folderOf(files), { engines: [engine], allowReal: true });
  return { codes: findings.map(({ violation }) => violation.code), ...coverage };
}

it("holds where each provisioner runs when it is due, and lets a deposed object's stay out", async () => {
  expect(
    await checked(TOFU, worker(1), worker(2), worker(3, "lifecycle { create_before_destroy = true }")),
  ).toMatchObject({
    codes: [],
    properties: { "provisioners-run": 1 },
    exemptions: { "tainted-or-deposed": 1 },
  });
});

it("fails on an engine that skips one, or that runs one too early", async () => {
  expect((await checked(await misreading("/echo made/d"), worker(1))).codes).toEqual(["skipped"]);
  expect((await checked(await misreading("/when /d"), worker(1))).codes).toEqual(["repeated"]);
});
