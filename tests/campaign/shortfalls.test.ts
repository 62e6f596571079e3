import picocolors from "picocolors";
import { describe, expect, it } from "vitest";
import { checkOptions } from "../../campaign/check-options.js";
import { EngineTally } from "../../campaign/engine-tally.js";
import { shortfallsOfCases } from "../../campaign/shortfalls.js";
import { Tally } from "../../campaign/tally.js";
import { classify } from "../../engine/parse/messages.js";
import { check, replayCase, replayFiles, run } from "../../index.js";
import { renderJUnit } from "../../reports/ci/junit.js";
import { renderPage } from "../../reports/html/page.js";
import { renderMarkdown } from "../../reports/markdown.js";
import { renderResult } from "../../reports/terminal.js";
import { verdict } from "../../reports/verdict.js";
import { describeRejection } from "../../targets/rejection.js";
import { defectOf } from "../corpus/sample.js";
import { TOFU } from "../engines.js";
import { scratch } from "../scratch.js";

const first = (count) => Array.from({ length: count }, (_, index) => index);
const { scenario, violation } = defectOf().witness;
const CHECKED = { scenario, violations: [], applied: [], unspecified: [], exempted: [], outputs: [undefined] };

function accountOf(version = "1.11.5") {
  const tally = new Tally();
  const replayOf = (number) => ["replay", "--case", String(number)];
  return { tally, counts: new EngineTally(tally, { features: ["import"] }, { product: "tofu", version }, replayOf) };
}

it.each([
  [{ checked: 5000, untriaged: 20 }, "tolerated"],
  [{ checked: 5000, untriaged: 21 }, "error"],
  [{ checked: 40, untriaged: 1 }, "tolerated"],
  [{ checked: 40, untriaged: 2 }, "error"],
  [{ checked: 1, untriaged: 1 }, "error"],
  [{ checked: 5000, unconfirmed: 21 }, "warning"],
  [{ checked: 100, unconfirmed: 3 }, "error"],
  [{ checked: 32, rejected: 8 }, undefined],
  [{ checked: 20, rejected: 20 }, "warning"],
  [{ checked: 3, rejected: 37 }, "error"],
])("takes %j for: %s", ({ checked, rejected = 0, untriaged = 0, unconfirmed = 0 }, level) => {
  const counts = { cases: { checked, rejected }, untriaged: first(untriaged), unconfirmed: first(unconfirmed) };
  expect(shortfallsOfCases(TOFU, counts)[0]?.level).toBe(level);
});

it("shows a stray untriaged case in every report, with its command, and passes", () => {
  const { tally, counts } = accountOf();
  for (const number of first(40)) counts.count([CHECKED], number);
  counts.close({ unheardOf: [], untriaged: new Map([[31, violation]]), unconfirmed: new Map() });
  const result = tally.result("s");
  expect(result).toMatchObject({ outcome: "passed", gaps: [expect.stringContaining("case 31")] });
  expect(verdict(result)).toBe("Nothing new: 1 untriaged case, 1 warning.");
  const terminal = renderResult(result, { colors: picocolors.createColors(false) }).join("\n");
  for (const report of [terminal, renderJUnit(result), renderMarkdown(result), renderPage(result)]) {
    expect(report).toContain("planfuzz replay --case 31");
    expect(report).toContain(violation.symptom);
  }
});

it("warns of a named feature that the engine is too old for, and of none that `all` stands for", () => {
  const { tally, counts } = accountOf("1.4.0");
  counts.noteFeatures(["all", "import"], []);
  expect(tally.result("s").warnings).toEqual([expect.stringContaining("import, which needs 1.5.0")]);
});

it("keeps a rejection's message and input out of reports where a sensitive value is printed", () => {
  const rejection = classify("Error: No\n\n  with a_b.c,\n  on main.tf line 7:\nSECRET");
  const shown = (violations) => describeRejection({ ...CHECKED, rejection, violations });
  expect(shown([])).toMatchObject({ subject: "a_b.c", file: "main.tf", line: 7, message: rejection.detail });
  expect(JSON.stringify(shown([{ ...violation, property: "sensitive-hidden" }]))).not.toMatch(/SECRET|hcl/);
});

describe("the library", () => {
  it.each([
    [{ engine: TOFU }, 'Did you mean "engines"'],
    [{ time: "1m" }, 'Did you mean "timeMs"'],
    [{ noShrink: true }, 'Did you mean "shrink"'],
    [{ batch_size: 1 }, 'Did you mean "batchSize"'],
    [{ corpos: "x" }, 'Did you mean "corpus"'],
    [{ engines: TOFU }, "the option engines is wrong"],
    [{ providers: "random@3.9.0" }, "the option providers is wrong"],
    [{ allowReal: "false" }, "the option allowReal is wrong"],
    [null, "the options are wrong"],
  ])("refuses %j in every function", async (options, message) => {
    for (const call of [run, replayCase, (given) => replayFiles("x", given), (given) => check("x", given)]) {
      await expect(call(options)).rejects.toMatchObject({
        name: "InputError",
        message: expect.stringContaining(message),
      });
    }
  });

  it("only warns of a key that may be the caller's own", () => {
    expect(checkOptions({ name: "night", engine: undefined, cases: 1 })).toEqual([
      { level: "warning", sentence: 'There is no option "name", so it had no effect.' },
    ]);
  });

  it("refuses to replay a corpus that does not exist", async () => {
    await expect(replayFiles(undefined, { corpus: `${scratch()}/typo` })).rejects.toThrow("does not exist");
  });

  it("says under gaps that it was told to stop", async () => {
    const stop = new AbortController();
    const options = { engines: [TOFU], jobs: 1, corpus: scratch(), signal: stop.signal };
    expect((await run({ ...options, onProgress: () => stop.abort() })).gaps).toContain("The run was interrupted.");
  });
});
