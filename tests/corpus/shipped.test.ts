import { readFileSync } from "node:fs";
import { join } from "node:path";
import { execaNode } from "execa";
import { describe, expect, it } from "vitest";
import { Corpus, readDefects } from "../../corpus/store.js";
import { selectFeatures } from "../../features/features.js";
import { generateCase } from "../../generators/synthetic/scenario.js";
import { replayFiles } from "../../index.js";
import { parseRelease } from "../../model/release.js";
import { mayShareCause } from "../../properties/all.js";
import { PACKAGE_ROOT } from "../../support/package.js";
import { traitsOf } from "../../targets/pick.js";
import { curesOf, needsAll } from "../../triage/known/attribution.js";
import { bestFit, signatureOf } from "../../triage/signatures/signature.js";
import { planfuzz } from "../cli/planfuzz.js";
import { TOFU } from "../engines.js";
import { scratch } from "../scratch.js";

const corpus = join(PACKAGE_ROOT, "corpus", "cases");
const shipped = await readDefects(corpus);
const byId = (id) => shipped.find(({ defect }) => defect.id === id);
const idsOf = (has) => shipped.flatMap(({ defect }) => (has(defect) ? [defect.id] : []));

describe("the shipped corpus", () => {
  it("has nothing that waits to be accepted", () => {
    expect(shipped.filter(({ defect }) => defect.statuses.some(({ status }) => status === "new"))).toEqual([]);
  });

  it("holds nothing but the id of what may be a security matter", () => {
    const withheld = shipped.filter(({ defect }) => defect.property === "sensitive-hidden");
    expect(withheld).not.toEqual([]);
    for (const { defect } of withheld) {
      const { id, property, statuses } = defect;
      const summary = "Details withheld: it may be a security matter";
      expect(defect).toEqual({ id, property, summary, severity: "destroys", statuses, signatures: [] });
    }
  });

  it("gives every defect a severity, and every limit its reason", () => {
    expect(idsOf(({ severity }) => !severity)).toEqual([]);
    expect(idsOf(({ severity, note }) => severity === "limit" && !note?.includes("A limit: "))).toEqual([]);
  });

  it("is what corpus/README.md was made from: if not, run `npm run defects`", async () => {
    const page = readFileSync(join(PACKAGE_ROOT, "corpus", "README.md"), "utf8");
    const { stdout } = await execaNode(join(PACKAGE_ROOT, "dist", "scripts", "defect-page.js"));
    expect(page).toBe(`${stdout}\n`);
    expect(idsOf(({ id, duplicateOf }) => page.includes(id) === Boolean(duplicateOf))).toEqual([]);
  });

  it.each([
    ["idempotent-adaabec8", "matches-oracle-73506821"],
    ["plan-equals-apply-3983158a", "plan-equals-apply-3e1f5622"],
    ["plan-equals-apply-a2b2f9f7", "no-crash-d163c253"],
    ["plan-equals-apply-b623e0b3", "plan-equals-apply-088d60ad"],
  ])("lets the released id %s stand for %s", async (old, id) => {
    const { stdout } = await planfuzz(scratch(), "corpus", "show", old, "--json");
    expect(JSON.parse(stdout)).toMatchObject({ id });
  });

  it("has no cure that also mends another defect's witness, and some for the defects with the most forms", async () => {
    const defects = (await Corpus.open(corpus)).all().map(({ defect }) => defect);
    const cures = defects.flatMap((defect) => curesOf(defect, defects).map((cure) => ({ id: defect.id, cure })));
    const mended = cures.flatMap(({ id, cure }) =>
      defects
        .filter(({ id: other, witness }) => other !== id && witness && mayShareCause(cure, witness.violation))
        .filter(({ witness }) => needsAll(signatureOf(witness.scenario, witness.violation), cure))
        .map((other) => `${id} ${other.id}`),
    );
    expect(mended).toEqual([]);
    const needsOf = (hash) => cures.filter(({ id }) => id.endsWith(hash)).map(({ cure }) => String(cure.needs));
    expect(needsOf("6d680392")).toContain("calls matchkeys,unknown-argument");
    expect(needsOf("d1fe5d56")).not.toContain("several-resources");
  });

  it("recognises each signature of a duplicate as the defect that it was joined to", async () => {
    const defects = (await Corpus.open(corpus)).all().map(({ defect }) => defect);
    const duplicates = shipped.map(({ defect }) => defect).filter(({ duplicateOf }) => duplicateOf);
    expect(duplicates).not.toEqual([]);
    for (const { id, duplicateOf, signatures } of duplicates) {
      for (const signature of signatures) expect(bestFit(defects, signature)?.defect.id, id).toBe(duplicateOf);
    }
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
      const traits = generateCase("shapes", number, features).flatMap(traitsOf);
      return shape.every((trait) => traits.includes(trait));
    };
    expect([...Array(5000).keys()].some(hasShape)).toBe(true);
  });
});
