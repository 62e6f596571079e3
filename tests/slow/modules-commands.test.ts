import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, it } from "vitest";
import { locateEngines } from "../../engine/install/locate.js";
import { exampleFolder, PLANTED, plant } from "../../examples/modules/planted.js";
import { replayFiles, run } from "../../index.js";
import { renderIssueDraft } from "../../reports/issue-draft.js";
import { PACKAGE_ROOT } from "../../support/package.js";
import { TOFU } from "../engines.js";
import { folderOf } from "../folder.js";
import { judged, outcomes, testFileFor, variable } from "../modules/fuzzing.js";
import { scratch } from "../scratch.js";

const common = () => ({ engines: [TOFU], seed: "a", jobs: 1, corpus: scratch() });

it("shrinks a planted bug, and the draft's export writes a test that fails until it is fixed", async () => {
  const bug = PLANTED.find(({ place }) => place === "output.gateways");
  const module = plant(bug, scratch());
  const { findings } = await run({ ...common(), module, cases: 40 });
  expect(findings).toMatchObject([{ property: "accepts-valid", blame: "module", violation: { resource: bug.place } }]);
  expect(findings[0].hcl).toEqual([expect.arrayContaining([expect.stringMatching(/^reserved_hosts += 0$/)])]);

  const [, command] = /`.*planfuzz (export .*?)`/.exec(renderIssueDraft(findings[0], { version: "0" }));
  await execa("node", [join(PACKAGE_ROOT, "dist/cli/main.js"), ...command.split(" ")], { cwd: module });
  const [{ path }] = await locateEngines([TOFU]);
  const test = () =>
    execa(path, ["test", "-no-color"], { cwd: module, reject: false, env: { CHECKPOINT_DISABLE: "1" } });
  expect((await test()).stdout).toContain("0 passed, 1 failed");
  writeFileSync(join(module, "main.tf"), readFileSync(join(exampleFolder(bug.module), "main.tf")));
  expect((await test()).stdout).toContain("1 passed, 0 failed");
});

it("upgrades from a Git ref, and says so where there is none", async () => {
  const version = (needs) => `${variable("x", "bool")}resource "terraform_data" "a" { triggers_replace = ${needs} }`;
  const top = folderOf({ "modules/a/main.tf": version("var.x") });
  const git = (...args) => execa("git", ["-c", "user.name=a", "-c", "user.email=a@example.com", ...args], { cwd: top });
  for (const args of [["init"], ["add", "."], ["commit", "-m", "a"], ["tag", "v1"]]) await git(...args);
  const module = join(top, "modules/a");
  writeFileSync(join(module, "main.tf"), version("[var.x]"));

  const { findings } = await run({ ...common(), module, upgradeFrom: "v1", cases: 2 });
  expect(findings).toMatchObject([
    { property: "upgrade-is-quiet", violation: { observed: expect.stringMatching(/is replaced/) } },
  ]);
  const replay = async (upgradeFrom) =>
    (await replayFiles(findings[0].file, { engines: [TOFU], corpus: scratch(), module, upgradeFrom })).replayed[0]
      .outcome;
  expect([await replay("v1"), await replay(module)]).toEqual(["violated", "held"]);
  await expect(replay(undefined)).rejects.toThrow(/needs --upgrade-from/);
  expect((await git("status", "--short")).stdout).toBe(" M modules/a/main.tf");
  await expect(run({ ...common(), module, upgradeFrom: "v2", cases: 1 })).rejects.toThrow(
    /v2 is no folder, and no commit/,
  );
});

it("does not pass where no upgrade could be judged", async () => {
  const module = folderOf({ "main.tf": variable("x", "bool") });
  const upgradeFrom = folderOf({ "main.tf": variable("x", "bool") + variable("gone", "bool") });
  const { outcome, gaps } = await run({ ...common(), module, upgradeFrom, cases: 2 });
  expect([outcome, gaps]).toEqual(["incomplete", [`No case on ${TOFU} got as far as upgrade-is-quiet.`]]);
});

it("fails the action's module phase on a finding, and writes the job summary", async () => {
  const module = (index) => `${variable("names", "list(string)", "[]")}output "first" { value = ${index} }`;
  const phase = async (text) => {
    const cwd = folderOf({ "main.tf": text });
    const env = { ENGINE: TOFU, CASES: "5", SEED: "a", ARGS: "--no-shrink", GITHUB_STEP_SUMMARY: join(cwd, "summary") };
    const { exitCode } = await execa(join(PACKAGE_ROOT, ".ci", "night"), ["module"], { cwd, env, reject: false });
    return [exitCode, readFileSync(env.GITHUB_STEP_SUMMARY, "utf8").includes("Invalid index")];
  };
  expect(await phase(module("var.names[9]"))).toEqual([1, true]);
  expect(await phase(module("try(var.names[9], null)"))).toEqual([0, false]);
});

it.each([
  ["count = length(var.x)\ninput = var.x[count.index]", "", "!can(keys(terraform_data.a[0]))"],
  [
    "for_each = toset(var.x)\ninput = each.key\ntriggers_replace = index(var.x, each.key)",
    "",
    '["api"].triggers_replace',
  ],
  ["", 'check "a" {\nassert {\ncondition = output.n == 2\nerror_message = "No."\n}\n}', "output.n == 2"],
])("writes a test with a condition that fails, for %j %j", async (body, beside, condition) => {
  const module = folderOf({
    "main.tf": `${variable("x", "list(string)")}resource "terraform_data" "a" {\n${body}\n}\noutput "n" { value = length(var.x) }`,
    "a.planfuzz.hcl": `${beside}\n`,
  });
  const text = await testFileFor([{ x: ["web", "api"] }, { x: ["api"] }], { module });
  expect(text).toContain(condition);
});

it("does not pass where few upgrades could be judged, or no variable varied", async () => {
  const x = (condition) => folderOf({ "main.tf": variable("x", "number", undefined, condition) });
  const few = await run({ ...common(), module: x(), upgradeFrom: x("var.x == 0"), cases: 20 });
  expect([few.outcome, few.gaps]).toEqual(["incomplete", [expect.stringMatching(/^Only \d of 20 upgrades/)]]);
  const same = await run({ ...common(), module: folderOf({ "main.tf": variable("x", "any", "null") }), cases: 3 });
  expect([same.outcome, same.gaps]).toEqual(["incomplete", [expect.stringMatching(/had the same input/)]]);
});

it("reads a template beside a folder of more files than a step may have", async () => {
  const many = (folder) => Array.from({ length: 5001 }, (_, n) => [`${folder}/${n}.py`, ""]);
  const files = {
    "main.tf": `${variable("x", "string")}output "a" { value = templatefile("\${path.module}/.page", {}) }`,
    ".page": '${file("parts/head.txt")}',
    "parts/head.txt": "a",
    ...Object.fromEntries([...many(".venv"), ...many("vendor")]),
  };
  expect(outcomes(await judged(files, [{ x: "a" }]))).toEqual(["passed"]);
});
