import picocolors from "picocolors";
import { create } from "xmlbuilder2";
import { type Finding, isFailing, type Result } from "../model/findings/result.js";
import { renderFinding } from "./finding.js";
import { explainOutcome } from "./matrix.js";
import { printable } from "./text.js";
import { labelOf } from "./verdict.js";

interface TestCase {
  readonly classname: string;
  readonly name: string;
  /** A case without one has passed. */
  readonly outcome?: "failure" | "error" | "skipped";
  readonly message?: string;
  readonly lines?: readonly string[];
}

/** What is new fails, what is known is skipped, and a property with nothing new passes. A gap is an error. */
export function renderJUnit(result: Result): string {
  const cases = casesOf(result);
  const having = (wanted: TestCase["outcome"]): number => cases.filter(({ outcome }) => outcome === wanted).length;
  const totals = {
    name: "planfuzz",
    tests: cases.length,
    failures: having("failure"),
    errors: having("error"),
    time: result.seconds,
  };
  const suite = create({ version: "1.0", encoding: "UTF-8" })
    .ele("testsuites", totals)
    .ele("testsuite", { ...totals, skipped: having("skipped") });
  const properties = suite.ele("properties");
  for (const [name, value] of Object.entries({
    version: result.version,
    seed: result.seed,
    checked: result.cases.checked,
  })) {
    if (value !== null) properties.ele("property", { name, value: literal(String(value)) });
  }
  for (const { classname, name, outcome, message = "", lines = [] } of cases) {
    const element = suite.ele("testcase", { classname: literal(classname), name: literal(name) });
    if (outcome) element.ele(outcome, { message: literal(message) }).txt(lines.map(literal).join("\n"));
  }
  return `${suite.end({ prettyPrint: true })}\n`;
}

/** XML has no way to write most control characters, and the library takes `&amp;` for an `&` that is already escaped. */
function literal(text: string): string {
  return printable(text).replaceAll("&", "&amp;");
}

function casesOf({ findings, notices, replayed = [], gaps = [], coverage, cases, version }: Result): TestCase[] {
  const caseOf = (finding: Finding, label: string, outcome: TestCase["outcome"]): TestCase => ({
    classname: [finding.engine, finding.provider].filter(Boolean).join(" "),
    name: finding.id,
    outcome,
    message: `${label}: ${finding.summary}`,
    lines: renderFinding(finding, label, version, picocolors.createColors(false)),
  });
  const failing = findings.filter(isFailing);
  const errors = findings.length === 0 && cases.checked === 0 ? [...gaps, "Nothing was checked."] : gaps;
  return [
    ...errors.map((gap): TestCase => ({ classname: "incomplete", name: gap, outcome: "error", message: gap })),
    ...findings.map((finding) => caseOf(finding, labelOf(finding), isFailing(finding) ? "failure" : "skipped")),
    ...notices.map((notice) => caseOf(notice, "notice", "skipped")),
    ...replayed
      .filter(({ outcome }) => outcome !== "violated")
      .map((each): TestCase => {
        const outcome = each.outcome === "held" ? undefined : "skipped";
        return { classname: each.engine, name: `replay ${each.id}`, outcome, message: explainOutcome(each) };
      }),
    ...Object.entries(coverage.properties)
      .filter(([name, count]) => count > 0 && !failing.some(({ property }) => property === name))
      .map(([name]) => ({ classname: "nothing new", name })),
  ];
}
