import { posix } from "node:path";
import type { Finding, Result } from "../../model/findings/result.js";
import type { Evidence, Violation } from "../../model/findings/violation.js";
import { planTextTrue } from "../../properties/plan-text-true.js";
import type { Phrase } from "../../properties/property.js";
import { commandToReproduce, describePlaces, factsOf, placeOf, writePhrase } from "../finding.js";
import { inWords } from "../in-words.js";
import { copyOf, draftOf } from "../layout.js";
import { describeSeverity, issueUrl } from "../severity.js";
import { capitalised, headlineOf } from "../text.js";
import { commandsToAccept } from "../verdict.js";
import { privacyAdvice } from "../withhold.js";
import { renderEvidence, renderHcl } from "./code.js";
import { renderGraph } from "./graph.js";
import { type Content, html, type Markup } from "./markup.js";

/** One defect with one status, on each engine that showed it. The first finding speaks for all. */
export interface Group {
  readonly label: string;
  readonly findings: readonly [Finding, ...Finding[]];
}

/** It stays the same when the finding is accepted. */
export function anchorOf({ findings: [{ id }] }: Group): string {
  return id;
}

export function badge(label: string, text: string = label): Markup {
  return html`<span class="badge ${label}">${text}</span>`;
}

/** Its status, and its severity if it has one. */
export function badgesOf({ label, findings: [{ severity }] }: Group): Markup {
  return html`${badge(label)}${severity && html`<span class="badge severity ${severity}" title="It ${describeSeverity(severity)}">${severity}</span>`}`;
}

export function headline(summary: string): Content {
  return prose(capitalised(headlineOf(summary)));
}

/** A summary or a note, with what it has between backticks as code. */
function prose(text: string): Content {
  return text.split(/`([^`\n]+)`/).map((part, index) => (index % 2 === 0 ? part : html`<code>${part}</code>`));
}

export function renderCard(group: Group, result: Result, isOpen: boolean, isLinked: boolean): Markup {
  const { label, findings } = group;
  const [first] = findings;
  const { id, summary, note, violation, hcl = [], output } = first;
  const advice = privacyAdvice(first);
  const isAboutOutput = first.property === planTextTrue.name && !violation?.code.startsWith("json-");
  const steps = hcl.map((lines, index) => {
    const caption = html`Step ${index + 1}${index === violation?.step && html` <b>goes wrong</b>`}`;
    return html`<figure><figcaption>${caption}</figcaption>${renderHcl(lines, violation)}</figure>`;
  });
  return html`<details class="card ${label}" ${isLinked && html`id="${anchorOf(group)}" `}data-property="${first.property}" data-severity="${first.severity}"${isOpen && html` open`}>
<summary>${badgesOf(group)}<h3>${headline(summary)}</h3><code class="id">${id}</code></summary>
<div class="body">
${findings.map((finding) => html`<ul class="facts">${factsOf(finding).map((fact) => html`<li>${fact}</li>`)}</ul>`)}
${advice.length > 0 && html`<p class="callout">${advice.join(" ")}</p>`}
${note && html`<p class="note">${prose(note)}</p>`}
${steps.length > 0 && html`<div class="panes">${steps}</div>`}
${violation && comparison(violation)}
${renderGraph(first)}
${output && html`<details class="output"${isAboutOutput && html` open`}><summary>${first.storedFrom ? `Stored output, from ${first.storedFrom}` : `What ${first.engine} printed in this run`}</summary><pre><code>${output.trim()}</code></pre></details>`}
${nextSteps(group, result)}
</div></details>\n`;
}

function comparison(violation: Violation): Markup {
  const { symptom, expected, observed, history = [], suspect } = violation;
  const isLong = [expected, observed].some((side) => typeof side === "string" && side.trim().includes("\n"));
  const course = history.map(([label, held]) => html`<dt>${label}</dt><dd><code>${writePhrase([held])}</code></dd>`);
  const words = inWords(violation);
  // Two values are set side by side with their differences marked, and the words go above them.
  const areValues = typeof expected !== "string" && typeof observed !== "string";
  const pane = (phrase: Phrase, own: Evidence, other: Evidence): Content =>
    areValues
      ? [html`<p>${capitalised(writePhrase(phrase))}</p>`, renderEvidence(own, other)]
      : renderEvidence(writePhrase(phrase), other);
  return html`<p class="place">At <mark>${placeOf(violation)}</mark>: ${symptom}</p>
<div class="panes${isLong && " stacked"}">
<figure class="expected"><figcaption>Expected</figcaption>${pane(words.expected, expected, observed)}</figure>
<figure class="observed"><figcaption>Observed</figcaption>${pane(words.observed, observed, expected)}</figure>
</div>
${course.length > 0 && html`<figure class="history"><figcaption>History</figcaption><dl class="rows">${course}</dl></figure>`}
${suspect && html`<p>Look first at <b>${suspect}</b>.</p>`}`;
}

function nextSteps({ label, findings }: Group, result: Result): Markup {
  const row = (title: string, items: readonly Content[]): Content =>
    items.length > 0 && html`<dt>${title}</dt><dd>${items}</dd>`;
  const reproduce = findings.flatMap((finding) => commandToReproduce(finding, result.version) ?? []);
  const handed = label === "notice" ? [] : findings;
  const files = new Set([...handed.map(draftOf), ...handed.map(copyOf)].flatMap((name) => name ?? []));
  return html`<dl class="rows">
${row(
  "Upstream",
  (findings[0].upstream ?? []).map((issue) => html`<a class="file" href="${issueUrl(issue)}">${issue}</a>`),
)}
${row(
  "Places",
  (findings[0].places ?? []).map(
    (place) =>
      html`<code>${describePlaces([{ ...place, file: posix.join(findings[0].module ?? "", place.file) }])}</code>`,
  ),
)}
${row("Link", [html`<a class="file" href="#${findings[0].id}">#${findings[0].id}</a>`])}
${row("Reproduce", reproduce.map(command))}
${row("Accept", commandsToAccept(handed, result).map(command))}
${row(
  "Files",
  [...files].map((name) => html`<a class="file" href="${name}">${name}</a>`),
)}
</dl>`;
}

export function command(line: string): Markup {
  return html`<span class="copyable"><code class="command">${line}</code></span>`;
}
