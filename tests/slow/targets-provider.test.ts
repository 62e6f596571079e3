import { copyFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { WorkspacePool } from "../../engine/batch/workspace-pool.js";
import { locateEngines } from "../../engine/install/locate.js";
import { locateProviders } from "../../engine/install/providers.js";
import { replayFiles, run } from "../../index.js";
import { PACKAGE_ROOT } from "../../support/package.js";
import { providerTarget } from "../../targets/provider/target.js";
import { Minimiser } from "../../triage/shrink/minimise.js";
import { planfuzz } from "../cli/planfuzz.js";
import { broken, TERRAFORM, TOFU } from "../engines.js";
import { folderOf } from "../folder.js";
import { failing, misreading } from "../properties/faulty-engine.js";
import { scratch } from "../scratch.js";

const RANDOM = "random@3.9.0";
const engines = [TOFU];

const text = (value) => ({ kind: "string", value });
const number = (value) => ({ kind: "number", value: String(value) });
const TYPES = { string: "string", number: "number", mapping: { kind: "map", element: "string" } };

/** One resource of a real type, with these attributes in each step. */
function scenarioOf(real, steps, more = {}) {
  const fields = Object.entries(steps[0]).map(([name, { kind }]) => [name, { type: TYPES[kind] }]);
  return {
    provider: "hashicorp/random",
    kind: "provider",
    schemas: { alpha: { real, type: { kind: "object", fields: Object.fromEntries(fields) } } },
    steps: steps.map((entries) => ({
      mode: "normal",
      resources: [{ name: "alpha", type: "alpha", config: { kind: "mapping", entries }, ...more }],
    })),
  };
}

async function withRandom(engine, work) {
  const [[located], [provider]] = [await locateEngines([engine]), await locateProviders([RANDOM])];
  return WorkspacePool.with(located, {}, async (pool) => work(await providerTarget(pool, provider, {})));
}

it.each([TOFU, TERRAFORM])(
  "a batch on %s tells a provider's panic, its refusal and its bug from their mates",
  async (engine) => {
    const fine = scenarioOf("random_pet", [{ prefix: text("a") }, { prefix: text("b") }]);
    const panics = scenarioOf("random_string", [{ length: number(4), min_lower: number(-1) }]);
    const refused = scenarioOf("random_integer", [{ min: number(2), max: number(1) }]);
    const inconsistent = scenarioOf("random_pet", [{ prefix: text("") }]);
    const judged = await withRandom(engine, (target) => target.judge([fine, panics, fine, refused, inconsistent]));
    expect(judged.map(broken)).toEqual([[], ["no-crash"], [], [expect.stringMatching(/min/)], ["plan-equals-apply"]]);
  },
);

it("a mark that the engine loses is seen, since the scenario says what is sensitive", async () => {
  const keepers = { kind: "mapping", entries: { k: { ...text("canary-12345"), sensitive: true } } };
  const judge = (target) => target.judge([scenarioOf("random_pet", [{ keepers }])]);
  expect((await withRandom(TOFU, judge)).map(broken)).toEqual([[]]);
  expect((await withRandom(await misreading("s/sensitive\\(/(/"), judge)).map(broken)).toEqual([["sensitive-hidden"]]);
});

it("a secret that the provider quotes in its refusal is exempt", async () => {
  const scenario = scenarioOf("random_pet", [{ prefix: { ...text("canary-12345"), sensitive: true } }]);
  const engine = await failing(
    '[ "$1" = apply ] && grep -q canary ./*.tf',
    'Error: Bad prefix\n\n  with random_pet.alpha,\n\n"canary-12345" is taken',
  );
  const [verdict] = await withRandom(engine, (target) => target.judge([scenario]));
  expect(verdict).toMatchObject({ violations: [], exempted: ["secret-in-provider-error"] });
});

it("idempotent is waived only in the step where what is ignored leaves the hints", async () => {
  const steps = [
    { min: number(1), max: number(2) },
    { min: number(5), max: number(6) },
  ];
  const ignoring = (...names) => scenarioOf("random_integer", steps, { ignore: names.map((name) => [name]) });
  const first = { ...ignoring("max"), steps: ignoring("max").steps.slice(0, 1) };
  const judged = await withRandom(TOFU, (target) => target.judge([ignoring("max"), first, ignoring("min")]));
  expect(judged.map(({ exempted }) => exempted)).toEqual([["ignored-into-invalid"], [], []]);
  expect(judged[0].applied).toContain("idempotent");
});

it("a hit points at the engine only if the synthetic provider shows it too", async () => {
  const keepers = { kind: "mapping", entries: { k: text("a") } };
  const ignored = scenarioOf("random_pet", [{ keepers }, { keepers: { ...keepers, unknown: "typed" } }], {
    ignore: [["keepers"]],
  });
  const twins = await withRandom(TOFU, async (target) => {
    const minimiser = new Minimiser(
      target,
      () => ({}),
      () => false,
    );
    const judged = await target.judge([ignored, scenarioOf("random_pet", [{ prefix: text("") }])]);
    return Promise.all(
      judged.map(({ scenario, violations }) => minimiser.onSyntheticProvider({ scenario, violation: violations[0] })),
    );
  });
  expect(twins).toMatchObject([{ violation: { property: "ignored-never-diffed" } }, undefined]);
});

it("a provider's defect is shrunk, kept under the provider's version, and replayed on another build", async () => {
  const hints = {
    format: 1,
    resources: { random_pet: { required: ["prefix"], properties: { prefix: { enum: ["", "a"] } } } },
  };
  const dir = folderOf({ "hints.json": JSON.stringify(hints) });
  const options = { engines, providers: [RANDOM], resources: ["random_pet"], hints: join(dir, "hints.json") };
  const { findings } = await run({ ...options, seed: "a", cases: 3, fresh: true, corpus: join(dir, "corpus") });
  const found = findings.find(({ blame }) => blame === "provider");
  expect(found).toMatchObject({ provider: RANDOM, hcl: [['resource "random_pet" "alpha" {', '  prefix = ""', "}"]] });
  const { statuses } = JSON.parse(readFileSync(found.file, "utf8"));
  expect(statuses).toMatchObject([{ product: "hashicorp/random" }]);

  // Release 3.1.0 stands for a build that does not have the defect.
  const replayOn = async (release) => {
    const [{ path }] = await locateProviders([release]);
    copyFileSync(path, join(scratchDir, "terraform-provider-random"));
    return (
      await planfuzz(scratchDir, "replay", found.file, "--engine", TOFU, "--provider", "./terraform-provider-random")
    ).exitCode;
  };
  const scratchDir = scratch();
  expect(await replayOn(RANDOM)).toBe(1);
  expect(await replayOn("random@3.1.0")).toBe(0);

  const fixed = await planfuzz(dir, "corpus", "fixed", found.id, "--provider", "random@3.9.0", "--corpus", "corpus");
  expect(fixed.stdout).toContain("fixed from hashicorp/random@3.9.0");
  const again = await replayFiles(found.file, { engines, corpus: join(dir, "corpus") });
  expect(again.findings).toMatchObject([{ status: "regression" }]);
});

it("a provider's file that can't run here does not end the replay of a folder", async () => {
  const dir = scratch();
  for (const id of ["plan-equals-apply-69f79f30", "ignored-never-diffed-d9b45f72"]) {
    copyFileSync(join(PACKAGE_ROOT, "corpus", "cases", `${id}.json`), join(dir, `${id}.json`));
  }
  const { replayed } = await replayFiles(dir, { engines: ["terraform@1.3.9"] });
  expect(replayed.map(({ outcome }) => outcome)).toEqual(["violated", "no-target"]);
  expect(replayed[1].reason).toContain("too old");
});

it("a file is not replayed on a release in place of a build that is named for another provider", async () => {
  const file = join(PACKAGE_ROOT, "corpus", "cases", "plan-equals-apply-69f79f30.json");
  const [{ path }] = await locateProviders([RANDOM]);
  await expect(replayFiles(file, { engines, providers: [`acme/cloud=${path}`] })).rejects.toThrow(
    "it is for hashicorp/random, and --provider names acme/cloud",
  );
});

it("a typo in the provider's settings is found in its schema", async () => {
  const dir = folderOf({ "hints.json": JSON.stringify({ format: 1, provider: { proxy: { uri: "a" } } }) });
  const options = { engines, providers: ["tls@4.3.0"], hints: join(dir, "hints.json"), corpus: scratch() };
  await expect(run({ ...options, cases: 1 })).rejects.toThrow(/hints.json:1: provider.proxy.uri: .*"url"/);
});

describe("flags that would do nothing are refused", () => {
  it.each([
    [{ hints: "hints.json" }, /need --provider or --module/],
    [{ varFiles: ["a.tfvars"] }, /--var-file needs --module/],
    [{ providers: [RANDOM, "time@0.14.0"] }, /fuzzes one provider/],
    [{ providers: [RANDOM], resources: ["random_pets"] }, /no resource type "random_pets".*random_pet/],
    [{ providers: ["random@3"] }, /names no release/],
    [{ providers: ["./nowhere"] }, /does not exist/],
  ])("%j", async (options, message) => {
    await expect(run({ engines, cases: 1, corpus: scratch(), ...options })).rejects.toThrow(message);
  });
});
