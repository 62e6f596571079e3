import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { readDefects } from "../../corpus/store.js";
import { selectFeatures } from "../../features/features.js";
import { generateScenario } from "../../generators/synthetic/scenario.js";
import { replayFiles } from "../../index.js";
import { parseRelease } from "../../model/release.js";
import { PACKAGE_ROOT } from "../../support/package.js";
import { traitsOf } from "../../targets/pick.js";
import { testCorpus } from "../../vitest.js";
import { TERRAFORM, TOFU } from "../engines.js";

const corpus = join(PACKAGE_ROOT, "corpus", "cases");
const shipped = await readDefects(corpus);
const byId = (id) => shipped.find(({ defect }) => defect.id === id);

await testCorpus({ corpus, engines: [TOFU, TERRAFORM], whenFixed: "fail" });

describe("the shipped corpus", () => {
  it("has nothing that waits to be accepted", () => {
    expect(shipped.filter(({ defect }) => defect.statuses.some(({ status }) => status === "new"))).toEqual([]);
  });

  it("holds nothing but the id of what may be a security matter", () => {
    const withheld = shipped.filter(({ defect }) => defect.property === "sensitive-hidden");
    expect(withheld).not.toEqual([]);
    for (const { defect } of withheld) {
      expect([defect.witness, defect.origin, defect.note, defect.signatures]).toEqual([
        undefined,
        undefined,
        undefined,
        [],
      ]);
    }
  });

  it("is listed in the docs", () => {
    const page = readFileSync(join(PACKAGE_ROOT, "docs", "defects.md"), "utf8");
    expect(shipped.map(({ defect }) => defect.id).filter((id) => !page.includes(id))).toEqual([]);
  });
});

describe.each([
  ["report-a-ignored-user-data", "plan-equals-apply", TOFU],
  ["report-b-attached-volumes", "ignored-drift", TOFU],
  ["report-c-customize-diff", "ignored-hidden-from-provider", "terraform@0.13.7"],
  ["report-d-volume-tags", "idempotent", TOFU],
  ["report-e-nat-gateways", "plan-equals-apply", "terraform@0.13.7"],
])("%s", (id, property, engine) => {
  it(`is caught by ${property} on ${engine}`, async () => {
    const { findings, notices } = await replayFiles(byId(id).file, { engines: [engine] });
    expect([...findings, ...notices]).toMatchObject([{ violation: { property } }]);
  });

  it("has a shape that the generators produce", () => {
    const shape = traitsOf(byId(id).defect.witness.scenario);
    const features = selectFeatures(["all", "contested-fields"], parseRelease(engine));
    const hasShape = (number) => {
      const traits = traitsOf(generateScenario("shapes", number, features));
      return shape.every((trait) => traits.includes(trait));
    };
    expect([...Array(5000).keys()].some(hasShape)).toBe(true);
  });
});
