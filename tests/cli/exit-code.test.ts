import { expect, it } from "vitest";
import { exitCodeOf } from "../../cli/exit-code.js";
import type { Replayed, Result } from "../../model/findings/result.js";
import { renderJUnit } from "../../reports/ci/junit.js";
import { renderPage } from "../../reports/html/page.js";
import { verdict } from "../../reports/verdict.js";
import { findingOf, resultOf } from "../reports/sample.js";

const known = [findingOf({ status: "known" })];
const none = { checked: 0, rejected: 5, reasons: {} };
const replayed = (outcome: Replayed["outcome"]): Replayed[] => [{ id: "a", file: "a", engine: "tofu@1.11.5", outcome }];

const file = (outcome: Replayed["outcome"]) => ({ replayed: replayed(outcome), failsOn: "violated" }) as const;

it.each<[string, Partial<Result>, number, string]>([
  ["nothing", {}, 0, "No findings."],
  ["only a notice", { notices: [findingOf()] }, 0, "Nothing new: 1 notice."],
  ["a known finding", { findings: known }, 0, "Nothing new: 1 known finding."],
  ["a known finding in a replayed case", { findings: known, failsOn: "any" }, 1, "1 known finding."],
  ["a regression", { findings: [findingOf({ status: "regression" })] }, 1, "1 regression."],
  ["a known file that still fails", { findings: known, ...file("violated") }, 1, "1 known finding."],
  ["a notice's file that still shows it", { notices: known, ...file("violated") }, 1, "1 notice."],
  ["a file that holds", file("held"), 0, "No findings."],
  ["a gap", { gaps: ["Short."] }, 3, "Incomplete: no findings."],
  ["a gap that is tolerated", { gaps: ["Short."], warnings: ["Short."] }, 0, "Nothing new: 1 warning."],
  ["a gap and a finding", { gaps: ["Short."], findings: [findingOf()] }, 1, "1 new finding."],
  ["nothing checked", { cases: none }, 3, "Nothing was checked."],
])("gives %s one answer in the exit code, the verdict, JUnit and the page", (_, more, code, sentence) => {
  const result = resultOf(more);
  const xml = renderJUnit(result);
  expect([exitCodeOf(result), verdict(result)]).toEqual([code, sentence]);
  expect(xml.includes("<failure") ? 1 : xml.includes("<error") ? 3 : 0).toBe(code);
  expect(renderPage(result).includes('<header class="new">')).toBe(code !== 0);
});
