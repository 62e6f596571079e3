import { appendFileSync, cpSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { describe, expect, it, vi } from "vitest";
import { bisect } from "../../campaign/bisect/bisect.js";
import { locateEngines } from "../../engine/install/locate.js";
import { PACKAGE_ROOT } from "../../support/package.js";
import { script } from "../engine/machine.js";
import { indexFile, releaseFiles, serveMirror } from "../engine/mirror.js";
import { scratch } from "../scratch.js";
import { BIN, planfuzz } from "./planfuzz.js";

const caseDir = (name) => join(PACKAGE_ROOT, "tests", "cases", name);
const corpusFile = (id) => join(PACKAGE_ROOT, "corpus", "cases", `${id}.json`);
const SENSITIVE_LIST = caseDir("ignored-element-of-sensitive-list");
/** Shows on 1.3.9 and not on 1.5.7, and needs a function that 0.13.7 lacks. */
const FIXED_LONG_AGO = corpusFile("idempotent-f8827cfa");

const REAL = ["0.13.7", "1.3.9", "1.5.7", "1.9.1", "1.15.5"];
const located = await locateEngines(REAL.map((version) => `terraform@${version}`));
const running = (version) => `exec '${located[REAL.indexOf(version)].path}' "$@"`;

/** An empty cache, and a mirror of scripts that run real engines. It also lists what it can't serve or we can't use. */
async function mirrorOf(versions, bodyOf = running) {
  vi.stubEnv("PLANFUZZ_CACHE_DIR", scratch());
  const archives = versions.map((version) => releaseFiles("terraform", version, bodyOf(version)));
  const index = indexFile("terraform", [...versions, "0.11.14", "1.6.0", "1.16.0-rc1"]);
  await serveMirror("terraform", Object.assign(index, ...archives));
}

const outcomes = ({ trials }) => Object.fromEntries(trials.map(({ release, outcome }) => [release.slice(10), outcome]));

describe("bisect", () => {
  it("names the adjacent releases between which a folder went bad", async () => {
    await mirrorOf(REAL);
    const { exitCode, stdout } = await planfuzz(scratch(), "bisect", SENSITIVE_LIST, "--engine", "terraform", "--json");
    const found = JSON.parse(stdout);
    expect(exitCode).toBe(0);
    expect(found).toMatchObject({
      defect: { property: "idempotent" },
      lastGood: "terraform@1.5.7",
      firstBad: "terraform@1.9.1",
      firstFixed: null,
      unavailable: [{ release: "terraform@1.6.0" }],
    });
    expect(outcomes(found)).toEqual({ "1.15.5": "bad", "1.9.1": "bad", "1.5.7": "good" });
  });

  it("finds the fix of a corpus file, and does not count a refusal as good", async () => {
    await mirrorOf(["0.13.7", "1.3.9", "1.5.7"]);
    const { stdout } = await planfuzz(scratch(), "bisect", FIXED_LONG_AGO, "--engine", "terraform");
    expect(stdout).toMatch(/terraform@0.13.7 +skipped +it refuses the scenario/);
    expect(stdout.split("\n").slice(-3)).toEqual([
      "Bad as far back as terraform@1.3.9: no older release was found good.",
      "  No verdict on 1 release before it.",
      "Last bad: terraform@1.3.9. Fixed in: terraform@1.5.7.",
    ]);
  });

  it("does not take another defect of an old release for the one that it follows", async () => {
    await mirrorOf(["1.5.7", "1.15.5"]);
    const dir = scratch();
    cpSync(SENSITIVE_LIST, dir, { recursive: true });
    // On 1.5.7, this number loses digits in the saved plan.
    const other = 'resource "terraform_data" "other" {\n  input = 18446744073709551616\n}\n';
    appendFileSync(join(dir, "step1", "main.tf"), other);
    expect(outcomes(await bisect(dir, { product: "terraform" }))).toEqual({ "1.15.5": "bad", "1.5.7": "skipped" });
  });

  it("skips a release that refuses a folder", async () => {
    await mirrorOf(["1.3.9", "1.5.7"]);
    const found = await bisect(caseDir("ignored-key-changes-type"), { product: "terraform" });
    expect(outcomes(found)).toEqual({ "1.5.7": "bad", "1.3.9": "skipped" });
  });

  it("repeats a run that passes, for a defect that only shows now and then", async () => {
    // Each run has a home of its own. The second one gets the engine that has the defect.
    const homes = join(scratch(), "homes");
    const isSecondRun = `[ "$1" != version ] && echo "$HOME" >> '${homes}' && [ $(sort -u '${homes}' | wc -l) = 2 ]`;
    await mirrorOf(["1.5.7"], () => `${isSecondRun} && ${running("1.9.1")}\n${running("1.5.7")}`);
    const found = await bisect(SENSITIVE_LIST, { product: "terraform", repeat: 3 });
    expect(outcomes(found)).toEqual({ "1.5.7": "bad" });
  });

  it("does not call a release good when its trial was interrupted", async () => {
    const controller = new AbortController();
    await mirrorOf(["1.15.5"]);
    await locateEngines(["terraform@1.15.5"]);
    const onTrial = () => controller.abort();
    const found = await bisect(SENSITIVE_LIST, { product: "terraform", signal: controller.signal, onTrial });
    expect(found).toMatchObject({ interrupted: true, trials: [], unavailable: [] });
  });

  it("fails when no release can be installed", async () => {
    await mirrorOf([]);
    const { exitCode, stdout } = await planfuzz(scratch(), "bisect", SENSITIVE_LIST, "--engine", "terraform");
    expect([exitCode, stdout.split("\n").at(-1)]).toEqual([3, "No release could be tested."]);
  });

  it.each([
    [[".", "--engine", "./tofu"], "Give terraform, tofu or a release"],
    [[".", "--engine", "terraform"], "has no configuration files"],
    [["nothing.json", "--engine", "terraform"], "does not exist"],
    [[corpusFile("sensitive-hidden-065ccb4d"), "--engine", "terraform"], "holds no scenario"],
  ])("refuses %j as bad usage", async (args, cause) => {
    await mirrorOf(["1.15.5"]);
    expect(await planfuzz(scratch(), "bisect", ...args)).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining(cause),
    });
  });
});

describe("replay --git-bisect", () => {
  const build = (printed, rest) =>
    script("terraform", `[ "$1" = version ] && exec echo Terraform v${printed}\n${rest}`);
  const exitCodeOf = async (...args) =>
    (await execa(process.execPath, [BIN, ...args], { cwd: scratch(), reject: false })).exitCode;
  const PANIC = "printf 'panic: oops\\n\\ngoroutine 1 [running]:\\n' >&2; exit 11";

  it.each([
    ["has the defect", 1, "1.4.0-dev", running("1.3.9")],
    ["lacks it", 0, "1.16.0-dev", running("1.15.5")],
    ["refuses the scenario", 125, "0.13.8-dev", running("0.13.7")],
    ["fails in another way", 125, "1.16.0-dev", PANIC],
    ["is no engine", 125, "?", "exit 1"],
  ])("on a build that %s exits with %i", async (_, code, printed, rest) => {
    const args = ["replay", FIXED_LONG_AGO, "--git-bisect", "--engine", build(printed, rest)];
    expect(await exitCodeOf(...args)).toBe(code);
  });

  it("exits with 125 on bad usage", async () => {
    expect(await exitCodeOf("replay", "--git-bisect", "--nonsense")).toBe(125);
  });
});
