import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { check } from "../../campaign/check.js";
import { replayFiles } from "../../campaign/replay.js";
import { run } from "../../campaign/run.js";
import { readDefect } from "../../corpus/store.js";
import { exportDefect } from "../../export/export.js";
import { shippedExamples } from "../../targets/example/read.js";
import { syntheticTarget } from "../../targets/synthetic/target.js";
import { wrappedEngine } from "../engine/machine.js";
import { TERRAFORM, TOFU, withPool } from "../engines.js";
import { folderOf } from "../folder.js";
import { editingOutput, editingState, failing, misreading } from "../properties/faulty-engine.js";
import { scratch } from "../scratch.js";

const TEXT = 'resource "terraform_data" "a" {\n  count = 1\n  input = "a"\n}\n\noutput "unrelated" {\n  value = 1\n}\n';
const at = (argument) => ({ file: "main.tf", block: "terraform_data.a", nth: 0, argument, part: 0 });
const edited = (...edits) => ({
  kind: "example",
  name: "a",
  steps: [{ files: { "main.tf": TEXT } }],
  edits,
  isWhole: true,
});
const codesIn = ({ violations, rejection }) => rejection?.summary ?? violations.map(({ code }) => code);

const withTarget = (spec, work) => withPool(spec, (pool) => work(syntheticTarget(pool), pool.engine.release));
const judged = (spec, ...scenarios) => withTarget(spec, async (target) => (await target.judge(scenarios)).map(codesIn));

it.each([TOFU, TERRAFORM])("ships examples that %s takes as they are, and as JSON", (spec) =>
  withTarget(spec, async (target, release) => {
    const all = shippedExamples(release).flatMap((example) =>
      [[], [{ kind: "json" }]].map((edits) => ({ kind: "example", ...example, edits, isWhole: true })),
    );
    const results = await target.judge(all);
    expect(results.length).toBeGreaterThan(50);
    // These are shipped defects.
    expect(
      results.flatMap(codesIn).filter((code) => !["json-forgotten", "wrong-request", "overtaken"].includes(code)),
    ).toEqual([]);
  }),
);

it("gives each case of a batch the verdict that it has alone", () =>
  withTarget(TOFU, async (target) => {
    const scenarios = (
      await Promise.all([0, 1, 2, 3, 4].map((number) => target.generate("a", number, ["examples"])))
    ).flat();
    const summary = (result) => [codesIn(result), result.ranToEnd, result.outputs.length];
    const alone = [];
    for (const scenario of scenarios) alone.push(...(await target.judge([scenario])));
    expect((await target.judge(scenarios)).map(summary)).toEqual(alone.map(summary));
  }));

it("tells what changed in an example's graph, by which a known cycle is recognised", () =>
  withTarget(TERRAFORM, async (target) => {
    const a = 'resource "terraform_data" "a" {}\n';
    const b =
      'resource "terraform_data" "b" {\n  input = terraform_data.a.id\n  lifecycle {\n    create_before_destroy = true\n  }\n}\n';
    const steps = [{ files: { "main.tf": a + b } }, { files: { "main.tf": a }, plan: ["-replace=terraform_data.a"] }];
    const moved = "moved {\n  from = terraform_data.x\n  to   = terraform_data.y\n}\n";
    const withMove = steps.map((step) => ({ ...step, files: { ...step.files, "moved.tf": moved } }));
    const results = await target.judge([steps, withMove].map((own) => ({ ...edited(), steps: own })));
    expect(results.flatMap(({ violations }) => violations)).toMatchObject([
      { about: "Cycle", circumstances: ["a dependency is dropped", "an instance goes"] },
      { about: "Cycle", circumstances: [] },
    ]);
  }));

it("sees an engine that reads a local otherwise than its expression", async () => {
  const scenario = edited({ kind: "rewrite", step: 0, at: at("input"), as: "local" });
  expect(await judged(TOFU, scenario)).toEqual([[]]);
  expect(await judged(await misreading('s/edit1 = "a"/edit1 = "b"/'), scenario)).toEqual([["respelled-values"]]);
});

