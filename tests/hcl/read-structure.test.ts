import { describe, expect, it } from "vitest";
import { structureOf } from "../../hcl/read/structure.js";
import { tree } from "./tree.js";

const block = (header, ...lines) => `${header} {\n${lines.join("\n")}\n}\n`;
const resource = (name, ...lines) => block(`resource "t" "${name}"`, ...lines);
const call = (name, ...lines) => block(`module "${name}"`, ...lines);
const read = (files, called?, product = "tofu") =>
  structureOf(tree(typeof files === "string" ? { "main.tf": files } : files, called), product);
const howSure = ({ dependencies, possibleDependencies }, from, to) =>
  dependencies[from].includes(to) ? "sure" : possibleDependencies[from].includes(to) ? "possible" : "none";

describe("a resource's dependency on t.a", () => {
  const AROUND = [
    resource("a"),
    block("locals", "near = t.a.id", "far = [local.near]", "one = t.a[0].id"),
    block('ephemeral "t" "e"', "x = t.a.id"),
  ].join("");

  it.each([
    ["x = t.a.id", "sure"],
    ["x = t.a[*].id", "sure"],
    ["x = t.a[count.index].id", "sure"],
    ["x = t.a.list[0]", "sure"],
    ["count = length(t.a)", "sure"],
    ["depends_on = [t.a]", "sure"],
    ['depends_on = ["t.a"]', "sure"],
    ["x = local.far[0]", "sure"],
    ['x = upper("\\"} ${t.a.id}")', "sure"],
    ['x = "%{ if t.a.on }y%{ endif }"', "sure"],
    ['x = upper(<<E\n" # ${t.a.id}\nE\n)', "sure"],
    ['dynamic "d" {\nfor_each = t.a\ncontent {}\n}', "sure"],
    ["x = t.a[0].id", "possible"],
    ['x = (t.a [ "k" ].id)', "possible"],
    ["x = t.a.0.id", "possible"],
    ["x = local.one", "possible"],
    ["depends_on = [t.a[0]]", "possible"],
    ['x = "t.a.id"', "none"],
    ['x = "$${t.a.id}"', "none"],
    ['x = upper("t.a.id $${t.a.id}")', "none"],
    ["x = upper(<<E\nt.a.id\nE\n)", "none"],
    ["x = max(1, # t.a.id\n/* t.a.id */ var.n)", "none"],
    ["x = [for t in var.all : t.a]", "none"],
    ["x = var.all[0].t.a", "none"],
    ["x = ephemeral.t.e.id", "possible"],
    ["lifecycle {\nreplace_triggered_by = [t.a]\n}", "possible"],
    ['provisioner "p" {\nx = t.a.id\n}', "possible"],
    ["connection {\nhost = t.a.id\n}", "possible"],
    ["x = t.ab.id", "none"],
  ])("with %j is %s", (line, expected) => {
    expect(howSure(read(AROUND + resource("b", line)), "t.b", "t.a")).toBe(expected);
  });

  it.each([
    [{ x: "${t.a.id}" }, "sure"],
    [{ depends_on: ["t.a"] }, "sure"],
    [{ x: "t.a.id", "//": "${t.a.id}" }, "none"],
  ])("with the JSON %j is %s", (b, expected) => {
    const structure = read({ "main.tf.json": JSON.stringify({ resource: { t: { a: {}, b } } }) });
    expect(howSure(structure, "t.b", "t.a")).toBe(expected);
  });

  const [written, generated] = ["d {\nx = t.a.id\n}", 'dynamic "d" {\nfor_each = t.a\n}'];
  it.each([
    ["x = t.a.id", "x = 1", "possible"],
    [written, 'dynamic "d" {\nfor_each = []\n}', "possible"],
    [generated, "d {}", "possible"],
    [generated, 'dynamic "e" {\nfor_each = []\n}', "sure"],
  ])("with %j overridden by %j is %s", (base, override, expected) => {
    const files = { "main.tf": resource("a") + resource("b", base), "override.tf": resource("b", override) };
    expect(howSure(read(files), "t.b", "t.a")).toBe(expected);
  });

  it("is possible through a provider's configuration", () => {
    const structure = read(resource("a") + resource("b") + block('provider "t"', "x = t.a.id"));
    expect(howSure(structure, "t.b", "t.a")).toBe("possible");
  });
});

