import { decide } from "../../model/findings/decision.js";
import type { Finding, Result } from "../../model/findings/result.js";
import { uniqueBy } from "../../support/records.js";
import { commandToRecordFix, isFixed, UNDECIDED, undecided } from "../matrix.js";
import { isLimit, worstFirst } from "../severity.js";
import { runRows, targetName } from "../summary.js";
import { capitalised, duration } from "../text.js";
import { LEFTOVERS, OPEN_CASES, REJECTIONS, renderLeftovers, renderOpenCases, renderRejections } from "../unchecked.js";
import { GONE, INHERITED, labelOf, renderGone, verdict } from "../verdict.js";
import { anchorOf, badgesOf, command, type Group, headline, renderCard } from "./card.js";
import { type Content, html, type Markup } from "./markup.js";
import { renderByEngine, renderCoverage } from "./overview.js";
import { SCRIPT, SCRIPT_HASH } from "./script.js";
import { STYLE } from "./style.js";

/** One file, which asks the network for nothing, and can be read without its script. */
export function renderPage(result: Result): string {
  const groups = groupsOf(worstFirst(result.findings), labelOf);
  const known = groups.filter(({ label }) => label === "known");

  const inherited = groups.filter(({ label }) => label === "inherited");
  const failing = groups.filter((group) => !known.includes(group) && !inherited.includes(group));
  const limits = known.filter(({ findings: [first] }) => isLimit(first));
  const defects = known.filter((group) => !limits.includes(group));
  const notices = groupsOf(result.notices, () => "notice");
  const all = [...failing, ...inherited, ...known, ...notices];
  // A defect that has several statuses has several cards, and its link leads to the first.
  const isFirst = (group: Group): boolean => all.find((one) => anchorOf(one) === anchorOf(group)) === group;
  const cards = (some: readonly Group[], isOpen: boolean): Content =>
    some.length > 0 && some.map((group) => renderCard(group, result, isOpen, isFirst(group)));
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src '${SCRIPT_HASH}'">
<title>planfuzz: ${verdict(result)}</title>
${STYLE}
</head>
<body>
${header(result, failing)}
<main>
${filters(all)}
${section(LEFTOVERS, asText(renderLeftovers(result)))}
${section("What is new", cards(failing, true))}
${section("No longer showing", fixes(result))}
${section("Gone", result.gone && [html`<p>${GONE}</p>`, asText(renderGone(result))])}
${section(INHERITED, cards(inherited, false))}
${section("Undecided", undecidedFiles(result))}
${section(OPEN_CASES, asText(renderOpenCases(result)))}
${section(REJECTIONS, asText(renderRejections(result)))}
${section("Known findings", cards(defects, false))}
${section("Known limits, which are no defects", cards(limits, false))}
${section("Notices", cards(notices, false))}
${section("Findings by engine", renderByEngine([...failing, ...inherited, ...known], result))}
${section("What the run exercised", renderCoverage(result))}
${section("The run", html`<dl class="panel rows">${runRows(result).map(([title, text]) => text && html`<dt>${title}</dt><dd>${text}</dd>`)}</dl>`)}
</main>
${SCRIPT}
</body>
</html>
`.source;
}

function groupsOf(findings: readonly Finding[], label: (finding: Finding) => string): Group[] {
  const keyOf = (finding: Finding): string => `${label(finding)} ${finding.id}`;
  return uniqueBy(findings, keyOf).map((first) => ({
    label: label(first),
    findings: [first, ...findings.filter((other) => other !== first && keyOf(other) === keyOf(first))],
  }));
}

function header(result: Result, failing: readonly Group[]): Markup {
  const { version, seed, shard, engines, cases, seconds } = result;
  const { outcome, errors, warnings } = decide(result);
  const mood = outcome !== "passed" ? "new" : warnings.length > 0 ? "known" : "fixed";
  const figure = (title: string, text: Content): Content => text && html`<div><dt>${title}</dt><dd>${text}</dd></div>`;
  const index = failing.map(
    (group) =>
      html`<li>${badgesOf(group)}<a href="#${anchorOf(group)}">${headline(group.findings[0].summary)}</a></li>`,
  );
  return html`<header class="${mood}"><div>
<p class="brand">planfuzz <span class="quiet">${version}</span></p>
<h1>${verdict(result)}</h1>
<dl class="figures">
${figure("Target", targetName(result))}
${figure("Date", result.date?.slice(0, 10))}
${figure("Cases checked", cases.checked.toLocaleString("en"))}
${figure("Time", duration(seconds))}
${figure(engines.length > 1 ? "Engines" : "Engine", engines.join(", "))}
${figure("Seed", seed)}
${figure("Shard", shard && `${shard.index}/${shard.count}`)}
</dl>
${[...errors, ...warnings].map((sentence) => html`<p class="callout">${sentence}</p>`)}
${index.length > 1 && html`<nav aria-label="What is new"><ul>${index}</ul></nav>`}
</div></header>`;
}

/** The script shows it. */
function filters(groups: readonly Group[]): Content {
  const choice = (name: "property" | "severity"): Markup => {
    const values = uniqueBy(groups.flatMap(({ findings: [first] }) => first[name] ?? []));
    return html`<label>${capitalised(`${name} `)}<select name="${name}"><option value="">any</option>${values.map((value) => html`<option>${value}</option>`)}</select></label>`;
  };
  return (
    groups.length > 1 &&
    html`<form class="filters" aria-label="Filter the findings" hidden>${choice("property")}${choice("severity")}</form>`
  );
}

function fixes({ replayed = [], corpus }: Result): Content {
  const commands = uniqueBy(replayed.filter(isFixed).map((each) => commandToRecordFix(each, corpus)));
  const lead = html`<p>Record each fix, so that a return counts as a regression:</p>`;
  return commands.length > 0 && html`<div class="panel fixes">${lead}${commands.map(command)}</div>`;
}

function undecidedFiles({ replayed = [] }: Result): Content {
  const items = undecided(replayed).map((line) => html`<p>${line}</p>`);
  return items.length > 0 && html`<div class="panel fixes"><p>${UNDECIDED}</p>${items}</div>`;
}

function asText(lines: readonly string[]): Content {
  return lines.length > 0 && html`<pre class="panel" tabindex="0"><code>${lines.join("\n")}</code></pre>`;
}

function section(title: string, content: Content): Content {
  return content && html`<section><h2>${title}</h2>\n${content}</section>`;
}
