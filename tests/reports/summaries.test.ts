import picocolors from "picocolors";
import { describe, expect, it } from "vitest";
import { renderJUnit } from "../../reports/ci/junit.js";
import { renderPage } from "../../reports/html/page.js";
import { renderMarkdown } from "../../reports/markdown.js";
import { renderResult } from "../../reports/terminal.js";
import { commandsToAccept } from "../../reports/verdict.js";
import { findingOf, oddResult, resultOf } from "./sample.js";

describe("JUnit XML", () => {
  it("fails what is new, skips what is known, and passes a property with nothing new", () => {
    const findings = [findingOf(), findingOf({ id: "old", status: "known" })];
    const xml = renderJUnit(resultOf({ findings, gaps: ["Shard 2/2 is missing."] }));
    expect(xml).toContain('tests="4" failures="1" errors="1" time="10" skipped="1"');
    expect(xml).toMatch(/name="sample-one">\s*<failure message="new: An ignored map.*ignore_changes = \[tags\]/s);
    expect(xml).toMatch(/name="old">\s*<skipped/);
    expect(xml).toContain('<testcase classname="nothing new" name="idempotent"/>');
  });

  it("holds neither markup nor a forbidden character from generated strings", () => {
    const xml = renderJUnit(oddResult());
    expect(xml).toContain("&lt;img src=x&gt;]]&gt;");
    expect(xml.replaceAll("\n", "")).not.toMatch(/<img|\]\]>|\p{C}/u);
  });
});

describe("the Markdown summary", () => {
  it("shows what is new in full, and folds away the rest", () => {
    const text = renderMarkdown(resultOf({ findings: [findingOf({ id: "old", status: "known" }), findingOf()] }));
    const [shown, folded] = text.split("<details>");
    expect(shown).toMatch(
      /^## planfuzz: 1 new finding, 1 known finding\..*```hcl\n# step 2.*corpus accept sample-one/s,
    );
    expect([shown.includes("| old |"), folded.includes("| old |")]).toEqual([false, true]);
  });

  it("keeps generated strings from being HTML, mentions or cells", () => {
    const prose = renderMarkdown(oddResult())
      .replace(/^(`{3,})\w+\n.*?\n\1$/gms, "")
      .replace(/\\./g, "")
      .replace(/(`+).*?\1/g, "");
    expect(prose).toContain("octocat");
    expect(prose).not.toMatch(/<img|@octocat|`|[^\n\P{C}]/u);
    expect(new Set(prose.match(/^\|.*/gm).map((row) => row.split("|").length))).toEqual(new Set([8]));
  });

  it("stays within GitHub's limit, and says what it leaves out", () => {
    const findings = Array.from({ length: 30 }, (_, n) =>
      findingOf({ id: `big-${n}`, hcl: [[n + "é".repeat(40_000)]] }),
    );
    const text = renderMarkdown(resultOf({ findings }));
    expect(Buffer.byteLength(text)).toBeLessThan(2 ** 20);
    expect(text).toMatch(/\| big-29 \|.*18 sections did not fit here/s);
  });
});

it("puts the worst first, with its severity and its issues, and limits apart", () => {
  const known = (id, more) => findingOf({ id, status: "known", ...more });
  const findings = [
    known("by-design", { severity: "limit" }),
    known("unrated"),
    known("untidy", { severity: "cosmetic" }),
    known("ruinous", { severity: "destroys", upstream: ["hashicorp/terraform#35083"] }),
  ];
  for (const report of [renderMarkdown(resultOf({ findings })), renderPage(resultOf({ findings }))]) {
    expect(report).toContain("Nothing new: 3 known findings, 1 known limit.");
    expect(report).toMatch(/Known findings.*destroys.*ruinous.*untidy.*unrated.*Known limits.*by-design/s);
    expect(report).toContain("https://github.com/hashicorp/terraform/issues/35083");
  }
});

it("prints the HCL that several findings share once", () => {
  const result = resultOf({ findings: [findingOf(), findingOf({ id: "second" })] });
  const terminal = renderResult(result, { colors: picocolors.createColors(false) }).join("\n");
  for (const report of [terminal, renderMarkdown(result)]) {
    expect(report.match(/resource "planfuzz_upstream"/g)).toHaveLength(1);
    expect(report).toMatch(/Its HCL is .*sample-one/);
  }
});

it("gives a CI runner no command through the log", () => {
  const log = renderResult(oddResult(), { colors: picocolors.createColors(false), full: true }).join("\n");
  expect(log).toContain("warning::x");
  expect(log).not.toMatch(/^\s*::|##\[/m);
});

it("ties a finding to the release of what it points at when it is accepted", () => {
  const findings = [
    findingOf({ id: "of-engine", provider: "random@3.9.0", blame: "engine" }),
    findingOf({ id: "of-provider", provider: "random@3.9.0", blame: "provider" }),
    findingOf({ id: "not-stored", blame: "module", file: null }),
  ];
  expect(commandsToAccept(findings, resultOf())).toEqual([
    "npx --no-install planfuzz corpus accept of-engine --engine tofu@1.11.5",
    "npx --no-install planfuzz corpus accept of-provider --provider random@3.9.0",
  ]);
});

it("says in every report which files showed neither their defect nor a fix", () => {
  const file = (id, outcome, reason) => ({ id, file: id, engine: "tofu@1.11.5", outcome, reason });
  const replayed = [file("a", "no-target", "it needs a module"), file("b", "fails-differently", "apply dies")];
  const result = resultOf({ replayed });
  const terminal = renderResult(result, { colors: picocolors.createColors(false) }).join("\n");
  for (const report of [terminal, renderMarkdown(result), renderPage(result)]) {
    expect(report).toContain("1 other failure, 1 skipped file.");
  }
  for (const report of [terminal, renderMarkdown(result), renderPage(result), renderJUnit(result)]) {
    expect(report).toMatch(/it needs a module.*fails in another way: apply dies/s);
  }
});

it("advises accepting nothing where no defect was treated as known", () => {
  expect(commandsToAccept([findingOf()], resultOf({ fresh: true }))).toEqual([]);
});
