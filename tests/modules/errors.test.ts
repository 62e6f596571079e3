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

it("takes two objects of one name for a missing validation, and two that share another key for a bug", async () => {
  const rules = variable("rules", "list(object({ name = string, port = number }))", "[]");
  const keyed = (key) => `${rules}locals {\nall = { for rule in var.rules : rule.${key} => rule }\n}`;
  const pair = (name) => [
    {
      rules: [
        { name: "web", port: 80 },
        { name, port: 80 },
      ],
    },
  ];
  const [[named], [ported]] = [await judged(keyed("name"), pair("web")), await judged(keyed("port"), pair("api"))];
  expect(outcomes([named, ported])).toEqual(["missing-validation var.rules", "accepts-valid local.all"]);
});

it("blames a format string on whoever wrote it", async () => {
  const module = (form) => `${variable("form", "string", '"%s"')}locals {\ntext = format(${form}, "a")\n}`;
  const results = [
    ...(await judged(module("var.form"), [{ form: "web" }])),
    ...(await judged(module('"%s-%s${var.form}"'), [{ form: "web" }])),
  ];
  expect(outcomes(results)).toEqual(["missing-validation var.form", "accepts-valid local.text"]);
});

it("does not put a null of the input down to the simulation", async () => {
  const module = `${variable("entries", "map(object({ names = optional(list(string)) }))", "{}")}
resource "random_pet" "a" {}
locals {
  all = [for entry in merge(var.entries, { own = { names = [random_pet.a.separator] } }) : [for name in entry.names : name]]
}`;
  const results = await judged(module, [{ entries: { web: {} } }], { simulate: true, providers: ["random@3.9.0"] });
  expect(outcomes(results)).toEqual(["accepts-valid local.all"]);
});

it.each([
  [
    "an empty string of its own for a number",
    variable("all", "list(object({ name = string, tries = optional(number) }))", "[]"),
    'tries = [for one in var.all : 1 + (one.tries != null ? one.tries : "")]',
    { all: [{ name: "web" }] },
  ],
  [
    "a default of lookup that fits no table",
    variable("all", "map(any)", "{}"),
    'tries = lookup(var.all, "web", {})',
    { all: { web: { days: 1 } } },
  ],
])("does not blame the input for %s", async (_, declared, local, input) => {
  expect(outcomes(await judged(`${declared}locals {\n${local}\n}`, [input]))).toEqual(["accepts-valid local.tries"]);
});

it("tells a short row of its own table from a list that is too short", async () => {
  const call = (names) => `module "m" {\nsource = "../.."\nnames = ${names}\n}`;
  const files = {
    "main.tf": `${variable("names", "list(string)", "[]")}${variable("n", "number", "1")}
locals {
  rows = { a = [1, 2], b = [1] }
}
resource "terraform_data" "a" {
  count = var.n
  input = local.rows[var.names[count.index]][1]
}`,
    "examples/a/main.tf": call('["a"]'),
    "examples/b/main.tf": call('["a", "a"]'),
  };
  const results = await judged(files, [{ names: ["b"] }, { names: ["a"], n: 2 }]);
  expect(outcomes(results)).toEqual(["accepts-valid terraform_data.a.input", "missing-validation var.names"]);
});

it("does not blame the input for a text of the module's own default or example", async () => {
  const files = {
    "main.tf": `${variable("days", "string", '"30d"')}${variable("size", "string", '"small"')}${variable("expires", "bool", "false")}
locals {
  sizes = { small = 1, lagre = 2 }
  cpus  = local.sizes[var.size]
  days  = var.expires ? tonumber(var.days) : 0
}`,
    "examples/a/main.tf": 'module "m" {\nsource = "../.."\nsize = "large"\n}',
  };
  expect(outcomes(await judged(files, [{ expires: true }, { size: "large" }, { size: "huge" }]))).toEqual([
    "accepts-valid local.days",
    "accepts-valid local.cpus",
    "missing-validation var.size",
  ]);
});

it.each([
  ["limits", "missing-validation var.limits"],
  ["tags", "accepts-valid local.most"],
])("judges a key that var.%s must have", async (name, outcome) => {
  const module = `${variable(name, "map(string)", '{ most = "1" }')}locals {\nmost = var.${name}["most"]\n}`;
  expect(outcomes(await judged(module, [{ [name]: { least: "1" } }]))).toEqual([outcome]);
});
