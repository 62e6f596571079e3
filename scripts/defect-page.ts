// Prints corpus/README.md from the shipped corpus: `npm run defects`.

import { join } from "node:path";
import { statusOn } from "../corpus/status.js";
import { Corpus, DEFAULT_DIR } from "../corpus/store.js";
import { paragraphs } from "../hcl/syntax.js";
import { type Defect, providerOf, SEVERITIES, type Severity } from "../model/findings/finding.js";
import { code, plain } from "../reports/markdown-text.js";
import { worstFirst } from "../reports/severity.js";
import { PACKAGE_ROOT } from "../support/package.js";

/** The newest releases that the corpus was replayed on. */
const NEWEST = [
  { name: "Terraform", product: "terraform", version: "1.16.0" },
  { name: "OpenTofu", product: "tofu", version: "1.12.6" },
] as const;

const HEADINGS: Readonly<Record<Exclude<Severity, "limit">, string>> = {
  destroys: "Loses or destroys something",
  blocks: "Blocks work",
  misleads: "Misleads",
  cosmetic: "Cosmetic",
};

type Group = "withheld" | "classic" | "limit" | "odd" | "provider" | "engine" | "older";

function groupOf(defect: Defect): Group {
  if (!defect.witness) return "withheld";
  if (defect.signatures.length === 0) return "classic";
  if (defect.severity === "limit") return "limit";
  if (providerOf(defect)) return "provider";
  if (defect.needsOddSchema) return "odd";
  return enginesOf(defect).length > 0 ? "engine" : "older";
}

function enginesOf(defect: Defect): string[] {
  return NEWEST.filter((release) => statusOn(defect, release) === "known").map(({ name }) => name);
}

function whereOf(defect: Defect): string {
  const engines = enginesOf(defect);
  const provider = providerOf(defect) && defect.origin?.provider;
  return provider ? code(provider) : engines.length === NEWEST.length ? "both" : (engines[0] ?? "fixed");
}

function linksOf({ upstream = [] }: Defect): string {
  const links = upstream.map(
    (issue) => `[${issue.split("/")[1]}](https://github.com/${issue.replace("#", "/issues/")})`,
  );
  return links.length > 0 ? ` (${links.join(", ")})` : "";
}

/** What a summary has between backticks stays code. */
function summaryOf({ summary }: Defect): string {
  return summary.replace(/`([^`]+)`|`|[^`\s]+/g, (word, inner?: string) => (inner ? code(inner) : plain(word)));
}

function listed(defects: readonly Defect[], label: (defect: Defect) => string = whereOf): string[] {
  return defects.map((defect) => `- ${code(defect.id)} ${label(defect)}: ${summaryOf(defect)}${linksOf(defect)}`);
}

function inBrief(defects: readonly Defect[]): string[] {
  return defects.map(
    (defect, index) => `${code(defect.id)}${linksOf(defect)}${index < defects.length - 1 ? "," : "."}`,
  );
}

function page(all: readonly Defect[]): string[] {
  const of = (group: Group): Defect[] => worstFirst(all.filter((defect) => groupOf(defect) === group));
  const [engine, withheld] = [of("engine"), of("withheld")];
  const bySeverity = SEVERITIES.filter((severity) => severity !== "limit").map((severity) => ({
    heading: HEADINGS[severity],
    defects: engine.filter((defect) => defect.severity === severity),
  }));
  const byEngine = NEWEST.map(
    ({ name }) => `${engine.filter((one) => enginesOf(one).includes(name)).length} in ${name}`,
  );
  const isOpen = (defect: Defect): boolean => enginesOf(defect).length > 0;
  return paragraphs([
    ["# Known defects"],
    ["<!-- Made from corpus/cases by `npm run defects`. -->"],
    [
      `planfuzz ships ${engine.length} engine defects as of ${NEWEST.map(({ name, version }) => `${name} ${version}`).join(" and ")}:`,
      `${byEngine.join(" and ")}. Counted apart are ${withheld.length} that are [withheld](#withheld), ${of("provider").length} [in providers](#in-providers),`,
      `${of("odd").length} [with odd schemas](#with-odd-schemas), ${of("older").length} [of older releases](#on-older-releases-only) and ${of("limit").length} [limits](#limits).`,
    ],
    [
      "`planfuzz corpus show ID` prints one with its HCL, likely cause and releases, and `planfuzz replay ID` runs it. Grouping,",
      "severities and causes are model-labelled: inferred from behaviour, and not confirmed by the maintainers. A link is an",
      "upstream report or acknowledgement of the same thing. One without a link may still have been reported.",
    ],
    [
      "Scenarios were replayed on Terraform 0.13.7, 1.3.9, 1.5.7, 1.7.5, 1.9.1, 1.11.2, 1.13.5, 1.15.5 and a build of 1.16.0-rc2, and OpenTofu 1.9.1,",
      "1.11.5 and a build of 1.12.6: graphs from 1.3.9 or 1.5.7 on, expressions and plan text from 1.5.7 on, and examples on Terraform 1.11.2 and the two newest. A range starts at the first that shows the defect.",
    ],
    ...bySeverity.flatMap(({ heading, defects }) => [[`## ${heading} (${defects.length})`], listed(defects)]),
    ["## Withheld"],
    [
      "These may be security matters, so only the id is shipped, and a run shrinks a hit before it [recognises it](../docs/triage.md):",
      ...inBrief(withheld.filter(isOpen)),
      "Fixed in both engines:",
      ...inBrief(withheld.filter((defect) => !isOpen(defect))),
    ],
    ["## In providers"],
    ["Worst first. Older releases of the providers were not tried."],
    listed(of("provider"), (defect) => `${whereOf(defect)}, ${defect.severity}`),
    ["## With odd schemas"],
    ["The protocol allows these schemas, but no SDK can declare them."],
    listed(of("odd")),
    ["## On older releases only"],
    inBrief(of("older")),
    ["## Limits"],
    [
      "The makers acknowledge these, or their documentation leaves them open: each one's note says which. A run counts them as known.",
    ],
    listed(of("limit")),
    ["## Classic reports"],
    [
      "These are written in the shape of reports that users have filed for years, to test that each kind of fault is caught. They have",
      "no signatures, so they never stand for a generated case, and they are not counted:",
      ...inBrief(all.filter((defect) => groupOf(defect) === "classic")),
    ],
  ]);
}

const corpus = await Corpus.open(join(PACKAGE_ROOT, DEFAULT_DIR));
console.log(page(corpus.all().map(({ defect }) => defect)).join("\n"));
