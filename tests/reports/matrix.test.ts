import { expect, it } from "vitest";
import { predatesRecord } from "../../corpus/status.js";
import { commandToRecordFix, renderMatrix } from "../../reports/matrix.js";
import { defectOf } from "../corpus/sample.js";

const cell = (id, version, outcome, recorded?) => ({ id, file: id, engine: `tofu@${version}`, outcome, recorded });

it("has a row for each defect and a column for each engine, and says how to record a fix", () => {
  const replayed = [
    cell("one", "1.9.1", "violated", "known"),
    cell("two", "1.9.1", "held"),
    { ...cell("three", "1.9.1", "rejected", "known"), reason: "Unsupported argument" },
    cell("one", "1.11.5", "held", "known"),
    cell("two", "1.11.5", "held", "fixed"),
  ];
  expect(renderMatrix(replayed, "my corpus")).toEqual([
    "defect  tofu@1.9.1             tofu@1.11.5",
    "one     fails                  FIXED",
    "two     does not fail          does not fail",
    "three   refused by the engine  not run",
    "",
    "These showed neither their defect nor a fix:",
    "  three on tofu@1.9.1: refused by the engine: Unsupported argument",
    "",
    "Record each fix, so that a return counts as a regression:",
    "  npx --no-install planfuzz corpus fixed one --engine tofu@1.11.5 --corpus 'my corpus'",
  ]);
});

it("expects nothing of a release that is older than the record", () => {
  const predates = (version) => predatesRecord(defectOf(), { product: "tofu", version });
  expect(["1.11.4", "1.11.5-dev", "1.12.0"].map(predates)).toEqual([true, false, false]);
});

it("asks for the version of a fixed build that has none", () => {
  const fixed = { ...cell("one", "1.11.5", "held", "known"), provider: "random@dev" };
  expect(commandToRecordFix(fixed)).toMatch(/--provider random@NEXT_VERSION$/);
});
