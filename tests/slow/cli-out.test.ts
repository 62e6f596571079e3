import { mkdirSync, readdirSync, readFileSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { describe, expect, it } from "vitest";
import { campaignOf } from "../../campaign/scheduling/shard.js";
import { OutFolder } from "../../cli/out-folder.js";
import { readResult } from "../../corpus/result-format.js";
import { locateEngines } from "../../engine/install/locate.js";
import { withhold } from "../../reports/withhold.js";
import { BIN, planfuzz } from "../cli/planfuzz.js";
import { defectOf } from "../corpus/sample.js";
import { TOFU } from "../engines.js";
import { findingOf, resultOf } from "../reports/sample.js";
import { scratch } from "../scratch.js";

const REPORTS = ["junit.xml", "report.html", "result.json", "summary.md"];
const FOUND = ["corpus/sample-one.json", "drafts/sample-one-tofu-1.11.5.md"];

const filesIn = (dir) =>
  readdirSync(dir, { recursive: true })
    .filter((name) => statSync(join(dir, name)).isFile())
    .sort();
const textIn = (dir) =>
  filesIn(dir)
    .map((name) => readFileSync(join(dir, name), "utf8"))
    .join("\n");

async function write(dir, more) {
  await (await OutFolder.open(dir)).write(resultOf(more), new Map([["sample-one", defectOf()]]));
}

describe("an --out folder", () => {
  it("loses an earlier result's findings, and nothing else", async () => {
    const dir = scratch();
    await write(dir, { findings: [findingOf()] });
    expect(filesIn(dir)).toEqual([...FOUND, ...REPORTS]);
    writeFileSync(join(dir, "drafts", "mine.md"), "");
    await write(dir, { findings: [findingOf({ status: "known" })] });
    expect(filesIn(dir)).toEqual(["drafts/mine.md", ...REPORTS]);
  });

  it.each(REPORTS)("is refused if it holds someone else's %s", async (name) => {
    const dir = scratch();
    writeFileSync(join(dir, name), "{}");
    await expect(OutFolder.open(dir)).rejects.toThrow("can't tell for its own");
    expect(textIn(dir)).toBe("{}");
  });

  it.each([
    ["run --out file/out --engine ./none", 3, "can't write to file/out"],
    ["run --out cases --corpus cases", 2, "would write into the corpus"],
    ["run --out out --corpus out/corpus", 2, "would write into the corpus"],
    ["replay out/corpus/one.json --out out", 2, "would replace out/corpus/one.json"],
    ["run --shard 1/2", 2, "--shard needs --seed"],
    ["run --shard 0/2 --seed s", 2, "from 1/N to N/N"],
    ["merge a b --out out", 2, "there is no result.json in a, b"],
    ["merge a ./a --out out", 2, "./a is given twice"],
  ])("`%s` stops before any work", async (line, exitCode, cause) => {
    const dir = scratch();
    writeFileSync(join(dir, "file"), "");
    expect(await planfuzz(dir, ...line.split(" "))).toEqual({
      exitCode,
      stdout: "",
      stderr: expect.stringContaining(cause),
    });
  });

  it("gets its reports when the run is terminated, under the seed that was printed first", async () => {
    const cwd = scratch();
    const running = execa(process.execPath, [BIN, "run", "--engine", TOFU, "--jobs", "1", "--out", "out"], {
      cwd,
      reject: false,
    });
    running.stderr.once("data", () => process.kill(running.pid, "SIGTERM"));
    const { stderr } = await running;
    const { seed, gaps } = await readResult(join(cwd, "out", "result.json"));
    expect([stderr.split("\n")[0], gaps]).toEqual([`seed ${seed}`, ["The run was interrupted."]]);
    expect(filesIn(join(cwd, "out"))).toEqual(expect.arrayContaining(REPORTS));
  });

  it("gets its reports when the run fails after checking some cases", async () => {
    const dir = scratch();
    writeFileSync(join(dir, "broken"), '#!/bin/sh\n[ "$1" = version ] && echo "OpenTofu v1.9.1"\n', { mode: 0o755 });
    const engines = ["--engine", TOFU, "--engine", "./broken"];
    const { exitCode } = await planfuzz(
      dir,
      "run",
      ...engines,
      "--seed",
      "quiet",
      "--features",
      "core",
      "--cases",
      "1",
      "--out",
      "out",
    );
    expect({ exitCode, ...(await readResult(join(dir, "out", "result.json"))) }).toMatchObject({
      exitCode: 3,
      cases: { checked: 1 },
      gaps: [expect.stringContaining("failed before its end")],
    });
  });
});

describe("a result file", () => {
  const stored = (more) => JSON.stringify({ format: 1, ...resultOf(), files: [], ...more });

  it.each([
    ["{", "is not valid JSON"],
    ["[]", "is not a result file"],
    [stored({ format: 2 }), "has the newer format 2"],
    [stored({ cases: undefined }), "is damaged: cases: missing"],
    [stored({ findings: [findingOf({ id: "../x" })] }), "is damaged: findings[0].id"],
    [stored({ files: ["corpus/../../x"] }), "is damaged: files[0]"],
  ])("is refused with its cause: %#", async (text, cause) => {
    const file = join(scratch(), "result.json");
    writeFileSync(file, text);
    await expect(readResult(file)).rejects.toThrow(cause);
  });

  it("may have a byte order mark and fields of a later release, but not any size", async () => {
    const file = join(scratch(), "result.json");
    writeFileSync(file, `\ufeff${stored({ later: true })}`);
    expect(await readResult(file)).toMatchObject(resultOf());
    truncateSync(file, 65 * 2 ** 20);
    await expect(readResult(file)).rejects.toThrow("larger than 64 MiB");
  });
});

describe("merge", () => {
  it("gives four shards the cases and findings of one whole run", async () => {
    const dir = scratch();
    const run = ["run", "--engine", TOFU, "--seed", "night-1", "--features", "core", "--cases", "24", "--jobs", "1"];
    const outline = ({ stdout }) => {
      const { cases, coverage, findings } = JSON.parse(stdout);
      return { cases, coverage, findings: findings.map(({ id, hits, case: first }) => ({ id, hits, first })) };
    };
    const shards = ["1", "2", "3", "4"];
    const [whole] = await Promise.all([
      planfuzz(scratch(), ...run, "--json"),
      ...shards.map((each) => planfuzz(scratch(), ...run, "--shard", `${each}/4`, "--out", join(dir, each))),
    ]);
    expect(outline(whole).findings).not.toEqual([]);
    expect(outline(await planfuzz(dir, "merge", ...shards, "--out", "all", "--json"))).toEqual(outline(whole));
  });

  it.each([
    [[], 3, REPORTS],
    [[findingOf()], 1, [...FOUND, ...REPORTS]],
  ])("never passes with a shard missing, and still reports the others: %#", async (findings, code, files) => {
    const dir = scratch();
    await write(join(dir, "one"), { findings, shard: { index: 1, count: 2 }, campaign: campaignOf({}) });
    mkdirSync(join(dir, "two"));
    const { exitCode, stdout } = await planfuzz(dir, "merge", "one", "two", "--out", "all");
    expect([exitCode, filesIn(join(dir, "all"))]).toEqual([code, files]);
    for (const text of [stdout, ...REPORTS.map((name) => readFileSync(join(dir, "all", name), "utf8"))]) {
      expect(text).toContain("Shard 2/2 is missing");
    }
  });
});

describe("a sensitive-hidden finding", () => {
  const violation = { ...findingOf().violation, observed: "DETAIL" };
  const details = { summary: "DETAIL", note: "DETAIL", hcl: [["DETAIL"]], output: "DETAIL", violation, case: 987654 };
  const secret = findingOf({ property: "sensitive-hidden", ...details, reproduce: ["DETAIL"] });

  it("leaves only its id, status and counts in what is printed and written, unless asked", async () => {
    const dir = scratch();
    await write(join(dir, "in"), { findings: [secret] });
    const { exitCode, stdout } = await planfuzz(dir, "merge", "in", "--out", "public");
    expect([exitCode, filesIn(join(dir, "public"))]).toEqual([1, REPORTS]);
    expect(stdout).toMatch(/NEW sample-one.*7 hits.*Report it privately.*--include-sensitive/s);
    expect(stdout + textIn(join(dir, "public"))).not.toMatch(/DETAIL|987654/);

    const asked = await planfuzz(dir, "merge", "in", "--out", "private", "--include-sensitive");
    expect(asked.stdout).toMatch(/DETAIL.*Report it privately/s);
    expect(filesIn(join(dir, "private"))).toEqual([...FOUND, ...REPORTS]);
  });

  it("is withheld from a run on an engine that prints a secret", async () => {
    const dir = scratch();
    const [{ path }] = await locateEngines([TOFU]);
    const script = `#!/bin/sh\nif [ "$1" = plan ]; then cat ./*.tf; fi\nexec '${path}' "$@"\n`;
    writeFileSync(join(dir, "leaky"), script, { mode: 0o755 });
    const run = [
      "run",
      "--engine",
      "./leaky",
      "--seed",
      "night-1",
      "--features",
      "core",
      "--cases",
      "10",
      "--no-shrink",
    ];
    const { stdout } = await planfuzz(dir, ...run, "--json", "--out", "out");
    const [finding] = JSON.parse(stdout).findings.filter(({ property }) => property === "sensitive-hidden");
    expect(finding).toMatchObject({
      withheld: true,
      case: null,
      reproduce: [...run, "--json", "--out", "out", "--include-sensitive"],
    });
    expect(textIn(join(dir, "out"))).not.toContain("a sensitive value is printed");
    expect((await planfuzz(dir, ...finding.reproduce)).stdout).toContain("a sensitive value is printed");
  });

  it("does not show through another finding of its case", () => {
    const notice = findingOf({ ...details, id: "drift", file: null });
    const { notices } = withhold(resultOf({ findings: [secret], notices: [notice] }));
    expect(notices).toMatchObject([{ id: "drift", hcl: undefined, output: undefined }]);
  });
});
