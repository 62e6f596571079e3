import { mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { run } from "../../index.js";
import { planfuzz } from "../cli/planfuzz.js";
import { TOFU } from "../engines.js";
import { scratch } from "../scratch.js";

/** The core, and a provider fault that breaks `idempotent` in about one case in ten. */
const FAULTY = "contested-fields";

describe("a run", () => {
  it("finds the same at any number of jobs and size of batch", async () => {
    const outline = async (options) => {
      const common = {
        engines: [TOFU],
        seed: "night-1",
        cases: 12,
        features: [FAULTY],
        fresh: true,
        corpus: scratch(),
      };
      const { cases, coverage, findings } = await run({ ...common, ...options });
      return {
        cases,
        coverage,
        findings: findings.map(({ id, hits, case: first, hcl }) => ({ id, hits, first, hcl })),
      };
    };
    const together = await outline({ jobs: 1 });
    expect(together.findings).not.toEqual([]);
    expect(await outline({ jobs: 5, batchSize: 2 })).toEqual(together);
  });

  it("reports an injected fault beside known defects of its property, until it is accepted", async () => {
    const dir = scratch();
    const json = async (...args) => {
      const { exitCode, stdout } = await planfuzz(dir, ...args, "--engine", TOFU, "--json");
      return { exitCode, ...JSON.parse(stdout) };
    };
    const generating = ["--seed", "night-2", "--features", FAULTY];

    const night = await json("run", ...generating, "--cases", "40");
    const idempotent = night.findings.filter(({ property }) => property === "idempotent");
    const [fault, ...otherNew] = night.findings.filter(({ status }) => status === "new");
    expect(night.exitCode).toBe(1);
    expect(idempotent.map(({ status }) => status)).toContain("known");
    expect([fault.property, otherNew]).toEqual(["idempotent", []]);
    expect(fault.summary).toContain("contests-field");
    expect(readdirSync(`${dir}/corpus/cases`)).toEqual([`${fault.id}.json`]);

    const shown = { exitCode: 1, findings: expect.arrayContaining([expect.objectContaining({ id: fault.id })]) };
    expect(await json("replay", fault.file)).toMatchObject(shown);
    expect(await json("replay", ...generating, "--case", String(fault.case))).toMatchObject({
      ...shown,
      cases: { checked: 1 },
    });

    const quiet = ["run", "--seed", "quiet", "--features", "core", "--cases", "1"];
    expect(await json(...quiet)).toMatchObject(shown);
    await planfuzz(dir, "corpus", "accept", fault.id, "--note", "injected");
    expect((await json(...quiet)).exitCode).toBe(0);
  });

  it("accounts for every hit when it is told to stop", async () => {
    const stop = new AbortController();
    const onProgress = ({ activity }) => activity?.startsWith("triaging") && stop.abort();
    const options = { engines: [TOFU], seed: "night-2", cases: 40, features: [FAULTY], corpus: scratch() };
    const { findings, unconfirmed, untriaged } = await run({ ...options, signal: stop.signal, onProgress });
    expect(unconfirmed).toEqual([]);
    expect([...untriaged, ...findings.filter(({ unshrunk }) => unshrunk).map((finding) => finding.case)]).toContain(26);
  });

  it("blames the limit, not the engine, when nothing ends in time", async () => {
    const options = { engines: [TOFU], cases: 1, timeoutMs: 1, corpus: scratch() };
    await expect(run(options)).rejects.toThrow("raise --timeout");
  });

  it.each([{ jobs: 0 }, { cases: -1 }, { failOn: ["idempotent"] }])("refuses %j", async (options) => {
    await expect(run(options)).rejects.toMatchObject({ name: "InputError" });
  });

  it("refuses a scratch folder whose path is too long for a socket", async () => {
    const long = join(scratch(), "x".repeat(90));
    mkdirSync(long);
    vi.stubEnv("TMPDIR", long);
    onTestFinished(() => vi.unstubAllEnvs());
    await expect(run({ engines: [TOFU], cases: 1, corpus: long })).rejects.toThrow("set TMPDIR to a shorter one");
  });
});