describe("across modules", () => {
  const called = {
    m: [
      'variable "v" {}\n',
      resource("given", "x = var.v"),
      resource("shown"),
      block('output "o"', "value = t.shown.id"),
      call("n"),
    ].join(""),
    n: resource("deep"),
  };

  it.each([
    ["v = t.a.id", "sure", "none"],
    ["count = length(t.a)", "sure", "sure"],
    ["depends_on = [t.a]", "sure", "sure"],
    ["depends_on = [t.a[0]]", "possible", "possible"],
  ])("a call with %s", (line, given, deep) => {
    const structure = read(resource("a") + call("m", line), called);
    const inside = ["module.m.t.given", "module.m.module.n.t.deep"];
    expect(inside.map((address) => howSure(structure, address, "t.a"))).toEqual([given, deep]);
  });

  it.each([
    ["", "x = module.m.o", "sure", "none"],
    ["", "x = module.m", "sure", "possible"],
    ["", "depends_on = [module.m]", "sure", "sure"],
    ["count = 2", "x = module.m[*].o", "sure", "possible"],
    ["count = 2", "x = module.m[0].o", "possible", "possible"],
    ["count = 2", "x = module.m[count.index].o", "possible", "possible"],
    ["count = 2", "depends_on = [module.m[0]]", "possible", "possible"],
  ])("a call with %j and a resource with %s", (repeat, line, shown, deep) => {
    const structure = read(resource("b", line) + call("m", repeat), called);
    const inside = ["module.m.t.shown", "module.m.module.n.t.deep"];
    expect(inside.map((address) => howSure(structure, "t.b", address))).toEqual([shown, deep]);
  });
});

it("has a data source wait only for what its own block names, and none in a check block", () => {
  const { readsAfter, dependencies } = read(
    [
      ...["a", "b", "c"].map((name) => resource(name)),
      block("locals", "c = t.c.id"),
      block('data "t" "d"', "x = [t.a.id, local.c]", "depends_on = [t.b]"),
      block('check "k"', block('data "t" "k"', "x = t.a.id")),
    ].join(""),
  );
  expect(readsAfter).toMatchObject({ "data.t.d": ["t.a", "t.b"], "data.t.k": [] });
  expect(dependencies).toMatchObject({ "data.t.d": ["t.a", "t.b", "t.c"], "data.t.k": [] });
});

it("is sure of a lifecycle setting only where it is a literal", () => {
  const set = (name, value) =>
    resource(name, block("lifecycle", `create_before_destroy = ${value}`, `prevent_destroy = ${value}`));
  const files = {
    "main.tf": set("a", "true") + set("b", "var.on") + set("c", "true") + resource("d"),
    "override.tf": set("c", "false"),
  };
  expect(read(files)).toMatchObject({ createdFirst: ["t.a"], protected: ["t.a"], possiblyCreatedFirst: ["t.b"] });
});

it.each([
  ["tofu", ["t.bare", "t.kept", "module.m.module.gone"]],
  ["terraform", ["t.kept", "module.m.module.gone"]],
])("reads what %s forgets", (product, forgotten) => {
  const removed = (from, destroy?) =>
    block("removed", `from = ${from}`, destroy ? block("lifecycle", `destroy = ${destroy}`) : "");
  const root = removed("t.bare") + removed("t.kept", "false") + removed("t.ended", "true") + call("m");
  expect(read(root, { m: removed("module.gone", "false") }, product).forgotten).toEqual(forgotten);
});
