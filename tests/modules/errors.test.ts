import { expect, it } from "vitest";
import { allows } from "../../loader/versions.js";
import { judged, outcomes, variable } from "./fuzzing.js";

const ON = variable("on", "bool", "true");

it.each([
  [
    "a null in enabled",
    'resource "terraform_data" "a" {\nlifecycle {\nenabled = var.on ? null : true\n}\n}',
    "accepts-valid terraform_data.a.enabled",
  ],
  [
    "a broken moved block",
    'resource "terraform_data" "a" {}\nmoved {\nfrom = terraform_data.a\nto = terraform_data.b\n}',
    "accepts-valid moved",
  ],
  ["a cycle", "locals {\na = local.b\nb = local.a\n}", "accepts-valid the module"],
  [
    "an argument that does not exist",
    'resource "terraform_data" "a" {\nnew = 1\n}',
    "accepts-valid terraform_data.a.new",
  ],
  [
    "the same, where it asks for a later engine",
    'terraform { required_version = ">= 9" }\nresource "terraform_data" "a" {\nnew = 1\n}',
    "rejected",
  ],
])("judges %s", async (_, text, outcome) => {
  expect(outcomes(await judged(ON + text, [{}]))).toEqual([outcome]);
});

it("counts a declared type and prevent_destroy as refusals", async () => {
  const module = `${ON}resource "terraform_data" "a" {\ntriggers_replace = var.on\nlifecycle { prevent_destroy = true }\n}`;
  const results = await judged(module, [{ on: "maybe" }, { other: 1 }, [{ on: true }, { on: false }]]);
  expect(outcomes(results)).toEqual(["rejected", "rejected", "rejected"]);
});

it.each([
  [">= 1.2, != 1.3.0", "1.4.0", true],
  [">= 1.2, != 1.3.0", "1.3.0", false],
  ["~> 5.0", "5.20.0", true],
  ["~> 5.0", "6.0.0", false],
  ["~> 5.1.2", "5.2.0", false],
  ["~> 5", "6.0.0", true],
  ["1.11.5", "1.11.5", true],
  [">=1.16", "1.16.0-rc2", true],
  ["latest", "1.0.0", false],
])("reads the constraint %s against %s", (constraint, version, isMet) => {
  expect(allows(constraint, version)).toBe(isMet);
});
