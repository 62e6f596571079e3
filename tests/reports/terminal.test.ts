import picocolors from "picocolors";
import { expect, it } from "vitest";
import type { Result } from "../../model/findings/result.js";
import { renderResult } from "../../reports/terminal.js";
import { commandLine, renderJson } from "../../reports/text.js";
import { findingOf, resultOf } from "./sample.js";

function render(more: Partial<Result>, options: { full?: boolean } = {}): string {
  return renderResult(resultOf(more), { colors: picocolors.createColors(false), ...options }).join("\n");
}

it("shows a new finding in full, with what to do next", () => {
  expect(render({ findings: [findingOf()], corpus: "my cases" })).toMatchInlineSnapshot(`
    "NEW sample-one
      An ignored map that turns unknown is diffed
      ignored-never-diffed, tofu@1.11.5, 7 hits, first in case 31

      step 1
        # planfuzz_a.tags: map(string), optional, forces replacement

        resource "planfuzz_a" "r" {
          tags = { owner = "a" }

          lifecycle {
            ignore_changes = [tags]
          }
        }

      step 2
        resource "planfuzz_upstream" "step2" {}

        resource "planfuzz_a" "r" {
          tags = planfuzz_upstream.step2.id == "" ? null : { owner = "b" }

          lifecycle {
            ignore_changes = [tags]
          }
        }

      place      step 2, planfuzz_a.r, tags
      expected   no change is planned to it, since it is ignored
      observed   the plan changes it from "a" to (known after apply)
      file       corpus/cases/sample-one.json
      reproduce  npx --no-install planfuzz replay corpus/cases/sample-one.json --engine tofu@1.11.5  # planfuzz 0.1.0

    Summary
      tried       396 cases in 10s on tofu@1.11.5, from seed s
      checked     idempotent
      rejected    4 (1.0%)
                  Cycle (3)
                  Invalid index (1)
      not judged  5.0% of 800 steps, where the documentation is silent
      For every finding and count, add --out DIR for an HTML report, or --json.

    1 new finding.
    A finding fails every run until it is accepted:
      npx --no-install planfuzz corpus accept sample-one --engine tofu@1.11.5 --corpus 'my cases'"
  `);
});

it("names the exemptions and the properties that applied, and no others", () => {
  const properties = { idempotent: 1, "no-crash": 0 };
  const text = render({ coverage: { ...resultOf().coverage, properties, exemptions: { "volatile-function": 3 } } });
  expect(text).toMatch(/checked +idempotent\n.*exempt by volatile-function/s);
  expect(text).not.toContain("no-crash");
});

const known = (id, more) => findingOf({ id, status: "known", ...more });

it("shows one known defect where nothing is new: the worst that it may show", () => {
  const findings = [
    known("untidy", { severity: "cosmetic" }),
    known("by-design", { severity: "limit" }),
    known("bare", { severity: "destroys", hcl: undefined }),
    known("withheld", { severity: "destroys", withheld: true }),
    known("secret", { severity: "destroys", property: "sensitive-hidden" }),
    known("blocking", { severity: "blocks" }),
  ];
  const shown = (more, options) => render(more, options).match(/^(KNOWN|NEW) .*/gm);
  expect(shown({ findings })).toEqual(["KNOWN blocking"]);
  expect(render({ findings })).toMatch(/known +5 defects \(destroys: 3, blocks: 1, cosmetic: 1\), 1 limit\n/);
  expect(shown({ findings: [findings[1]] })).toBeNull();
  expect(shown({ findings: [...findings, findingOf()] })).toEqual(["NEW sample-one"]);
  expect(shown({ findings }, { full: true })).toHaveLength(6);
});

it("sums up a quiet run in a dozen lines, with what to run next", () => {
  const campaign = { cases: null, features: ["all"], providers: [], module: null };
  const cases = { checked: 400, rejected: 0, reasons: {} };
  const text = render({ campaign, cases, findings: [known("one")] });
  expect(text.slice(text.indexOf("Summary")).split("\n").filter(Boolean).length).toBeLessThanOrEqual(12);
  expect(text).toMatch(/400 cases in 10s on tofu@1.11.5, from seed s.*--engine.*--provider.*--module/s);
  expect(render({ campaign: { ...campaign, module: "." } })).not.toContain("Fuzz next");
});

it("gives a notice one line, unless asked for all", () => {
  const more = { notices: [findingOf({ id: "drift", hits: 1 })] };
  expect(render(more)).toMatch(/^Notices\n {2}drift .* 1 hit /);
  expect(render(more)).not.toContain("resource ");
  expect(render(more, { full: true })).toMatch(/NOTICE drift.*resource /s);
});

it("does not offer to accept a finding that was not stored", () => {
  const text = render({ findings: [findingOf({ file: null, unshrunk: true })] });
  expect(text).toContain("not shrunk");
  expect(text).not.toContain("corpus accept");
});

it("lists how each replayed file fared", () => {
  const replayed = [{ id: "one", file: "one.json", engine: "tofu@1.11.5", outcome: "held" } as const];
  expect(render({ replayed })).toContain("Replayed\n  defect  tofu@1.11.5\n  one     does not fail");
});

it("says when nothing was checked, without dividing by zero", () => {
  const text = render({ seconds: 0, cases: { checked: 0, rejected: 0, reasons: {} } });
  expect(text).toContain("Nothing was checked.");
  expect(text).not.toMatch(/NaN|Infinity/);
});

it("sends no control character to the terminal, as text or as JSON", () => {
  const odd = "a\u001b[2J\u009b\u202e\r\u{e0001}b";
  const violation = {
    property: "no-crash",
    symptom: odd,
    step: 0,
    resource: odd,
    expected: odd,
    observed: odd,
  } as const;
  const texts = { id: odd, summary: odd, note: odd, file: odd, engine: odd };
  const finding = findingOf({ ...texts, violation, hcl: [[odd]], reproduce: [odd] });
  const more = {
    seed: odd,
    findings: [finding],
    notices: [finding],
    cases: { checked: 1, rejected: 1, reasons: { [odd]: 1 } },
  };
  const json = renderJson(more).join("");
  expect(render(more).replaceAll("\n", "") + json).not.toMatch(/\p{C}/u);
  expect(JSON.parse(json)).toEqual(more);
});

it("quotes only the words that a shell would change", () => {
  expect(commandLine(["--engine", "tofu@1.11.5", "a,b", "two words", "$HOME", ""])).toBe(
    "npx --no-install planfuzz --engine tofu@1.11.5 a,b 'two words' \\$HOME ''",
  );
});

it("lists every object that may remain, and counts those that can't be told apart", () => {
  const leftovers = ["a", "cloud_key.alpha", "cloud_key.alpha"].map((name) => ({
    type: "cloud_key",
    name,
    why: "lost",
  }));
  expect(render({ leftovers })).toMatch(/cloud_key {2}a +lost\n {2}cloud_key {2}cloud_key.alpha {2}lost {2}2 times\n/);
});
