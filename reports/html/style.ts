import { html, type Markup } from "./markup.js";

/** A status's class sets `--tone` and `--wash`, which badges, cards and marks then use. */
export const STYLE: Markup = html`<style>
:root {
  color-scheme: light dark;
  --page: #f5f6f8; --panel: #fff; --code: #f8f9fb; --line: #dde1e7; --text: #1b212b; --quiet: #5d6675;
  --red: #c0262d; --amber: #8f5a00; --green: #17753c; --blue: #2a56c6; --violet: #7a3dc0;
  --mono: ui-monospace, "SF Mono", Menlo, Consolas, "DejaVu Sans Mono", monospace;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #0e1116; --panel: #171b22; --code: #11151b; --line: #2c333e; --text: #e3e7ee; --quiet: #98a2b3;
    --red: #ff8585; --amber: #e8b44f; --green: #62d08b; --blue: #8ab1ff; --violet: #cda2ff;
  }
}
* { box-sizing: border-box; min-width: 0; --wash: color-mix(in srgb, var(--tone) 12%, transparent); }
.new, .fails, .regression, figure.observed { --tone: var(--red); }
.known, .callout, .place, figure { --tone: var(--amber); }
.place mark, figure:not([class]) mark { --wash: #ffc83d33; }
.fixed, figure.expected { --tone: var(--green); }
.notice, .inherited { --tone: var(--blue); }
.destroys, .graph .observed { --tone: var(--red); }
.blocks { --tone: var(--amber); }
.misleads { --tone: var(--violet); }
.cosmetic, .limit { --tone: var(--quiet); }
.graph .expected { --tone: var(--green); }

body { margin: 0; background: var(--page); color: var(--text); font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere; }
h1, h2, h3, p, ul, dl, dd, pre, figure { margin: 0; }
ul { padding: 0; list-style: none; }
a { color: var(--blue); text-decoration: none; }
a:hover { text-decoration: underline; }
code { font: 12.5px/1.55 var(--mono); }
summary { cursor: pointer; }
.quiet, .id, dt { color: var(--quiet); font-weight: 400; }
nav a, th a { color: var(--text); }
.badge {
  flex: none; padding: 1px 8px; border-radius: 99px; background: var(--wash); color: var(--tone);
  font-size: 11px; font-weight: 700; letter-spacing: .04em; text-transform: uppercase; white-space: nowrap;
}
.badge.regression { background: var(--tone); color: var(--panel); }
.badge.severity { background: none; box-shadow: inset 0 0 0 1px var(--tone); }
.callout { padding: 8px 12px; border-left: 3px solid var(--tone); border-radius: 4px; background: var(--wash); }

header { background: var(--panel); border-top: 4px solid var(--tone); border-bottom: 1px solid var(--line); }
header > div, main { display: grid; max-width: 1120px; margin: auto; padding: 20px clamp(12px, 3vw, 28px); }
header > div { gap: 10px; }
.brand { font-weight: 700; }
h1 { color: var(--tone); font-size: clamp(22px, 4vw, 30px); line-height: 1.2; letter-spacing: -.02em; }
.figures { display: flex; flex-wrap: wrap; gap: 8px 36px; }
.figures dt { font-size: 12px; }
.figures dd { font-weight: 600; }
nav { padding-top: 10px; border-top: 1px solid var(--line); }
nav li { display: flex; align-items: baseline; gap: 10px; padding: 2px 0; }
main { gap: 32px; padding-bottom: 56px; }
section { display: grid; gap: 10px; }
h2 { color: var(--quiet); font-size: 13px; letter-spacing: .06em; text-transform: uppercase; }
h3 { font-size: 15px; font-weight: 600; }

.panel, .card { background: var(--panel); border: 1px solid var(--line); border-radius: 8px; }
.panel { padding: 14px 16px; }
.card { border-left: 4px solid var(--tone); scroll-margin-top: 12px; }
.card:target { outline: 2px solid var(--tone); }
.card > summary { display: flex; flex-wrap: wrap; align-items: baseline; gap: 2px 10px; padding: 10px 16px; }
.card > summary::before { content: "▸"; width: 10px; color: var(--quiet); }
.card[open] > summary::before { content: "▾"; }
.card h3 { flex: 1 1 280px; }
.card:not([open]) h3 { font-weight: 400; }
.body { display: grid; gap: 12px; padding: 0 16px 16px; }
.facts { display: flex; flex-wrap: wrap; gap: 4px 6px; font-size: 12.5px; color: var(--quiet); }
.facts + .facts { margin-top: -8px; }
.facts li { padding: 0 8px; border: 1px solid var(--line); border-radius: 4px; }
.panes { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 320px), 1fr)); gap: 12px; }
.panes.stacked { grid-template-columns: 1fr; }
.history .rows { padding: 8px 12px; }
h3 code, a code, .note code { font-size: .9em; font-weight: inherit; }
figure, .output { background: var(--code); border: 1px solid var(--line); border-radius: 6px; overflow: hidden; }
figcaption, .output summary { padding: 5px 12px; color: var(--quiet); font-size: 12.5px; font-weight: 600; }
figcaption { border-bottom: 1px solid var(--line); }
figcaption b { margin-left: 4px; }
figcaption b, .expected figcaption, .observed figcaption { color: var(--tone); }
pre { max-height: 520px; padding: 8px 12px; overflow: auto; white-space: pre-wrap; }
pre code { display: block; }
.listing { padding-inline: 0; }
.listing code > * { display: block; padding: 0 12px 0 calc(12px + 4ch); text-indent: -4ch; }
.listing .phrase { padding-left: 12px; text-indent: 0; }
mark { background: var(--wash); color: inherit; }
.listing mark { box-shadow: inset 3px 0 var(--tone); }
.place mark { padding: 2px 6px; border-radius: 4px; font: 600 13px var(--mono); }
.string { color: var(--blue); }
.keyword { color: var(--violet); }
.comment { color: var(--quiet); }
.rows { display: grid; grid-template-columns: max-content 1fr; align-items: baseline; gap: 6px 16px; font-size: 13.5px; }
.rows dd, .fixes { display: grid; gap: 4px; white-space: pre-line; }
.command { padding: 5px 10px; background: var(--code); border: 1px solid var(--line); border-radius: 6px; white-space: pre-wrap; user-select: all; }
.copyable { display: flex; align-items: start; gap: 6px; }
.copyable .command { flex: 1; }
button, select { flex: none; padding: 4px 10px; background: var(--panel); border: 1px solid var(--line); border-radius: 6px; color: inherit; font: inherit; }
.filters { display: flex; flex-wrap: wrap; gap: 8px 20px; color: var(--quiet); }
[hidden] { display: none !important; }
.file { justify-self: start; font: 12.5px var(--mono); }
.graph div { padding: 6px 0; overflow-x: auto; }
.graph svg { display: block; max-width: 100%; height: auto; font: 12.5px var(--mono); }
.graph text { fill: var(--text); dominant-baseline: central; }
.graph text[class] { fill: var(--tone); }
.graph rect { fill: var(--panel); stroke: var(--quiet); }
.graph rect.expected, .graph rect.observed { fill: var(--wash); stroke: var(--tone); }
.edge { fill: none; stroke: var(--quiet); stroke-width: 1.5; }
.head { fill: var(--quiet); }

.scrolls { padding: 0; overflow-x: auto; }
table { width: 100%; border-collapse: collapse; font-size: 14px; }
th, td { padding: 7px 16px; text-align: left; }
thead th, td { font-size: 13px; white-space: nowrap; }
tbody tr { border-top: 1px solid var(--line); }
tbody th { width: 100%; min-width: 200px; font-weight: 400; }
tbody .id { display: block; font-size: 11.5px; }
.chart ul { margin-top: 8px; columns: 290px; column-gap: 32px; font-size: 13px; }
.chart p { margin-top: 8px; }
.chart p, .chart h3 .quiet { font-size: 13px; }
.chart li { display: grid; grid-template-columns: 200px 1fr 44px; align-items: center; gap: 6px; break-inside: avoid; }
.chart li > :last-child { color: var(--quiet); text-align: right; font-variant-numeric: tabular-nums; white-space: nowrap; }
.bar { height: 8px; border-radius: 4px; background: var(--line); overflow: hidden; }
.bar span { display: block; height: 100%; background: var(--blue); }
@media (max-width: 560px) {
  .card .rows { grid-template-columns: 1fr; gap: 2px; }
  .card > summary, .body { padding-inline: 10px; }
  th, td { padding-inline: 8px; }
  thead th, td { font-size: 12px; white-space: normal; }
  tbody th { min-width: 150px; }
  td { min-width: 88px; }
}
</style>`;
