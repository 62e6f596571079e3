import { existsSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { describe, expect, it } from "vitest";
import { formatDefect } from "../../corpus/format.js";
import { readResult } from "../../corpus/result-format.js";
import { readDefects } from "../../corpus/store.js";
import { locateEngines } from "../../engine/install/locate.js";
import { BIN } from "../cli/planfuzz.js";
import { defectOf } from "../corpus/sample.js";
import { expectEnded, fakeEngine, hanging, script } from "../engine/machine.js";
import { TOFU } from "../engines.js";
import { scratch } from "../scratch.js";

const RUN = "run --engine ./tofu --seed s --features core --jobs 1 --batch-size 1 --corpus cases --out out";
const PANIC = "echo 'panic: boom' >&2; exit 2";
const PATIENT = { timeout: 120_000 };

/** A folder to work in, with a TMPDIR of its own. */
function place(tmpName = "tmp") {
  const dir = scratch();
  const at = (name) => join(dir, name);
  mkdirSync(at(tmpName));
  /** `blocks` is the most that can be written to any one file, in units of 512 bytes. */
  const start = (line, { blocks = "unlimited", env } = {}) =>
    execa("sh", ["-c", `ulimit -f ${blocks}; exec "$@"`, "sh", process.execPath, BIN, ...line.split(" ")], {
      cwd: dir,
      env: { TMPDIR: at(tmpName), ...env },
      reject: false,
    });
  /** An engine that panics until that is in the corpus, and then does `what`. */
  const afterFinding = (what) =>
    fakeEngine(`ls '${at("cases")}'/*.json >/dev/null 2>&1 || { ${PANIC}; }; ${what}`, dir);
  return { dir, at, start, afterFinding, leftovers: () => readdirSync(at(tmpName)) };
}

function expectMessage({ exitCode, stderr }, cause) {
  expect(stderr).toMatch(cause);
  expect(stderr).not.toMatch(/internal error|^\s+at /m);
  expect(exitCode).toBe(3);
}

describe("a run that has a finding and a hanging engine", () => {
  async function signalled(signal) {
    const here = place();
    here.afterFinding(hanging(here.at("ids")));
    const running = here.start(RUN);
    await expect.poll(() => existsSync(here.at("ids")), PATIENT).toBe(true);
    process.kill(running.pid, signal);
    const { exitCode } = await running;
    await expectEnded(here.at("ids"));
    return { ...here, exitCode };
  }

  it.each(["SIGINT", "SIGTERM"])("reports it on %s, and leaves nothing behind", async (signal) => {
    const { at, exitCode, leftovers } = await signalled(signal);
    expect({ exitCode, left: leftovers(), ...(await readResult(at("out/result.json"))) }).toMatchObject({
      exitCode: 1,
      left: [],
      findings: [{ property: "no-crash" }],
      gaps: ["The run was interrupted."],
    });
  });

  it("has it on disk after SIGKILL, and still leaves nothing behind", async () => {
    const { at, leftovers } = await signalled("SIGKILL");
    expect(await readDefects(at("cases"))).toMatchObject([{ defect: { property: "no-crash" } }]);
    await expect.poll(leftovers, PATIENT).toEqual([]);
  });
});

it("keeps the scratch folder after SIGKILL while real objects may exist", async () => {
  const { at, start, leftovers } = place();
  const wait = `provisioner "local-exec" {\ncommand = "echo $PPID $$ >${at("ids")}; exec sleep 600"\n}`;
  mkdirSync(at("module"));
  writeFileSync(at("module/main.tf"), `resource "terraform_data" "a" {\n${wait}\n}`);
  const running = start(`check module --engine ${TOFU} --allow-real`);
  await expect.poll(() => existsSync(at("ids")), PATIENT).toBe(true);
  process.kill(running.pid, "SIGKILL");
  await expectEnded(at("ids"));
  const kept = readdirSync(at(join("tmp", leftovers()[0], "work")), { recursive: true });
  expect(kept).toContainEqual(expect.stringContaining("terraform.tfstate"));
});

it("stops on SIGINT while the engine hangs in `version`", async () => {
  const { dir, at, start, leftovers } = place();
  script("tofu", hanging(at("ids")), dir);
  const running = start(RUN);
  await expect.poll(() => existsSync(at("ids")), PATIENT).toBe(true);
  process.kill(running.pid, "SIGINT");
  expectMessage(await running, /interrupted/);
  await expectEnded(at("ids"));
  expect(leftovers()).toEqual([]);
});

it("reports what it found before the engine was killed for good", async () => {
  const { at, start, afterFinding, leftovers } = place();
  afterFinding("kill -9 $$");
  expectMessage(await start(RUN), /killed by SIGKILL/);
  expect((await readResult(at("out/result.json"))).findings).toMatchObject([{ property: "no-crash" }]);
  expect(leftovers()).toEqual([]);
});

describe("a full disk", () => {
  it("is not taken for the engine's refusal of a scenario", async () => {
    const { at, start, leftovers } = place();
    writeFileSync(at("one.json"), formatDefect(defectOf()));
    expectMessage(await start(`replay one.json --engine ${TOFU}`, { blocks: 1 }), /can't write to the scratch folder/);
    expect(leftovers()).toEqual([]);
  });

  it("leaves a corpus file as it was", async () => {
    const { at, start } = place();
    mkdirSync(at("cases"));
    writeFileSync(at("cases/sample-one.json"), formatDefect(defectOf()));
    expectMessage(await start("corpus accept sample-one --corpus cases", { blocks: 1 }), /can't write cases.*EFBIG/);
    expect(readdirSync(at("cases"))).toEqual(["sample-one.json"]);
    expect(await readDefects(at("cases"))).toMatchObject([{ defect: defectOf() }]);
  });

  it("leaves no half of a report, and the finding is printed", async () => {
    const { dir, at, start } = place();
    fakeEngine(PANIC, dir);
    const outcome = await start(`${RUN} --cases 1`, { blocks: 8 });
    expectMessage(outcome, /can't write to out.*EFBIG/);
    expect(outcome.stdout).toContain("no-crash");
    expect(readdirSync(at("out")).filter((name) => /^\.|html$/.test(name))).toEqual([]);
  });
});

// Permissions don't stop root, but nobody can make a folder inside a file.
describe("a folder that can't be written", () => {
  it.each([
    ["TMPDIR", /can't make a scratch folder.*TMPDIR/],
    ["PLANFUZZ_CACHE_DIR", /can't install.*PLANFUZZ_CACHE_DIR/],
  ])("is named if it is %s", async (name, cause) => {
    const { at, start } = place();
    writeFileSync(at("file"), "");
    expectMessage(await start(`run --engine ${TOFU}`, { env: { [name]: at("file/inside") } }), cause);
  });

  it("is named if it is the corpus, and the finding is reported", async () => {
    const { dir, at, start } = place();
    fakeEngine(`touch '${at("cases")}'; ${PANIC}`, dir);
    expectMessage(await start(`${RUN} --cases 1`), /can't write cases.*--corpus/);
    expect((await readResult(at("out/result.json"))).findings).toMatchObject([{ property: "no-crash", file: null }]);
  });
});

it("reads a schema and variables with a byte order mark and CRLF", async () => {
  const { at, start } = place();
  const save = (name, text) => writeFileSync(at(name), `\uFEFF${text.replaceAll("\n", "\r\n")}`);
  const attributes = { id: { type: "string", computed: true } };
  save("schema.json", JSON.stringify({ resource_schemas: { planfuzz_a: { block: { attributes } } } }, null, 2));
  save("mes-valeurs-é.tfvars", 'size = {\n"café" = 1\n}\n');
  save("main.tf", 'variable "size" {}\nresource "planfuzz_a" "a" {\ncount = var.size["café"]\n}\n');
  const outcome = await start(`check . --var-file mes-valeurs-é.tfvars --engine ${TOFU}`);
  expect(outcome).toMatchObject({ exitCode: 0, stdout: expect.stringContaining("No findings") });
});

it("works with odd characters in TMPDIR and the cache", async () => {
  const { at, start, leftovers } = place("é 1%20#?'");
  const [{ path }] = await locateEngines([TOFU]);
  const cached = at(join("caché dir", path.slice(path.lastIndexOf("engines"))));
  mkdirSync(join(cached, ".."), { recursive: true });
  symlinkSync(path, cached);
  const line = `run --engine ${TOFU} --seed quiet --features core --cases 1 --json`;
  const { stdout } = await start(line, { env: { PLANFUZZ_CACHE_DIR: at("caché dir") } });
  expect({ ...JSON.parse(stdout), left: leftovers() }).toMatchObject({ cases: { checked: 1 }, left: [] });
});