it("sees an engine that plans a null count, and one that refuses a valid destroy", async () => {
  expect(
    await judged(
      await misreading("s/count = null/count = 1/"),
      edited({ kind: "rewrite", step: 0, at: at("count"), as: "null" }),
    ),
  ).toEqual([["planned"]]);
  const refusing = await failing('echo "$@" | grep -q -e -destroy', "Error: Invalid index");
  expect(await judged(refusing, edited({ kind: "plan", step: 1, flags: ["-destroy"] }))).toEqual([["refused"]]);
});

it("does not blame the engine for an example that shrinking has made invalid", async () => {
  const steps = [{ files: { "main.tf": 'output "a" {\n  value = terraform_data.gone.id\n}\n' } }];
  const scenario = { kind: "example", name: "a", steps, edits: [{ kind: "plan", step: 0, flags: ["-refresh-only"] }] };
  expect(await judged(TOFU, scenario)).toEqual(["Reference to undeclared resource"]);
});

it("does not blame it either where only a targeted plan hid that", async () => {
  const text =
    'resource "terraform_data" "a" {}\n\nresource "terraform_data" "b" {\n  for_each = toset(terraform_data.a.output)\n}\n';
  const steps = [{ files: { "main.tf": text }, plan: ["-target=terraform_data.a"] }];
  const scenario = { kind: "example", name: "a", steps, edits: [{ kind: "plan", step: 1, flags: ["-destroy"] }] };
  expect(await judged(TOFU, scenario)).toEqual(["Invalid for_each argument"]);
});

it("runs a command only in the user's own example, as it was written", () =>
  withPool(TOFU, async (pool) => {
    const marker = join(scratch(), "ran");
    const stepsWith = (line) => [
      {
        files: {
          "main.tf": `resource "terraform_data" "a" {\n${line}\nprovisioner "local-exec" {\ncommand = "touch ${marker}"\n}\n}\n`,
        },
      },
    ];
    const judge = (own, steps) =>
      syntheticTarget(pool, { allowReal: true, examples: [{ steps: own }] }).judge([
        { kind: "example", name: "a", steps, edits: [] },
      ]);
    expect((await judge(stepsWith("count = 0"), stepsWith(""))).map(codesIn)).toEqual(["planfuzz can't load it"]);
    expect(existsSync(marker)).toBe(false);
    await judge(stepsWith(""), stepsWith(""));
    expect(existsSync(marker)).toBe(true);
  }));

it("loses nothing in an apply that is interrupted, and sees an engine that does", async () => {
  const scenario = edited(
    { kind: "serve" },
    { kind: "event", step: 0, event: "interrupt" },
    { kind: "plan", step: 1, flags: [] },
  );
  expect(await judged(TOFU, scenario)).toEqual([[]]);
  const forgetful = await editingState('s/"resources":\\[.*\\],"check/"resources":[],"check/');
  expect((await judged(forgetful, edited({ kind: "serve" }))).flat()).toContain("object-lost");
  const emptying = await wrappedEngine(
    `trap : INT; "$real" "$@"; code=$?; [ "$1" != apply ] || : >terraform.tfstate; exit $code`,
  );
  expect(await judged(emptying, scenario, scenario)).toEqual([["empties-state"], ["empties-state"]]);
});

it("sees a plan that is printed otherwise the second time", async () => {
  const { findings } = await check(folderOf({ "main.tf": TEXT }), {
    engines: [await editingOutput("show", 's/input += "a"/input = "b"/')],
  });
  expect(findings.map(({ violation }) => violation.code)).toEqual(["reprint-differs"]);
});

it("finds a real panic around a user's example, and shrinks, replays and exports it", async () => {
  const text = `${TEXT}\nresource "terraform_data" "b" {\n  provisioner "local-exec" {\n    command = "true"\n  }\n}\n`;
  const options = { engines: [TOFU], corpus: scratch(), fresh: true };
  const { findings } = await run({ ...options, from: [folderOf({ "main.tf": text })], seed: "a", cases: 40 });
  const panic = findings.find(({ violation }) => violation.about === "ProvisionResource");
  expect(panic.hcl.flat().join("\n")).not.toContain("unrelated");
  expect((await replayFiles(panic.file, options)).replayed).toMatchObject([{ outcome: "violated" }]);
  expect(await exportDefect(await readDefect(panic.file), join(scratch(), "out"), { engine: TOFU })).toMatchObject({
    form: "built-in",
  });
});
