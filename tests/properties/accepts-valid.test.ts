import { join } from "node:path";
import { expect, it } from "vitest";
import { readDefects } from "../../corpus/store.js";
import { flawOf } from "../../features/features.js";
import { replayFiles, run } from "../../index.js";
import { PACKAGE_ROOT } from "../../support/package.js";
import { scratch } from "../scratch.js";
import { failing, misreading } from "./faulty-engine.js";

const fuzzing = (engine, corpus = scratch()) =>
  run({ engines: [engine], features: ["core"], seed: "refusals", cases: 3, jobs: 1, corpus, fresh: true });

it("makes a finding of a wrong refusal, and shrinks it to a valid scenario", async () => {
  const corpus = scratch();
  const { findings, cases } = await fuzzing(await misreading("s/ignore_changes/ignored/"), corpus);
  expect(cases).toMatchObject({ checked: 3, rejected: 0 });
  expect(findings).toMatchObject([
    { property: "accepts-valid", summary: "a valid configuration is refused: Unsupported argument (needs: ignore)" },
  ]);
  const [{ defect }] = await readDefects(corpus);
  expect(flawOf(defect.witness.scenario)).toBeUndefined();
});

it("takes an engine that refuses every resource for a broken machine", async () => {
  const engine = await failing("grep -qs ^resource ./*.tf", "Error: Failed to load plugin schemas");
  await expect(fuzzing(engine)).rejects.toMatchObject({
    name: "EnvironmentError",
    message: "the engine refuses even a resource with nothing set: Error: Failed to load plugin schemas",
  });
});

it("rejects a corpus file on a release that lacks what it needs", async () => {
  const file = join(PACKAGE_ROOT, "corpus", "cases", "matches-oracle-c1065bb9.json");
  expect(await replayFiles(file, { engines: ["terraform@0.13.7"] })).toMatchObject({
    replayed: [{ outcome: "rejected" }],
    cases: { checked: 0, rejected: 1 },
    findings: [],
  });
});
