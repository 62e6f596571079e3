import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { check, run } from "../../index.js";
import { PROPERTIES } from "../../properties/all.js";
import { writeSchemas } from "../../provider/schema-json.js";
import { prepareScenario } from "../../targets/prepare-scenario.js";
import { mapOf, object, schema, sensitive, story } from "../builders.js";
import { broken, butForgottenValues, judged, TERRAFORM, TOFU } from "../engines.js";
import { folderOf } from "../folder.js";
import { scratch } from "../scratch.js";
import { editingOutput, editingState, misreading } from "./faulty-engine.js";

const data = (name, ...lines) => `resource "terraform_data" "${name}" {\n${lines.join("\n")}\n}\n`;

async function checked(engine, ...steps) {
  const files = Object.fromEntries(steps.map((text, index) => [`step${index + 1}/main.tf`, text]));
  const { findings, coverage } = await check(folderOf(files), { engines: [engine] });
  return { violations: findings.map(({ violation }) => violation), ...coverage };
}

it("docs/properties.md explains each property and each exemption", () => {
  const page = readFileSync(join(import.meta.dirname, "../../docs/properties.md"), "utf8");
  for (const { name, exemptions = [] } of PROPERTIES) {
    const section = page.split(/^## /m).find((text) => text.startsWith(`${name}\n`));
    expect(section, name).toBeDefined();
    for (const exemption of exemptions) expect(section).toContain(`\`${exemption.name}\``);
  }
});

describe("idempotent", () => {
  const clock = data("clock", "input = timestamp()");
  /** It reads "one" as "two" once there is a state. */
  const fickle = () => misreading('s/"one"/"two"/', "grep -qs terraform_data terraform.tfstate");

  it.each([TOFU, TERRAFORM])("lets pass what follows from a volatile function on %s", async (engine) => {
    const followers = [
      data("unknown", "input = terraform_data.clock.output"),
      data("replaced", "triggers_replace = terraform_data.unknown.output"),
      data("triggered", "lifecycle { replace_triggered_by = [terraform_data.replaced] }"),
      data("planned", 'input = "${plantimestamp()} ${uuid()}"'),
      data("reader", "input = data.terraform_remote_state.late.outputs"),
      `data "terraform_remote_state" "late" {
        backend    = "local"
        config     = { path = "other.json" }
        depends_on = [terraform_data.clock]
      }`,
    ];
    const dir = folderOf({
      "main.tf": `${clock}${followers.join("")}\nlocals { other = file("other.json") }`,
      "other.json": JSON.stringify({ version: 4, serial: 1, lineage: "a", outputs: {}, resources: [] }),
    });
    expect(await check(dir, { engines: [engine], allowReal: true })).toMatchObject({
      findings: [],
      coverage: { exemptions: { "volatile-function": 1, "follows-another-change": 1 } },
    });
  });

  it("lets pass a replacement that a computed attribute forces beside a volatile one", async () => {
    const dir = folderOf({ "main.tf": 'resource "time_static" "a" { triggers = { at = timestamp() } }' });
    expect(await check(dir, { engines: [TOFU], providers: ["time@0.14.0"] })).toMatchObject({ findings: [] });
  });

  it("judges the other attributes of a volatile resource", async () => {
    const { violations } = await checked(await fickle(), data("a", "input = timestamp()", 'triggers_replace = "one"'));
    expect(violations).toMatchObject([{ property: "idempotent", path: ["triggers_replace"] }]);
  });

  it("judges the known values of a resource that depends on one", async () => {
    const follower = data("b", 'input = "one"', "depends_on = [terraform_data.clock]");
    const { violations } = await checked(await fickle(), clock + follower);
    expect(violations).toMatchObject([{ property: "idempotent", resource: "terraform_data.b", path: ["input"] }]);
  });

  it("lets pass the attribute that a module's hints call unsettled, and no other", async () => {
    const fuzzed = async (place) => {
      const dir = folderOf({
        "module/main.tf": `variable "v" { type = bool }\n${data("a", 'input = "one"', "triggers_replace = var.v")}`,
        "hints.json": JSON.stringify({ format: 1, variables: { unsettled: [`terraform_data.a.${place}`] } }),
      });
      const target = { module: join(dir, "module"), hints: join(dir, "hints.json") };
      return run({ ...target, engines: [await fickle()], seed: "a", cases: 5, shrink: false, corpus: scratch() });
    };
    const { findings, coverage } = await fuzzed("input");
    expect(findings).toEqual([]);
    expect(coverage.exemptions["unsettled-by-hint"]).toBeGreaterThan(0);
    expect((await fuzzed("triggers_replace")).findings[0]).toMatchObject({ violation: { path: ["input"] } });
  });

  it("does not count a case in which it may judge nothing", async () => {
    const restless = data("a", "triggers_replace = uuid()");
    expect(await checked(TOFU, restless + data("blank"))).toMatchObject({
      violations: [],
      properties: { idempotent: 0 },
    });
    expect(await checked(TOFU, restless + data("b", "input = 1"))).toMatchObject({ properties: { idempotent: 1 } });
  });
});

describe("plan-equals-apply", () => {
  const planted = {
    "schema.json": writeSchemas(prepareScenario(story(schema({ name: "string" }), { config: {} })).schemas),
    "step1/main.tf": 'resource "planfuzz_thing" "a" {}',
  };
  const removed = "removed {\nfrom = planfuzz_thing.a\nlifecycle { destroy = false }\n}\n";

  it.each([TOFU, TERRAFORM])("lets a forgotten object stay in the remote system on %s", async (engine) => {
    const result = await check(folderOf({ ...planted, "step2/main.tf": removed }), { engines: [engine] });
    expect(butForgottenValues(result.findings)).toEqual([]);
    expect(result.coverage.exemptions).toMatchObject({ "forgotten-object": 1 });
  });

  it("still misses another object that is lost beside it", async () => {
    const dir = folderOf({ ...planted, "step2/main.tf": `${removed}resource "planfuzz_thing" "b" {}` });
    const { findings } = await check(dir, { engines: [await editingState("s/thing-2-id/another-id/")] });
    expect(findings.map(({ violation }) => violation.observed)).toContain("thing-2-id is not");
  });

  it("does without a progress line only where two objects at one address change", async () => {
    const events = [{ kind: "plant", as: "deposed", values: {} }];
    const updated = (more) => story(schema({ name: "string" }), { config: {} }, { config: { name: "a" }, ...more });
    const engine = await editingOutput("apply", "/Modifications complete/d");
    const [shared, alone] = await judged(engine, updated({ events }), updated({}));
    expect(shared).toMatchObject({ violations: [], exempted: expect.arrayContaining(["shared-address"]) });
    expect(alone.violations).toMatchObject([{ symptom: "a planned action is not done" }]);
  });

  it("leaves an empty value for a real provider's null to the notice, and no other provider's", async () => {
    const engine = await editingState('s/"(prefix|input)": ?null/"\\1":""/');
    const pet = folderOf({ "main.tf": 'resource "random_pet" "a" {\nlifecycle { ignore_changes = all }\n}' });
    expect(await check(pet, { engines: [engine], providers: ["random@3.9.0"] })).toMatchObject({
      findings: [],
      notices: [{ summary: "an empty value and null stand for each other" }],
      coverage: { exemptions: { "legacy-empty-for-null": 1 } },
    });
    const [verdict] = await judged(engine, story(schema({ prefix: "string" }), { config: {} }));
    expect(broken(verdict)).toContain("plan-equals-apply");
  });
});

describe("sensitive-hidden", () => {
  const token = 'variable "token" {\ndefault = "canary-12345"\nsensitive = true\n}\n';
  const unmarking = () => misreading("s/sensitive = true//; s/ sensitive\\(/ (/");
  const LEAK = [{ property: "sensitive-hidden" }];

  it.each([
    ["a variable's", `${token}locals { a = "x-\${var.token}" }\n${data("a", "triggers_replace = local.a")}`],
    ["a literal's", data("a", 'triggers_replace = sensitive("canary-12345")')],
    ["an output's", 'output "a" {\nvalue = upper("canary-12345")\nsensitive = true\n}'],
  ])("sees that the engine lost %s mark", async (_, text) => {
    expect(await checked(TOFU, text)).toMatchObject({ violations: [], properties: { "sensitive-hidden": 1 } });
    expect((await checked(await unmarking(), text)).violations).toMatchObject(LEAK);
  });

  it.each([
    ["nonsensitive() takes the mark off", data("a", "triggers_replace = [nonsensitive(var.token)]"), "held-unmarked"],
    ["an output does", 'output "a" { value = nonsensitive(var.token) }', "held-unmarked"],
    ["it is written openly too", data("a", 'triggers_replace = [var.token, "canary-12345"]'), "held-unmarked"],
    [
      "an open variable has it too",
      `variable "b" { default = "canary-12345" }\n${data("a", "triggers_replace = [var.token, var.b]")}`,
      "also-open",
    ],
    ["the provider copies it", data("a", "input = var.token"), "held-unmarked"],
  ])("lets a secret pass where %s", async (_, text, exemption) => {
    expect(await checked(TOFU, token + data("held", "triggers_replace = var.token") + text)).toMatchObject({
      violations: [],
      exemptions: { [`secret-${exemption}`]: 1 },
    });
  });

  it("does not let a provider's copy excuse a secret that has lost its mark elsewhere", async () => {
    const text = token + data("a", "triggers_replace = var.token") + data("copy", "input = var.token");
    expect((await checked(await unmarking(), text)).violations).toMatchObject(LEAK);
  });

  it("is not put off by what a later step writes openly", async () => {
    const steps = [sensitive("canary-12345"), "canary-12345"].map((name) => ({ config: { name } }));
    const [{ violations }] = await judged(await unmarking(), story(schema({ name: "string" }), ...steps));
    expect(violations.filter(({ property }) => property === "sensitive-hidden")).toMatchObject([{ step: 0 }]);
  });
});

it("names what kept a generated case from being judged", async () => {
  const computed = (type) => schema({ a: { type, presence: "optional-computed" } });
  const ignore = [["a", "size"]];
  const verdicts = await judged(
    TOFU,
    story(schema({ a: "string" }), { config: { a: sensitive("short") } }),
    story(computed(mapOf("string")), { config: { a: sensitive({ k: "canary-12345" }) } }, { config: {} }),
    story(
      computed(object({ size: "string" })),
      { config: { a: { size: sensitive("a") } }, ignore },
      { config: {}, ignore },
    ),
  );
  expect(verdicts.map(({ exempted }) => exempted)).toEqual([
    ["unsearchable-secret"],
    ["secret-outlives-mark"],
    ["unsearchable-secret", "mark-in-computed-value"],
  ]);
});
