import { join } from "node:path";
import { describe, expect, it, vi } from "vitest";
import { check } from "../../index.js";
import { fakeEngine } from "../engine/machine.js";
import { TERRAFORM, TOFU } from "../engines.js";
import { folderOf } from "../folder.js";
import { CASES, coreAnswers, expectAnswer } from "../known-answers.js";

describe("check gives the known answer", () => {
  it.each(coreAnswers)("$name on $engine: $property", expectAnswer);
});

describe.each([TOFU, TERRAFORM])("on %s", (engine) => {
  const checking = (text) => check(folderOf({ "main.tf": text }), { engines: [engine] });
  const refusing = (message) => `variable "a" {
    default = 1
    validation {
      condition     = var.a > 1
      error_message = "${message}"
    }
  }`;

  it.each([
    ["a value that looks like an error", 'output "a" { value = "first\\nError: second\\n" }'],
    [
      "a warning that looks like an error",
      'check "a" {\nassert {\ncondition = terraform_data.a.id == ""\nerror_message = "Error: no"\n}\n}\nresource "terraform_data" "a" {}',
    ],
    [
      "a secret that is also a key, or in an address",
      `resource "terraform_data" "a" {
        for_each         = toset(["user-0002"])
        triggers_replace = { user-0001 = sensitive("user-0001"), b = sensitive("user-0002") }
      }`,
    ],
    [
      "a hash of the module's own folder",
      'resource "terraform_data" "a" { triggers_replace = [for f in fileset(path.module, "**") : filesha1(f)] }',
    ],
    [
      "a function of the built-in provider",
      `terraform {
        required_providers { terraform = { source = "terraform.io/builtin/terraform" } }
      }
      output "a" { value = provider::terraform::encode_expr(1) }`,
    ],
  ])("%s is checked, and is no finding", async (_, text) => {
    expect(await checking(text)).toMatchObject({ cases: { checked: 1 }, findings: [] });
  });

  it.each([
    ...["Choose info or panic.", "panic: no.", "This is a bug in Terraform.", "Can't write a: file too large."].map(
      (message) => [`the message "${message}"`, refusing(message), message],
    ),
    ["a cycle of references", "locals {\na = local.b\nb = local.a\n}", "Cycle"],
    [
      "a file that was not copied",
      'locals { up = ".." }\noutput "a" { value = file("${local.up}/absent.txt") }',
      "on a copy",
    ],
  ])("%s is a refusal, and no finding", async (_, text, message) => {
    await expect(checking(text)).rejects.toMatchObject({
      name: "InputError",
      message: expect.stringContaining(message),
    });
  });
});

it("hands over what one engine showed when the next fails", async () => {
  const onFailure = vi.fn();
  const checking = check(join(CASES, "ignored-map-becomes-unknown"), {
    engines: [TOFU, fakeEngine("exit 7")],
    onFailure,
  });
  await expect(checking).rejects.toThrow("exited with 7");
  expect(onFailure.mock.calls[0][0].findings).toContainEqual(
    expect.objectContaining({ property: "ignored-never-diffed" }),
  );
});

it.each([TOFU, TERRAFORM])("takes an ephemeral resource for no change on %s", async (engine) => {
  const dir = folderOf({
    "main.tf": `
      ephemeral "random_password" "a" { length = 12 }
      resource "terraform_data" "a" { input = timestamp() }`,
  });
  const result = await check(dir, { engines: [engine], providers: ["random@3.9.0"] });
  expect(result).toMatchObject({ cases: { checked: 1 }, findings: [] });
});
