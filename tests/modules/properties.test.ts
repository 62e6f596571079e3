import { describe, expect, it } from "vitest";
import { TERRAFORM, TOFU } from "../engines.js";
import { folderOf } from "../folder.js";
import { judged, outcomes, variable } from "./fuzzing.js";

describe.each([TOFU, TERRAFORM])("on %s", (engine) => {
  it("tells a module's raw errors from its refusals and from inputs that nobody would expect to work", async () => {
    const module = {
      "main.tf": `
${variable("names", "list(string)", '["a"]')}
${variable("cidr", "string", '"10.0.0.0/16"')}
${variable("tier", "string", '"s"', 'contains(["s", "l", "xl"], var.tier)')}
${variable("size", "string", '"s"')}
${variable("rules", "any", "[]")}
${variable("early", "bool", "false")}
${variable("limit", "number", "1")}
locals {
  table = { s = 1, l = 2 }
  first = var.names[0]
  by_name = {
    for name in var.names : name => 1
  }
  subnet = cidrsubnet(var.cidr, 8, 1)
  tier   = local.table[var.tier]
  size   = local.table[var.size]
  ports  = [for rule in var.rules : rule.port]
}
resource "terraform_data" "a" {
  lifecycle {
    precondition {
      condition     = var.limit > 0
      error_message = "No."
    }
  }
}
module "child" {
  source = "./child"
  ids    = var.early ? [terraform_data.a.id] : []
}`,
      "child/main.tf": 'variable "ids" {}\nresource "terraform_data" "b" {\n  for_each = toset(var.ids)\n}',
    };
    const cases = [
      [{}, "passed"],
      [{ names: [] }, "accepts-valid local.first"],
      [{ names: ["a", "a"] }, "accepts-valid local.by_name"],
      [{ cidr: "10.0.0.0/28" }, "missing-validation var.cidr"],
      [{ tier: "xl" }, "accepts-valid local.tier"],
      [{ early: true }, "accepts-valid module.child.terraform_data.b.for_each"],
      [{ tier: "m" }, "rejected"],
      [{ limit: 0 }, "rejected"],
      [{ names: null }, "missing-validation var.names"],
      [{ cidr: "web" }, "missing-validation var.cidr"],
      [{ size: "m" }, "missing-validation var.size"],
      [{ rules: ["a"] }, "missing-validation var.rules"],
    ];
    const results = await judged(
      module,
      cases.map(([values]) => values),
      { engine },
    );
    expect(outcomes(results)).toEqual(cases.map(([, outcome]) => outcome));
    expect(results[1].violations[0].observed).toMatch(/^main\.tf:\d+: Invalid index\n {2}first = var\.names\[0\]/);
    expect(results[1].rejection).toBeUndefined();
    expect(results[5].violations[0].observed).toMatch(/^child\/main\.tf:3: /);
    expect(results[9].violations[0].expected).toContain("can(cidrhost(var.cidr, 0))");
    expect(results[10].violations[0].expected).toContain('contains(["s", "l"], var.size)');
  });

  it("holds postconditions, checks and the assertions beside a module against each case of a batch", async () => {
    const assertion = (condition) => `{\n    condition = ${condition}\n    error_message = "No."\n  }`;
    const module = {
      "main.tf": `${variable("n", "number")}
locals { twice = var.n * 2 }
resource "terraform_data" "a" {
  input = var.n
  lifecycle {
    postcondition ${assertion("self.output != 1")}
  }
}
check "own" {
  assert ${assertion("local.twice != 4")}
}
check "advice" {
  assert ${assertion("var.n != 4")}
}
output "twice" { value = local.twice }`,
      "a.planfuzz.hcl": `check "beside" {\n  assert ${assertion("output.twice != 6")}\n}`,
    };
    const results = await judged(
      module,
      [0, 1, 2, 2, 2, 3, 4].map((n) => ({ n })),
      { engine },
    );
    expect(outcomes(results)).toEqual([
      "passed",
      "assertions-hold terraform_data.a.condition",
      ...Array(3).fill("assertions-hold check.own.condition"),
      "assertions-hold check.beside.condition",
      "passed",
    ]);
    expect(results[5].violations[0].observed).toMatch(/^a\.planfuzz\.hcl:3: /);
    expect(results[6].exempted).toContain("check-of-input");
  });
});

it("finds that removing an element destroys the objects of others, and lets a list of all of them change", async () => {
  const module = `
${["counted", "keyed", "pairs"].map((name) => variable(name, "list(string)", "[]")).join("")}
resource "terraform_data" "counted" {
  count = length(var.counted)
  input = "app-\${var.counted[count.index]}"
}
resource "terraform_data" "keyed" {
  for_each         = toset(var.keyed)
  triggers_replace = each.key
}
resource "terraform_data" "all" {
  count            = 1
  triggers_replace = var.keyed
}
resource "terraform_data" "only_in_pairs" {
  for_each = toset(length(var.pairs) > 1 ? var.pairs : [])
  input    = each.key
}`;
  const edit = (name, before, after) => [{ [name]: before }, { [name]: after }];
  const results = await judged(module, [
    edit("counted", ["web", "api"], ["api"]),
    edit("counted", ["web", "api"], ["web"]),
    edit("keyed", ["web", "api"], ["api"]),
    edit("pairs", ["web", "api"], ["api"]),
  ]);
  expect(outcomes(results)).toEqual(["edits-stay-local var.counted", "passed", "passed", "passed"]);
  expect(results[0].violations[0].observed).toBe("terraform_data.counted[1] is destroyed");
  expect(results.every(({ applied }) => applied.includes("edits-stay-local"))).toBe(true);
});

it("names what an upgrade destroys, and is quiet with the moved block that it suggests", async () => {
  const version = (name, more = "") => `${variable("x", "string")}${variable("y", "string", '"a"')}
resource "terraform_data" "${name}" { input = var.x }
resource "terraform_data" "clock" { triggers_replace = timestamp() }
${more}`;
  const upgradeFrom = folderOf({ "main.tf": version("old") });
  const upgrades = async (text, cases) =>
    (await judged(text, cases, { upgradeFrom })).map(({ violations }) =>
      violations.filter(({ property }) => property === "upgrade-is-quiet"),
    );

  const [[renamed, other]] = await upgrades(version("new"), [{ x: "a" }]);
  expect(renamed).toMatchObject({ resource: "terraform_data.old", observed: "terraform_data.old is destroyed" });
  expect(other).toBeUndefined();
  const moved = renamed.expected.replace(/^.*\n/, "");
  expect(moved).toBe("moved {\n  from = terraform_data.old\n  to   = terraform_data.new\n}");
  expect(await upgrades(version("new", moved), [{ x: "a" }, { x: "b", y: "b" }])).toEqual([[], []]);
});

it("gives a notice of a resource that changes on every apply", async () => {
  const module = `${variable("x", "bool")}resource "terraform_data" "a" { input = var.x ? timestamp() : "" }`;
  expect(outcomes(await judged(module, [{ x: true }, { x: false }]))).toEqual([
    "changes-every-apply terraform_data.a.input",
    "passed",
  ]);
});
