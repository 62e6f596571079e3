import type { ModuleCoverage } from "../../model/findings/module-coverage.js";
import type { Finding, Result } from "../../model/findings/result.js";
import { type Dictionary, uniqueBy } from "../../support/records.js";
import { describeOutcome, isFixed } from "../matrix.js";
import { describeExpressions } from "../summary.js";
import { counted, percent, tally } from "../text.js";
import { anchorOf, badge, type Group, headline } from "./card.js";
import { type Content, html, type Markup } from "./markup.js";

/** A row for each defect that was met or replayed, and a column for each engine. */
export function renderByEngine(groups: readonly Group[], { engines, replayed = [] }: Result): Content {
  const columns = uniqueBy(engines);
  // With one engine and no replay, it would only repeat the cards.
  if (columns.length === 1 && replayed.length === 0) return undefined;
  const idOf = ({ findings: [{ id }] }: Group): string => id;
  const cell = (id: string, engine: string): Content => {
    const met = groups
      .filter((group) => idOf(group) === id)
      .flatMap(({ label, findings }) =>
        findings.filter((each) => each.engine === engine).map((each) => hits(label, each)),
      );
    const outcomes = replayed
      .filter((each) => each.id === id && each.engine === engine && each.outcome !== "violated")
      .map((each) => (isFixed(each) ? badge("fixed") : html`<span class="quiet">${describeOutcome(each)}</span>`));
    return met.length > 0 ? met : outcomes.length > 0 ? outcomes : html`<span class="quiet">not seen</span>`;
  };
  const rows = uniqueBy([...groups.map(idOf), ...replayed.map(({ id }) => id)]).map((id) => {
    const group = groups.find((each) => idOf(each) === id);
    const name = group && html`<a href="#${anchorOf(group)}">${headline(group.findings[0].summary)}</a>`;
    const cells = columns.map((engine) => html`<td>${cell(id, engine)}</td>`);
    return html`<tr><th scope="row">${name}<code class="id">${id}</code></th>${cells}</tr>\n`;
  });
  const head = html`<tr><th scope="col">Finding</th>${columns.map((engine) => html`<th scope="col">${engine}</th>`)}</tr>`;
  return (
    rows.length > 0 &&
    html`<div class="panel scrolls" tabindex="0"><table><thead>${head}</thead><tbody>${rows}</tbody></table></div>`
  );
}

function hits(label: string, finding: Finding): Markup {
  return html`<span class="hits">${badge(label)} ${counted(finding.hits, "hit")}</span> `;
}

/** Bars for the share of checked cases that had each property apply, each exemption and each trait. */
export function renderCoverage({ coverage, cases: { checked } }: Result): Content {
  const { features, properties, exemptions = {}, oracle, expressions } = coverage;
  const chart = (title: string, lead: string, counts: Dictionary<number>): Content => {
    const none = Object.keys(counts).filter((name) => counts[name] === 0);
    const bars = Object.entries(counts)
      .filter(([, count]) => count > 0)
      .sort(([, a], [, b]) => b - a)
      .map(([name, count]) => {
        const share = percent(count, checked);
        const bar = html`<span class="bar"><span style="width: ${share}"></span></span>`;
        return html`<li title="${share}"><span>${name}</span>${bar}<span>${count}</span></li>`;
      });
    return (
      bars.length + none.length > 0 &&
      html`<div class="panel chart"><h3>${title} <span class="quiet">${lead}</span></h3><ul>${bars}</ul>${none.length > 0 && html`<p class="quiet">In no case: ${none.sort().join(", ")}.</p>`}</div>`
    );
  };
  const unspecified = `${percent(oracle.unspecified, oracle.steps)} of ${counted(oracle.steps, "step")}`;
  const reasons = tally(oracle.reasons).join(", ");
  return (
    checked > 0 && [
      coverage.module && renderUnreached(coverage.module),
      chart("Properties", `cases of ${checked} in which each had something to check`, properties),
      chart("Exemptions", `cases of ${checked} in which each kept a property from judging`, exemptions),
      chart("Features", `cases of ${checked} that had each`, features),
      expressions && html`<p class="quiet">Expressions: ${describeExpressions(expressions).join("; ")}.</p>`,
      oracle.steps > 0 &&
        html`<p class="quiet">The documentation leaves the outcome of ${unspecified} unspecified${reasons && `: ${reasons}`}.</p>`,
    ]
  );
}

function renderUnreached({ blocks, variables }: ModuleCoverage): Content {
  const rows = [...blocks, ...variables]
    .filter(({ reached }) => !reached)
    .map(
      ({ address, file, line, why }) =>
        html`<tr><th scope="row"><code>${address}</code></th><td>${file}:${line}</td><td>${why}</td></tr>\n`,
    );
  const head = html`<tr><th scope="col">Not reached</th><th scope="col">Where</th><th scope="col">Why</th></tr>`;
  return (
    rows.length > 0 &&
    html`<div class="panel scrolls" tabindex="0"><table><thead>${head}</thead><tbody>${rows}</tbody></table></div>`
  );
}
