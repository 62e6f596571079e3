import { execFileSync } from "node:child_process";
import { appendFileSync } from "node:fs";
import { join, relative } from "node:path";
import { expect, it } from "vitest";
import { run } from "../../campaign/run.js";
import { renderSarif } from "../../reports/ci/sarif.js";
import { renderMarkdown } from "../../reports/markdown.js";
import { changedModules, modulesIn } from "../../targets/module/discovery.js";
import { TOFU } from "../engines.js";
import { folderOf } from "../folder.js";
import { scratch } from "../scratch.js";

const SOUND = 'variable "on" {\n  default = true\n}\n\nresource "terraform_data" "a" {\n  count = var.on ? 1 : 0\n}\n';
const BUG = '\noutput "id" {\n  value = terraform_data.a[0].id\n}\n';

function repository(more = {}) {
  const top = folderOf({
    "main.tf": 'module "web" {\n  source = "./modules/web"\n}\n',
    "modules/web/main.tf": SOUND,
    "modules/db/main.tf": SOUND + BUG,
    "examples/a/main.tf": 'module "a" {\n  source = "../.."\n}\n',
    ...more,
  });
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=a", "-c", "user.email=a@example.com", ...args], { cwd: top });
  for (const args of [
    ["init", "-q"],
    ["add", "."],
    ["commit", "-qm", "a"],
  ])
    git(...args);
  return top;
}
const fuzz = (top, more) =>
  run({ engines: [TOFU], modules: top, simulate: true, seed: "a", cases: 12, corpus: scratch(), ...more });

it("finds the modules of a repository, and those that a change touches with their callers", async () => {
  const top = repository();
  const all = modulesIn(top);
  expect(all.map((dir) => relative(top, dir))).toEqual(["", "modules/db", "modules/web"]);
  appendFileSync(join(top, "modules/web/main.tf"), BUG);
  expect((await changedModules(top, all, "HEAD")).map((dir) => relative(top, dir))).toEqual(["", "modules/web"]);
});

it.each([
  ["policy.json", ["modules/db"]],
  ["vendor/y/main.tf", ["modules/db"]],
  ["LICENSE", []],
])("knows which modules a change to %s touches", async (path, touched) => {
  const top = repository({
    "modules/db/more.tf": 'module "x" {\nsource = "../../vendor/x"\npolicy = file("../../policy.json")\n}',
    "vendor/x/main.tf": 'module "y" {\nsource = "../y"\n}',
    "vendor/y/main.tf": SOUND,
  });
  appendFileSync(join(top, path), "\n");
  expect((await changedModules(top, modulesIn(top), "HEAD")).map((dir) => relative(top, dir))).toEqual(touched);
});

it("fails by what a change brings, at its file and line, in one report", async () => {
  const top = repository();
  appendFileSync(join(top, "modules/web/main.tf"), BUG);
  const result = await fuzz(top, { baseline: "HEAD" });
  expect(result.findings.map(({ module, status }) => [relative(top, module), status])).toEqual([
    ["modules/db", "inherited"],
    ["modules/web", "new"],
  ]);
  expect(renderMarkdown(result).split("\n")[2]).toMatch(
    /This change brings 1 finding, at output.+id.+ Its base already had 1/,
  );
  const [{ locations }] = JSON.parse(renderSarif(result)).runs[0].results.filter(({ level }) => level === "error");
  expect(locations[0].physicalLocation).toMatchObject({
    artifactLocation: { uri: expect.stringMatching(/modules\/web\/main\.tf$/) },
    region: { startLine: 10 },
  });
});

it("passes a change to no module, and does not pass a module that can't be read", async () => {
  const top = repository();
  expect(await fuzz(top, { changed: "HEAD" })).toMatchObject({ outcome: "passed", cases: { checked: 0 } });
  appendFileSync(join(top, "modules/db/main.tf"), "resource {{");
  expect(await fuzz(top, { changed: "HEAD" })).toMatchObject({
    outcome: "incomplete",
    gaps: [expect.stringMatching(/db was not checked/)],
  });
});

it("gives a notice for an ARN whose partition is written out", async () => {
  const text =
    'variable "name" {\n  default = "a"\n}\n\nresource "terraform_data" "a" {\n  input = "arn:aws:s3:::$' +
    '{var.name}"\n}\n';
  const { notices } = await fuzz(folderOf({ "main.tf": text }));
  expect(notices).toMatchObject([{ property: "fixed-environment", places: [{ file: "main.tf", line: 6 }] }]);
});
