import picocolors from "picocolors";
import { create } from "xmlbuilder2";
import { decide } from "../../model/findings/decision.js";
import type { Finding, Result } from "../../model/findings/result.js";
import { renderFinding } from "../finding.js";
import { explainOutcome } from "../matrix.js";
import { printable } from "../text.js";
import { describeOpenCase, LEFTOVERS, renderLeftovers, renderRejection, replayLine } from "../unchecked.js";
import { labelOf } from "../verdict.js";

interface TestCase {
  readonly classname: string;
  readonly name: string;
  /** A case without one has passed. */
  readonly outcome?: "failure" | "error" | "skipped";
  readonly message?: string;
  readonly lines?: readonly string[];
}

/** It has a failure or an error exactly where the result does not pass. Whatever else needs a look is skipped. */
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

function casesOf(result: Result): TestCase[] {
  const { findings, notices, replayed = [], openCases = [], rejections = [], coverage, version } = result;
  const { failing, errors, warnings } = decide(result);
  const caseOf = (finding: Finding, label: string): TestCase => ({
    classname: [finding.engine, finding.provider].filter(Boolean).join(" "),
    name: finding.id,
    outcome: failing.includes(finding) ? "failure" : "skipped",
    message: `${label}: ${finding.summary}`,
    lines: renderFinding(finding, label, version, picocolors.createColors(false)),
  });
  return [
    ...errors.map((gap): TestCase => ({ classname: "incomplete", name: gap, outcome: "error", message: gap })),
    ...warnings.map((name): TestCase => ({ classname: "warning", name, outcome: "skipped", message: name })),
    ...(result.leftovers
      ? [
          {
            classname: "leftovers",
            name: LEFTOVERS,
            outcome: "skipped" as const,
            message: LEFTOVERS,
            lines: renderLeftovers(result),
          },
        ]
      : []),
    ...openCases.map((open): TestCase => {
      const [message, lines] = [describeOpenCase(open), [replayLine(open, version)]];
      return { classname: open.engine, name: `${open.why} case ${open.case}`, outcome: "skipped", message, lines };
    }),
    ...rejections.map((rejection): TestCase => {
      const { engine: classname, reason: message } = rejection;
      const lines = renderRejection(rejection, version);
      return { classname, name: `rejected case ${rejection.case}`, outcome: "skipped", message, lines };
    }),
    ...findings.map((finding) => caseOf(finding, labelOf(finding))),
    ...notices.map((notice) => caseOf(notice, "notice")),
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
