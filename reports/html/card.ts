import type { Finding, Result } from "../../model/findings/result.js";
import type { Violation } from "../../model/findings/violation.js";
import { commandToReproduce, factsOf, placeOf } from "../finding.js";
import { copyOf, draftOf } from "../layout.js";
import { capitalised } from "../text.js";
import { commandsToAccept } from "../verdict.js";
import { privacyAdvice } from "../withhold.js";
import { renderEvidence, renderHcl } from "./code.js";
import { type Content, html, type Markup } from "./markup.js";

/** One defect with one status, on each engine that showed it. The first finding speaks for all. */
export interface Group {
  readonly label: string;
  readonly findings: readonly [Finding, ...Finding[]];
}

export function anchorOf({ label, findings: [{ id }] }: Group): string {
  return `${label}-${id}`;
}

export function badge(label: string, text: string = label): Markup {
  return html`<span class="badge ${label}">${text}</span>`;
}

/** A summary as a headline, with the trigger that a generated one ends in set apart. */
export function headline(summary: string): Markup {
  const [, text = summary, needs] = /^(.*) \((needs: [^()]*)\)$/s.exec(summary) ?? [];
  return html`${capitalised(text)}${needs && html` <span class="needs">${needs}</span>`}`;
}

export function renderCard(group: Group, result: Result, isOpen: boolean): Markup {
  const { label, findings } = group;
  const [first] = findings;
  const { id, summary, note, violation, hcl = [], output } = first;
  const advice = privacyAdvice(first);
  const steps = hcl.map((lines, index) => {
    const caption = html`Step ${index + 1}${index === violation?.step && html` <b>goes wrong</b>`}`;
    return html`<figure><figcaption>${caption}</figcaption>${renderHcl(lines, violation)}</figure>`;
  });
  return html`<details class="card ${label}" id="${anchorOf(group)}"${isOpen && html` open`}>
<summary>${badge(label)}<h3>${headline(summary)}</h3><code class="id">${id}</code></summary>
<div class="body">
${findings.map((finding) => html`<ul class="facts">${factsOf(finding).map((fact) => html`<li>${fact}</li>`)}</ul>`)}
${advice.length > 0 && html`<p class="callout">${advice.join(" ")}</p>`}
${note && html`<p class="note">${note}</p>`}
${steps.length > 0 && html`<div class="panes">${steps}</div>`}
${violation && comparison(violation)}
${output && html`<details class="output"><summary>The engine's output</summary><pre><code>${output.trim()}</code></pre></details>`}
${nextSteps(group, result)}
</div></details>\n`;
}

function comparison(violation: Violation): Markup {
  const { symptom, expected, observed } = violation;
  return html`<p class="place">At <mark>${placeOf(violation)}</mark>: ${symptom}</p>
<div class="panes">
<figure class="expected"><figcaption>Expected</figcaption>${renderEvidence(expected, observed)}</figure>
<figure class="observed"><figcaption>Observed</figcaption>${renderEvidence(observed, expected)}</figure>
</div>`;
}

function nextSteps({ label, findings }: Group, result: Result): Markup {
  const row = (title: string, items: readonly Content[]): Content =>
    items.length > 0 && html`<dt>${title}</dt><dd>${items}</dd>`;
  const reproduce = findings.flatMap((finding) => commandToReproduce(finding, result.version) ?? []);
  const handed = label === "notice" ? [] : findings;
  const files = new Set([...handed.map(draftOf), ...handed.map(copyOf)].flatMap((name) => name ?? []));
  return html`<dl class="rows">
${row("Reproduce", reproduce.map(command))}
${row("Accept", commandsToAccept(handed, result).map(command))}
${row(
  "Files",
  [...files].map((name) => html`<a class="file" href="${name}">${name}</a>`),
)}
</dl>`;
}

export function command(line: string): Markup {
  return html`<code class="command">${line}</code>`;
}
