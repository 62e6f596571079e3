import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { describe, expect, it } from "vitest";
import { formatDefect, parseDefect } from "../../corpus/format.js";
import { keyOfSymptom } from "../../corpus/format-1/symptoms.js";
import { formatResult, readResult } from "../../corpus/result-format.js";
import { Corpus, readDefects } from "../../corpus/store.js";
import { check, replayFiles, run } from "../../index.js";
import { asMapping } from "../../model/scenario/variables.js";
import { idOf, signatureOf } from "../../triage/signatures/signature.js";
import { planfuzz } from "../cli/planfuzz.js";
import { TOFU } from "../engines.js";
import { scratch } from "../scratch.js";

// The files in format-1/ and 8eaa6bc/ are what commits 2f666e8 and 8eaa6bc wrote or read. They stand for users' files, so
// they never change. ids.json has the id that 2f666e8 works out from the scenario and the violation in each corpus file.

const DIR = join(import.meta.dirname, "format-1");
const json = (...path) => JSON.parse(readFileSync(resolve(DIR, ...path), "utf8"));
const engines = [TOFU];
const named = (pattern) =>
  readdirSync(import.meta.dirname, { recursive: true })
    .filter((name) => pattern.test(name))
    .map((name) => `../${name}`);

/** A defect as format 1 has it, but for the codes and facts that format 2 adds to its violation. */
function inFormat1({ signatures, witness, ...defect }) {
  const { kind, variables, comparesWrapped: twin, ...scenario } = witness?.scenario ?? {};
  const resourcesOf = (inputs) => [{ name: "var", type: "var", config: asMapping(inputs) }];
  const module = kind === "module" && {
    module: true,
    schemas: { var: { type: variables } },
    steps: scenario.steps.map((inputs) => ({ mode: "normal", resources: resourcesOf(inputs) })),
  };
  return {
    ...defect,
    signatures: signatures.map((one) => ({
      property: one.property,
      symptom: keyOfSymptom(one),
      trigger: one.needs,
      when: one.when,
    })),
    witness: witness && { ...witness, scenario: { ...scenario, ...module, twin } },
  };
}

describe("what format 1 stored", () => {
  it.each(named(/^[^/]+\/(\w+\/)?corpus\/.*\.json$/))("opens whole: %s", async (name) => {
    const [{ defect }] = await readDefects(join(DIR, name));
    const { format: _, causes = [], signatures, ...stored } = json(name);
    const migrated = inFormat1(parseDefect(formatDefect(defect), name));
    expect(migrated).toMatchObject(stored);
    expect(migrated.signatures.slice(0, signatures.length)).toEqual(signatures);
    expect(migrated.signatures.map(({ trigger }) => trigger)).toEqual(expect.arrayContaining(causes));
  });

  it("gives each scenario's violation the id that it had", async () => {
    const corpus = await Corpus.open(join(DIR, "corpus"));
    const idIn = ({ witness }) => idOf(signatureOf(witness.scenario, witness.violation));
    const fileOf = (id) => corpus.files().find(({ defect }) => defect.id === id);
    const ids = Object.keys(json("ids.json")).map((id) => [id, idIn(fileOf(id).defect)]);
    expect(Object.fromEntries(ids)).toEqual(json("ids.json"));
  });

  it.each([
    ["idempotent-49d50257", {}],
    ["plan-equals-apply-69f79f30", { providers: ["random@3.9.0"] }],
    ["idempotent-5e3de10c", { module: join(DIR, "module"), providers: ["local@2.9.0"] }],
    ["plan-equals-apply-088d60ad", {}],
    ["rejects-invalid-2c6f7ced", {}],
    ["accepts-valid-86f6edf7", { module: join(DIR, "../8eaa6bc/module/source") }],
    [
      "upgrade-is-quiet-41048bc7",
      { module: join(DIR, "../8eaa6bc/upgrade/new"), upgradeFrom: join(DIR, "../8eaa6bc/upgrade/old") },
    ],
  ])("replays %s under its id", async (id, target) => {
    const { findings } = await replayFiles(join(DIR, named(new RegExp(`corpus/${id}`))[0]), { engines, ...target });
    expect(findings.map((finding) => finding.id)).toEqual([id]);
  });

  it.each(named(/result\.json$/))("opens whole, and merges, %s", async (name) => {
    const stored = json(name);
    expect(JSON.parse(formatResult(await readResult(join(DIR, name))))).toMatchObject(stored);
    const dir = scratch();
    cpSync(join(DIR, name, ".."), join(dir, "shard"), { recursive: true });
    const { stdout } = await planfuzz(dir, "merge", "shard", "--out", "all", "--json");
    expect(JSON.parse(stdout).findings.map(({ id }) => id)).toEqual(stored.findings.map(({ id }) => id));
  });

  it("keeps to a hints file", async () => {
    const target = { providers: ["random@3.9.0"], resources: ["random_pet"], hints: join(DIR, "hints.json") };
    const options = { engines, seed: "a", cases: 20, fresh: true, shrink: false, corpus: scratch() };
    const { findings } = await run({ ...options, ...target });
    expect(findings.map(({ id }) => id)).toContain("plan-equals-apply-69f79f30");
  });

  it("checks an exported folder", async () => {
    const { findings } = await check(join(DIR, "exported"), { engines });
    expect(findings.map(({ id }) => id)).toEqual(["idempotent-e97e9485"]);
  });
});
