import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { readDefects } from "../../corpus/store.js";
import { runBatch } from "../../engine/batch/batch.js";
import { detectionOf } from "../../export/detection.js";
import { ABSENT } from "../../model/findings/violation.js";
import { PROPERTIES, propertyNamed, severityOf } from "../../properties/all.js";
import { judge } from "../../properties/judge.js";
import { PACKAGE_ROOT } from "../../support/package.js";
import { prepareScenario } from "../../targets/prepare-scenario.js";
import { bestFit, idOf, signatureOf, viewsOf, violationOf } from "../../triage/signatures/signature.js";
import { TOFU, withPool } from "../engines.js";

const shipped = (await readDefects(join(PACKAGE_ROOT, "corpus", "cases"))).map(({ defect }) => defect);
const HASHES = ["d9b45f72", "8888b7d2", "3732abe7", "4ee98862", "d4b9f4ad", "90b0fd90"];
const defects = HASHES.map((hash) => shipped.find(({ id }) => id.endsWith(hash)));

/** Gives every symptom and rule other words, until the test ends. */
function reword() {
  for (const kind of PROPERTIES.flatMap(({ kinds }) => Object.values(kinds))) {
    const { symptom, rule } = kind;
    Object.assign(kind, { symptom: "other words", rule: "Another rule." });
    onTestFinished(() => Object.assign(kind, { symptom, rule }));
  }
}

it("changes no id, verdict or export by other words", async () => {
  const scenarios = defects.map(({ witness }) => witness.scenario);
  const traces = await withPool(TOFU, (pool) =>
    pool.use((workspace) =>
      runBatch(
        workspace,
        scenarios.map((one) => prepareScenario(one)),
      ),
    ),
  );
  const outcomes = (inOtherWords) =>
    defects.map((defect, at) => {
      const { violations } = judge(traces[at], scenarios[at]);
      const violation = inOtherWords(violationOf(defect, violations));
      return {
        id: idOf(signatureOf(scenarios[at], violation)),
        known: bestFit(shipped, ...viewsOf(scenarios[at], violation)).defect.id,
        severity: severityOf(violation),
        detection: detectionOf(violation, traces[at].steps[violation.step]),
        symptom: violation.symptom,
      };
    });
  const before = outcomes((violation) => violation);
  expect(before.map(({ known }) => known)).toEqual(defects.map(({ id }) => id));
  expect(before.filter(({ detection }) => detection.kind === "none")).toEqual([]);
  reword();
  const other = (side) => (typeof side === "string" && side !== ABSENT ? "other words" : side);
  const after = outcomes((one) => ({ ...one, expected: other(one.expected), observed: other(one.observed) }));
  expect(after).toEqual(before.map((one) => ({ ...one, symptom: "other words" })));
});

it("keeps the code of every released signature", () => {
  const lacking = shipped
    .flatMap(({ signatures }) => signatures)
    .filter(({ property, code }) => !propertyNamed(property).kinds[code]);
  expect(lacking).toEqual([]);
});
