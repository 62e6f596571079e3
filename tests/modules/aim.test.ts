import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { run } from "../../campaign/run.js";
import { exportSuite } from "../../export/test-files/export-test.js";
import { jsonOf } from "../../model/scenario/variables.js";
import { renderAnnotations } from "../../reports/ci/annotations.js";
import { renderSarif } from "../../reports/ci/sarif.js";
import { isForeseen } from "../../targets/module/sketch.js";
import { TOFU } from "../engines.js";
import { folderOf } from "../folder.js";
import { scratch } from "../scratch.js";
import { judged, outcomes, variable, withModule } from "./fuzzing.js";

const data = (name, ...lines) => `resource "terraform_data" "${name}" {\n${lines.join("\n")}\n}\n`;
const example = (...lines) => `${data("key")}module "m" {\nsource = "../.."\n${lines.join("\n")}\n}`;

function fuzzed(files, cases, options = {}) {
  return run({
    engines: [TOFU],
    module: folderOf(files),
    simulate: true,
    seed: "a",
    cases,
    jobs: 1,
    corpus: scratch(),
    ...options,
  });
}

function drawn(files, count) {
  return withModule(files, { simulate: true }, (target) =>
    Array.from({ length: count }, (_, number) =>
      target.generate("a", number, [])[0].steps.map((entries) => jsonOf({ kind: "mapping", entries })),
    ).flat(),
  );
}

