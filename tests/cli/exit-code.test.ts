import { expect, it } from "vitest";
import { exitCodeOf } from "../../cli/exit-code.js";
import type { Replayed, Result } from "../../model/findings/result.js";
import { findingOf, resultOf } from "../reports/sample.js";

const known = [findingOf({ status: "known" })];
const none = { checked: 0, rejected: 5, reasons: {} };
const replayed = (outcome: Replayed["outcome"]): Replayed[] => [{ id: "a", file: "a", engine: "tofu@1.11.5", outcome }];

it.each<[string, Partial<Result>, number[]]>([
  ["only a notice", { notices: [findingOf()] }, [0, 0, 0]],
  ["a known finding", { findings: known }, [0, 1, 0]],
  ["a regression", { findings: [findingOf({ status: "regression" })] }, [1, 1, 0]],
  ["a known file that still fails", { findings: known, replayed: replayed("violated") }, [0, 1, 1]],
  ["another violation than the file's", { findings: [findingOf()], replayed: replayed("held") }, [1, 1, 0]],
  ["nothing checked", { cases: none }, [3, 3, 3]],
])("%s", (_, more, codes) => {
  expect((["new", "any", "violated"] as const).map((failsOn) => exitCodeOf(resultOf(more), failsOn))).toEqual(codes);
});
