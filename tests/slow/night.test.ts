import { cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, it } from "vitest";
import { parse } from "yaml";
import { locateEngines } from "../../engine/install/locate.js";
import { PACKAGE_ROOT } from "../../support/package.js";
import { planfuzz } from "../cli/planfuzz.js";
import { TOFU } from "../engines.js";
import { scratch } from "../scratch.js";

const read = (...path) => readFileSync(join(...path), "utf8");
const action = parse(read(PACKAGE_ROOT, "action.yml"));
const KNOWN = "corpus/cases/no-crash-8d6b22ca.json";

/** A repository with one accepted defect, and an engine that takes no notice of `ignore_changes`. */
async function repository() {
  const dir = scratch();
  cpSync(join(PACKAGE_ROOT, KNOWN), join(dir, KNOWN));
  const [{ path }] = await locateEngines([TOFU]);
  const script = `#!/bin/sh\nif [ "$1" = plan ]; then sed -i.old /ignore_changes/d ./*.tf; fi\nexec '${path}' "$@"\n`;
  writeFileSync(join(dir, "faulty"), script, { mode: 0o755 });
  return dir;
}

/** The runner's own files are named in its variables, and a test must not write to those. */
const runner = (dir) => ({ GITHUB_STEP_SUMMARY: join(dir, "job.md"), GITHUB_OUTPUT: join(dir, "outputs") });

it("fails a night on an injected fault, and no other", async () => {
  const cwd = await repository();
  const settings = { SHARDS: "2", CASES: "2", SEED: "night-1", ARGS: "--features=core", REPLAY: "corpus/cases" };
  const night = async (ENGINES) => {
    const env = { ...settings, ...runner(scratch()), ENGINES };
    return (await execa(join(PACKAGE_ROOT, ".ci", "night"), { cwd, env, reject: false })).exitCode;
  };
  const report = join(cwd, "planfuzz-report");

  expect(await night(TOFU)).toBe(0);
  expect(JSON.parse(read(report, "result.json"))).toMatchObject({ merged: 3, cases: { checked: 3 } });

  expect(await night("./faulty")).toBe(1);
  const [{ id, file }] = JSON.parse(read(report, "result.json")).findings.filter(({ status }) => status === "new");
  expect(readdirSync(join(report, "corpus"))).toEqual([`${id}.json`]);
  for (const name of ["report.html", "junit.xml", "summary.md", `drafts/${id}-tofu-1.11.5.md`]) {
    expect(read(report, name)).toMatch(/an ignored value is diffed/i);
  }

  await planfuzz(cwd, "corpus", "accept", file, "--engine", TOFU, "--note", "injected");
  expect(await night("./faulty")).toBe(0);
  expect(read(report, "summary.md")).toContain(`| known | misleads | ${id} |`);
  expect(readdirSync(join(report, "corpus"))).toEqual([]);
});

it("keeps a rare fault red on a night that misses it, and reports it as gone after its repair", async () => {
  const cwd = await repository();
  mkdirSync(join(cwd, "empty"));
  const night = async (ARGS) => {
    const env = { CASES: "2", SEED: "night-1", REPLAY: "empty", ENGINES: "./faulty", ARGS, ...runner(scratch()) };
    const { exitCode } = await execa(join(PACKAGE_ROOT, ".ci", "night"), { cwd, env, reject: false });
    return { exitCode, ...JSON.parse(read(cwd, "planfuzz-report", "result.json")) };
  };
  const failing = ({ findings }) => findings.filter(({ status }) => status === "new");
  const [{ id }] = failing(await night("--features=core"));
  // No graph with only these features ignores anything.
  const second = await night("--features=depends-on");
  expect([second.exitCode, failing(second)]).toMatchObject([1, [{ id, hits: 0 }]]);
  writeFileSync(join(cwd, "faulty"), read(cwd, "faulty").replace("= plan", "= never"));
  expect(await night("--features=depends-on")).toMatchObject({ exitCode: 0, gone: [{ id }] });
  expect(readdirSync(join(cwd, "planfuzz-pending"))).toEqual([".keep"]);
});

it("fails the action's merge when an engine's jobs left nothing, and writes the job summary", async () => {
  const cwd = await repository();
  const step = action.runs.steps.find(({ id }) => id === "night");
  const job = async (inputs) => {
    const inputOf = (name) => inputs[name] ?? action.inputs[name].default ?? "";
    const own = Object.entries(step.env).map(([name, value]) => [
      name,
      value.includes("inputs.") ? inputOf(/inputs\.([\w-]+)/.exec(value)[1]) : "",
    ]);
    const env = { ...Object.fromEntries(own), ...runner(cwd), GITHUB_ACTION_PATH: PACKAGE_ROOT };
    return (await execa("bash", ["-e", "-c", step.run], { cwd, env, reject: false })).exitCode;
  };
  expect(
    await job({
      phase: "fuzz",
      engine: TOFU,
      cases: "1",
      seed: "quiet",
      replay: "corpus/cases",
      args: "--features\ncore\n--jobs=1",
    }),
  ).toBe(0);
  expect(read(cwd, "outputs")).toBe("part=1-on-tofu-1.11.5\n");
  expect(await job({ phase: "merge", engines: `${TOFU} terraform@1.15.5` })).toBe(3);
  expect(read(cwd, "job.md")).toMatch(/Incomplete.*1-on-terraform-1.15.5 is missing/s);
});

it("puts no input into a shell command", () => {
  const commands = action.runs.steps.flatMap(({ run }) => run ?? []);
  expect(commands).toHaveLength(3);
  expect(commands.join("\n")).not.toContain("${{");
});

it("merges every job of the scheduled workflow's matrix", () => {
  const { fuzz, report } = parse(read(PACKAGE_ROOT, ".github", "workflows", "nightly.yml")).jobs;
  const { engine, shard } = fuzz.strategy.matrix;
  expect(fuzz.steps.at(-1).with.shards).toBe(shard.length);
  expect(report.steps.at(-1).with).toMatchObject({ engines: engine.join(" "), shards: shard.length });
});

it("uses no action that runs on Node 20, in a workflow, the action or the docs", () => {
  const firstOnNode24 = {
    "actions/checkout": 5,
    "actions/cache": 5,
    "actions/cache/restore": 5,
    "actions/cache/save": 5,
    "actions/setup-node": 5,
    "actions/upload-artifact": 6,
    "actions/download-artifact": 7,
    "mamba-org/setup-micromamba": 3,
  };
  const inside = (dir) => readdirSync(join(PACKAGE_ROOT, dir)).map((name) => join(dir, name));
  const text = ["action.yml", ...inside(".github/workflows"), ...inside("docs")].map((file) =>
    read(PACKAGE_ROOT, file),
  );
  const used = [...text.join("\n").matchAll(/uses: (\S+)@v(\d+)/g)];
  expect(used.length).toBeGreaterThan(5);
  expect(used.filter(([, name, major]) => !(major >= firstOnNode24[name])).map(([line]) => line)).toEqual([]);
});
