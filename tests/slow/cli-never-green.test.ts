import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { formatDefect } from "../../corpus/format.js";
import { readDefect } from "../../corpus/store.js";
import { locateEngines } from "../../engine/install/locate.js";
import { PACKAGE_ROOT } from "../../support/package.js";
import { planfuzz } from "../cli/planfuzz.js";
import { tofuFrom } from "../corpus/sample.js";
import { TOFU } from "../engines.js";
import { folderOf } from "../folder.js";
import { pickyModule } from "../picky-module.js";
import { scratch } from "../scratch.js";

const REPORTS = ["junit.xml", "report.html", "result.json", "summary.md"];
const SHOWS = await readDefect(join(PACKAGE_ROOT, "corpus", "cases", "idempotent-5a2ddf2a.json"));
const IN_MODULE = await readDefect(join(PACKAGE_ROOT, "tests/released/format-1/corpus/idempotent-eda9b7bb.json"));

const fileOf = (id, defect, status) => formatDefect({ ...defect, id, statuses: [tofuFrom("1.9.0", status)] });
const read = (dir, name) => readFileSync(join(dir, "out", name), "utf8");

/** Puts `./tofu` into the folder: the real engine, with a shell command before each plan. */
async function wrap(dir, beforePlan) {
  const [{ path }] = await locateEngines([TOFU]);
  const script = `#!/bin/sh\nif [ "$1" = plan ]; then ${beforePlan}; fi\nexec '${path}' "$@"\n`;
  writeFileSync(join(dir, "tofu"), script, { mode: 0o755 });
  return dir;
}

const run = (dir, line) => planfuzz(dir, ...line.split(" "));

describe("a run", () => {
  it("does not pass on an engine that ignores ignore_changes, however short its time", async () => {
    const dir = await wrap(scratch(), "sed -i.old /ignore_changes/d ./*.tf");
    const { exitCode, stdout } = await run(dir, "run --engine ./tofu --seed night-1 --time 4s --jobs 1 --out out");
    expect([1, 3]).toContain(exitCode);
    expect(stdout).not.toMatch(/No findings|Nothing new/);
    expect(read(dir, "junit.xml")).toMatch(/<failure|<error/);
    expect([1, 3]).toContain((await run(dir, "merge out --out all")).exitCode);
  });

  it("names the cases that its time cut off, with a command", async () => {
    const dir = await wrap(scratch(), "exec sleep 60");
    const { exitCode } = await run(dir, "run --engine ./tofu --seed s --cases 3 --time 1s --jobs 1 --out out");
    expect(exitCode).toBe(3);
    for (const name of REPORTS)
      expect(read(dir, name)).toMatch(/The time limit cut off 3 cases on tofu.+: case 0 to 2/);
    expect(read(dir, "summary.md")).toContain("replay --seed s --case 0 --engine");
  });

  it("fails on a finding that is not accepted, though its time cut off the replay", async () => {
    const dir = await wrap(folderOf({ "corpus/cases/a.json": fileOf("a", SHOWS, "new") }), "exec sleep 60");
    expect((await run(dir, "run --engine ./tofu --time 1s --jobs 1")).exitCode).toBe(1);
  });

  it("does not pass when most cases were rejected, and shows one in full", async () => {
    const dir = scratch();
    const { exitCode, stdout } = await run(
      dir,
      `run --engine ${TOFU} --module ${pickyModule()} --seed fussy --cases 6 --jobs 1 --out out`,
    );
    const { cases, rejections } = JSON.parse(read(dir, "result.json"));
    expect([exitCode, cases.checked > 0]).toEqual([3, true]);
    expect(rejections).toMatchObject([{ count: cases.rejected, subject: "var.name", file: "main.tf", line: 3 }]);
    for (const text of [stdout, ...REPORTS.map((name) => read(dir, name))]) {
      expect(text).toContain("rejected as invalid input");
      expect(text).toContain("That name is unlucky.");
    }
    const again = JSON.parse((await planfuzz(dir, ...rejections[0].reproduce, "--json")).stdout);
    expect(again.rejections[0].message).toBe(rejections[0].message);
  });

  it("passes with a warning for a feature that it can't draw, a type with no case and a new corpus", async () => {
    const dir = scratch();
    const target = "--provider random@3.9.0 --resource random_uuid --resource random_id";
    const line = `run --engine ${TOFU} ${target} --seed s --cases 1 --features moved --corpus typo --no-shrink --json`;
    const { exitCode, stdout, stderr } = await run(dir, line);
    const { warnings, gaps } = JSON.parse(stdout);
    expect([exitCode, gaps, existsSync(join(dir, "typo"))]).toEqual([0, undefined, true]);
    expect(warnings).toEqual([
      expect.stringMatching(/typo did not exist, so this run starts a new folder/),
      expect.stringMatching(/No case has the feature moved/),
      expect.stringMatching(/1 resource type got no checked case on .*: random_(uu)?id\./),
    ]);
    expect(stderr).toContain(warnings[0]);
  });
});

