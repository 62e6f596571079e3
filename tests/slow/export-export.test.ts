import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { execa } from "execa";
import { describe, expect, it } from "vitest";
import { defaultEngine } from "../../export/export.js";
import { schema, sensitive, story } from "../builders.js";
import { planfuzz } from "../cli/planfuzz.js";
import { defectOf, tofuFrom } from "../corpus/sample.js";
import { TERRAFORM, TOFU } from "../engines.js";
import { checked, exported, fileOf, pathOf, script } from "../export/exporting.js";
import { scratch } from "../scratch.js";

describe("export", () => {
  it("writes a defect that shows on terraform_data so that it needs only the engine", async () => {
    const folder = await exported("ignored-never-diffed-7623a211", "--engine", TOFU);
    const engine = await pathOf(TOFU);
    expect(readdirSync(folder.dir).join(" ")).toBe("issue.md planfuzz-finding.json reproduce.sh step1 step2 trace.log");
    expect(folder.read("step2/main.tf")).toContain('resource "terraform_data"');
    expect(folder.read("issue.md")).toContain("tofu apply saved.tfplan");
    expect(folder.read("issue.md")).toMatch(/^OpenTofu v1\.11\.5\non \w+$/m);
    expect(folder.read("trace.log")).toContain("[TRACE]");
    expect(folder.read("trace.log")).not.toContain(dirname(engine));
    await execa(engine, ["fmt", "-check", "-recursive", folder.dir], { env: { CHECKPOINT_DISABLE: "1" } });
    expect(await script(folder)).toMatchObject({ exitCode: 1, stdout: expect.stringContaining("will be updated") });
    expect(await checked(folder)).toContainEqual(expect.objectContaining({ property: "ignored-never-diffed" }));

    // Both run what is in the folder, and this spelling of the path works.
    folder.edit("step2/main.tf", "input.n", 'input["n"]');
    expect((await script(folder)).exitCode).toBe(0);
    expect(await checked(folder)).toEqual([]);
    folder.edit("step1/main.tf", "input =", "nonsense =");
    expect((await script(folder)).exitCode).toBe(125);
  });

  it("serves the provider from the script, with drift at its step", async () => {
    const folder = await exported("ignored-never-diffed-4e7bc6d6", "--engine", TOFU);
    const TMPDIR = scratch();
    expect(await script(folder, TOFU, { TMPDIR })).toMatchObject({
      exitCode: 1,
      stdout: expect.stringMatching(/- x += "alpha-drift-2-\d"/),
    });
    expect(readdirSync(TMPDIR)).toEqual([]);
    expect(await script(folder, TOFU, { PLANFUZZ: "false" })).toMatchObject({
      exitCode: 125,
      stdout: expect.stringContaining("Install planfuzz"),
    });
    const [, tarball] = /npm install --prefix \. (\S+)`/.exec(folder.read("issue.md"));
    const { stdout: packed } = await execa("tar", ["-tzf", join(folder.dir, tarball)]);
    expect(packed).toContain("package/dist/cli/main.js");
    expect(packed).not.toContain("corpus/cases");
  });

  it.each([
    ["the plan's text", "plan-text-true-9e1f2fbb", "step2/main.tf", '"a\\nb\\n"', '"a\\nc"'],
    ["an apply's progress", "plan-equals-apply-4b502b19", "step2/main.tf", "= true", "= false"],
    ["what the provider received", "objects-tracked-e00a7904", "planfuzz-finding.json", /\{[^{]*"taint"[^}]*\}/, ""],
    ["the plan of a twin", "equivalents-agree-0b09f745", "twin/step2/outer/main.tf", "planfuzz_alpha.alpha.id", '"b"'],
    ["a function's panic, not its error", "no-crash-cffbe2b7", "step1/main.tf", "-2.5", '"x"'],
  ])("has a script that decides by %s", async (_, id, file, from, to) => {
    const folder = await exported(id, "--engine", TOFU);
    expect(folder.read("reproduce.sh")).not.toContain("planfuzz check");
    folder.edit(file, from, to);
    expect(await script(folder)).toMatchObject({ exitCode: 0, stdout: expect.stringContaining("does not show") });
  });

  it("lets check ask the oracle, but only about the HCL that it knows", async () => {
    const folder = await exported("matches-oracle-cac8e799", "--engine", TOFU);
    expect(folder.read("step1/before.tfstate")).toContain("deposed");
    folder.edit("step1/main.tf", /\n/g, "\r\n# saved elsewhere\r\n");
    expect(await checked(folder)).toMatchObject([{ property: "matches-oracle", facts: { action: "create" } }]);
    folder.edit("step1/main.tf", /$/, "locals {}\n");
    await expect(checked(folder)).rejects.toThrow("has been edited");
    folder.edit("planfuzz-finding.json", '"plant"', '"explode"');
    await expect(checked(folder)).rejects.toThrow("planfuzz-finding.json is damaged");
  });

  it("keeps a file's strings as text, and says to report a printed secret privately", async () => {
    const marker = join(scratch(), "ran");
    const summary = `it's "$(touch ${marker})"!\ntouch ${marker}\n\u001b[2J`;
    const scenario = story(schema({ name: "string" }, { fault: "prints-config" }), {
      config: { name: sensitive("canary-12345") },
    });
    const folder = await exported(fileOf(scenario, "sensitive-hidden", "a sensitive value is printed", { summary }));
    const { exitCode, stdout } = await script(folder);
    expect(exitCode).toBe(1);
    expect(stdout).toContain(`it's "$(touch ${marker})"!\\u000a`);
    expect(existsSync(marker)).toBe(false);
    expect(folder.stdout).toContain("privately");
    expect(folder.read("issue.md")).toContain("Report this privately");
  });

  it.each([
    ["a defect that does not show", ["no-crash-8d6b22ca", "--engine", TERRAFORM], "does not show on terraform@1.15.5"],
    ["a file without a scenario", ["sensitive-hidden-065ccb4d"], "holds no scenario"],
  ])("writes nothing for %s", async (_, args, message) => {
    const cwd = scratch();
    const outcome = await planfuzz(cwd, "export", ...args, "--out", "out");
    expect(outcome).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(message) });
    expect(readdirSync(cwd)).toEqual([]);
  });

  it("overwrites nothing", async () => {
    const cwd = scratch();
    writeFileSync(join(cwd, "issue.md"), "mine");
    const outcome = await planfuzz(cwd, "export", "no-crash-8d6b22ca", "--out", ".");
    expect(outcome).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("not an empty folder") });
    expect(readFileSync(join(cwd, "issue.md"), "utf8")).toBe("mine");
  });

  it("picks a release on which the defect is not fixed, and never a path from the file", () => {
    const statuses = [tofuFrom("1.9.1", "known"), tofuFrom("1.10.0", "fixed")];
    const { origin } = defectOf();
    expect(defaultEngine(defectOf({ statuses }))).toBe("tofu@1.9.1");
    expect(defaultEngine(defectOf({ statuses, origin: { ...origin, engine: "tofu@1.9.3" } }))).toBe("tofu@1.9.3");
    expect(defaultEngine(defectOf({ origin: { ...origin, engine: "./tofu" } }))).toBe("tofu@1.11.5");
  });
});