describe("aiming", () => {
  const switches = [..."abcdefghij"];
  const guarded = {
    "main.tf":
      switches.map((name) => variable(name, "bool", "false")).join("") +
      variable("fixed", "any", "null") +
      data("deep", `count = ${switches.map((name) => `var.${name}`).join(" && ")} ? 1 : 0`) +
      data("never", "count = var.fixed == null ? 0 : 1"),
  };

  it("switches on a block behind ten switches, and says why another is not reached", async () => {
    const { blocks, variables } = (await fuzzed(guarded, 10)).coverage.module;
    expect(blocks).toMatchObject([
      { address: "terraform_data.deep", file: "main.tf", reached: true },
      {
        address: "terraform_data.never",
        reached: false,
        why: expect.stringMatching(/var.fixed == null.*Held fixed: var.fixed/),
      },
    ]);
    expect(variables.filter(({ reached }) => !reached)).toMatchObject([
      { address: "var.fixed", why: expect.stringContaining("shape") },
    ]);
  });

  it("exports the fewest runs that reach the same blocks", async () => {
    const module = folderOf(guarded);
    const suite = await exportSuite(join(module, "tests"), 10, { module, simulate: true, engine: TOFU });
    expect(suite).toMatchObject({ runs: 1, reached: ["terraform_data.deep"], missed: ["terraform_data.never"] });
    expect(readFileSync(suite.path, "utf8")).toMatch(/run "reach_1" {\n {2}command = plan/);
  });

  it("finds a reference to a block that is off, and puts the finding on its line", async () => {
    const text =
      switches.map((name) => variable(name, "bool", name < "f" ? "false" : "true")).join("") +
      data("a", "count = var.f || var.g || var.h ? 1 : 0") +
      data("b", "count = var.a && var.b && var.c ? 1 : 0", "input = terraform_data.a[0].id");
    const result = await fuzzed({ "main.tf": text }, 8);
    const line = text.split("\n").findIndex((one) => one.startsWith("input")) + 1;
    expect(result.findings).toMatchObject([{ places: [{ name: "terraform_data.b.input", line }] }]);
    expect(renderAnnotations(result)).toEqual([
      expect.stringMatching(new RegExp(`^::error file=.*main.tf,line=${line},[^\n]*%0A[^\n]*$`)),
    ]);
    expect(JSON.parse(renderSarif(result)).runs[0].results).toMatchObject([
      { ruleId: "accepts-valid", level: "error", locations: [{ physicalLocation: { region: { startLine: line } } }] },
    ]);
  });
});

describe("inputs", () => {
  it("works out an example with its locals and references", async () => {
    const [first] = await drawn(
      {
        "main.tf": variable("queues", "any", "{}") + variable("cidrs", "list(string)", "[]"),
        "examples/a/main.tf": `locals { n = 2 }\n${example(
          "queues = { a = { owner = terraform_data.key.id, limit = local.n + 1 } }",
          'cidrs = [for at in range(local.n) : cidrsubnet("10.0.0.0/16", 8, at)]',
        )}`,
      },
      1,
    );
    expect(first).toEqual({
      queues: { a: { owner: expect.any(String), limit: 3 } },
      cidrs: ["10.0.0.0/24", "10.0.1.0/24"],
    });
  });

  it("gives a variable of type any the shape in which it is read", async () => {
    const text =
      variable("rules", "any", "{}") +
      data("a", "for_each = var.rules", "input = [each.value.owner, try(each.value.port, 80)]");
    const rules = (await drawn(text, 30)).flatMap((input) => Object.values(input.rules ?? {}));
    expect(rules.filter(({ owner }) => typeof owner !== "string")).toEqual([]);
    expect(new Set(rules.map(({ port }) => typeof port))).toEqual(new Set(["number", "undefined"]));
  });

  it("leaves unset only the attribute that reaches a file's path", async () => {
    const text =
      variable("groups", "map(object({ size = number, script = optional(string) }))", "{}") +
      data("a", "for_each = var.groups", 'input = each.value.script == null ? "" : file(each.value.script)');
    const groups = (await drawn(text, 30)).flatMap((input) => Object.values(input.groups ?? {}));
    expect(groups.length).toBeGreaterThan(10);
    expect(groups.filter((group) => "script" in group)).toEqual([]);
  });

  it("blames a count on an unknown id, and only mentions one on any other unknown value", async () => {
    const text = ["key_id", "mode"]
      .map((name) => variable(name, "string", '""') + data(name, `count = var.${name} == "" ? 0 : 1`))
      .join("");
    const late = (name) => ({
      kind: "module",
      variables: { kind: "object", fields: {} },
      steps: [{ [name]: { kind: "string", value: "a", unknown: "untyped" } }],
      isOnlyPlanned: true,
    });
    const results = await withModule(text, {}, (target) => target.judge([late("key_id"), late("mode")]));
    expect(outcomes(results)).toEqual(["accepts-valid terraform_data.key_id.count", "missing-validation var.mode"]);
  });
});

describe("inputs-take-effect", () => {
  it("finds a resource that the off switch leaves on", async () => {
    const text = variable("create", "bool", "true") + data("a", "count = var.create ? 1 : 0") + data("b");
    expect(outcomes(await judged(text, [{}, { create: false }]))).toEqual([
      "passed",
      "inputs-take-effect terraform_data.b",
    ]);
  });

  it("finds a variable that has no effect, and none that works or that another hides", async () => {
    const text =
      ["lost", "used", "hidden"].map((name) => variable(name, "string", '"a"')).join("") +
      data("a", 'input = try(lowr(var.lost), "")') +
      data("b", "input = lower(var.used)") +
      data("c", 'input = path.module == "" ? var.hidden : ""');
    const { findings } = await fuzzed({ "main.tf": text }, 60);
    expect(findings.map(({ violation }) => [violation.code, violation.resource])).toEqual([["no-effect", "var.lost"]]);
  });
});

describe("a simulation", () => {
  const real = { simulate: true, providers: ["random@3.9.0"] };

  it("asks the real provider to validate, and blames the module only for what it makes up", async () => {
    const text = `${variable("digits", "bool", "false")}${variable("length", "number", "8")}
resource "random_string" "a" {
  length  = var.length
  numeric = var.digits
  number  = var.digits ? false : null
}`;
    const [plain, clash, short] = await judged(text, [{}, { digits: true }, { length: 0 }], real);
    expect([plain.violations, short.violations, short.exempted]).toEqual([[], [], ["passed-through"]]);
    expect(clash.violations.map(({ property }) => property)).toEqual(
      expect.arrayContaining(["accepts-valid", "deprecated-argument"]),
    );
  });

  it("only mentions a required argument that the input leaves null", async () => {
    const text = `${variable("own", "bool", "false")}${variable("length", "number", "null")}
locals { length = var.own ? var.length : 8 }
resource "random_string" "a" { length = local.length }`;
    const [{ violations }] = await judged(text, [{ own: true }], real);
    expect(violations).toMatchObject([{ property: "missing-validation", resource: "var.length" }]);
  });

  it("is blamed only for an error that goes with other made-up values", async () => {
    const text = `${variable("at", "number", "0")}${variable("one", "bool", "false")}
resource "random_shuffle" "a" { input = ["a"] }
locals {
  own = var.one ? [1] : range(length(random_shuffle.a.result))
}
${data("far", "input = random_shuffle.a.result[var.at]")}
${data("each", "input = [for at, _ in random_shuffle.a.result : local.own[at]]")}`;
    expect(outcomes(await judged(text, [{ at: 5 }, { one: true }], real))).toEqual([
      "simulated-value terraform_data.far.input",
      "accepts-valid terraform_data.each.input",
    ]);
  });
});

it("judges an element that is added as one that is removed", async () => {
  const text =
    variable("x", "list(string)") + data("a", "count = length(var.x)", "triggers_replace = var.x[count.index]");
  const [front, back] = await judged(text, [
    [{ x: ["api"] }, { x: ["web", "api"] }],
    [{ x: ["api"] }, { x: ["api", "web"] }],
  ]);
  expect(outcomes([front, back])).toEqual(["edits-stay-local var.x", "passed"]);
  expect(front.violations[0].facts.source.file).toBe("main.tf");
});

it("makes one finding of a line that two variables each break, and accepts both with it", async () => {
  const files = {
    "main.tf":
      variable("a", "bool", "false") +
      variable("b", "bool", "false") +
      data("off", "count = 0") +
      data("on", "input = var.a || var.b ? terraform_data.off[0].id : null"),
  };
  const corpus = scratch();
  const { findings } = await fuzzed(files, 20, { corpus });
  expect(findings.map(({ violation }) => violation.resource)).toEqual(["terraform_data.on"]);
  expect(Object.keys(JSON.parse(readFileSync(findings[0].file, "utf8")).cure).sort()).toEqual(["a", "b"]);
});

it("foresees an error on a block with no instance, and that it goes with its cause", async () => {
  const text =
    variable("n", "number", "1") + data("a", "count = var.n") + data("b", "input = element(terraform_data.a[*].id, 0)");
  const [{ scenario, violations }] = await judged(text, [{ n: 0 }]);
  const foreseen = await withModule(text, {}, ({ folder }) =>
    [scenario, { ...scenario, steps: [{}] }].map((one) => isForeseen(one, violations[0], folder.first.tree)),
  );
  expect(foreseen).toEqual([true, false]);
});

it("steers clear of a precondition on its inputs, and not of one on what a provider computes", async () => {
  const guarded = (name, condition) =>
    data(
      name,
      `count = var.${name} ? 1 : 0`,
      `lifecycle {\nprecondition {\ncondition = ${condition}\nerror_message = "No."\n}\n}`,
    );
  const switches = ["a", "b", "c"].map((name) => variable(name, "bool", "false")).join("");
  const main = switches + data("key") + guarded("a", "var.c") + guarded("b", "length(terraform_data.key.id) > 30");
  const inputs = await drawn({ "main.tf": main }, 40);
  expect(inputs.filter(({ a, c }) => a && !c).length).toBeLessThan(inputs.filter(({ a, c }) => a && c).length / 5);
  expect(inputs.filter(({ b }) => b).length).toBeGreaterThan(20);
});