describe("a replay", () => {
  it("of a file does not pass when its case fails in another way", async () => {
    const dir = await wrap(folderOf({ "a.json": fileOf("a", SHOWS, "fixed") }), "echo 'panic: other' >&2; exit 2");
    const { exitCode, stdout } = await run(dir, "replay a.json --engine ./tofu --out out");
    expect([exitCode, read(dir, "junit.xml").includes("<error")]).toEqual([3, true]);
    expect(stdout).toMatch(/a is not shown to be fixed on .*fails in another way/);
  });

  it("of a known defect's file fails in JUnit as in its exit code", async () => {
    const dir = folderOf({ "a.json": fileOf("a", SHOWS, "known") });
    expect((await run(dir, `replay a.json --engine ${TOFU} --out out`)).exitCode).toBe(1);
    expect(read(dir, "junit.xml")).toContain('failures="1"');
  });

  it.each([
    ["new", 3],
    ["known", 0],
  ])("of a folder with a %s finding that can't run exits %i, and so does its merge", async (status, code) => {
    const dir = folderOf({
      "cases/a.json": fileOf("a", SHOWS, "known"),
      "cases/b.json": fileOf("b", IN_MODULE, status),
    });
    expect((await run(dir, `replay cases --engine ${TOFU} --out out`)).exitCode).toBe(code);
    expect((await run(dir, "merge out --out all")).exitCode).toBe(code);
  });
});

describe("a folder", () => {
  it.each(["replay", "replay --seed s --case 0", "corpus list", "corpus accept --all", "export idem --out x"])(
    "that --corpus mistypes is refused by `%s`",
    async (line) => {
      const { exitCode, stderr } = await run(scratch(), `${line} --corpus typo`);
      expect([exitCode, stderr]).toEqual([2, expect.stringContaining("the corpus typo does not exist")]);
    },
  );

  it("need not exist where --corpus names the default", async () => {
    expect((await run(scratch(), "corpus list --corpus corpus/cases")).exitCode).toBe(0);
  });

  it.each([
    ["--corpus file/cases", /can't write file\/cases: ENOTDIR/],
    ["--out out", /can't write to out: ENOTDIR/],
  ])("that can't be written stops `run %s` before any case", async (flags, cause) => {
    const dir = await wrap(folderOf({ file: "", "out/drafts": "" }), "exit 1");
    const { exitCode, stdout, stderr } = await run(dir, `run --engine ./tofu --cases 1 ${flags}`);
    expect({ exitCode, stdout, stderr }).toEqual({ exitCode: 3, stdout: "", stderr: expect.stringMatching(cause) });
  });

  it("that is lost during the run is not said to hold a report", async () => {
    const dir = scratch();
    mkdirSync(join(dir, "out"));
    await wrap(dir, `rm -rf '${dir}/out'; touch '${dir}/out'`);
    const { exitCode, stdout } = await run(dir, "run --engine ./tofu --seed quiet --features core --cases 1 --out out");
    expect([exitCode, stdout.includes("1 case in"), stdout.includes("report.html")]).toEqual([3, true, false]);
  });
});
