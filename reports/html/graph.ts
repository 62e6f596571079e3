import { orderingStep } from "../../model/findings/order.js";
import type { Finding } from "../../model/findings/result.js";
import type { WrongOrder } from "../../model/findings/violation.js";
import { withoutKeys } from "../../model/trace/trace.js";
import { reachable } from "../../support/graph.js";
import { lookup, uniqueBy } from "../../support/records.js";
import { type Content, html, type Markup } from "./markup.js";

// In pixels. `CHARACTER` is the width of one in the monospaced font.
const [ROW, BOX, CHARACTER, PADDING, BULGE, LINE] = [76, 32, 7.9, 12, 14, 16];

/**
 * The resources of a wrong order, one to a row and each below all that it depends on. Dependencies are arcs on the left,
 * which so cross no box, and the two operations stand below their resources.
 */
export function renderGraph({ violation, dependencies }: Finding): Content {
  const order = violation?.facts?.order;
  if (!violation || !order) return undefined;
  const edges = dependencies ?? {};
  const notes = [
    noteOn(order.awaited, "expected", "had to be complete first"),
    noteOn(order.early, "observed", "began too early"),
  ];
  const depth = (resource: string): number => reachable(edges, resource).size;
  const resources = uniqueBy([...Object.entries(edges).flat(2), ...notes.map(({ resource }) => resource)]).sort(
    (a, b) => depth(a) - depth(b),
  );
  const arcs = resources.flatMap((resource, from) =>
    uniqueBy(lookup(edges, resource) ?? []).map((needed) => ({ from, to: resources.indexOf(needed) })),
  );
  const left = PADDING + BULGE * Math.max(0, ...arcs.map(reachOf));
  const boxWidth = widthOf(resources) + 2 * PADDING;
  const width = left + Math.max(boxWidth, widthOf(notes.map(({ text }) => text))) + PADDING;
  const rows = resources.map((resource, row) => {
    const own = notes.filter((note) => note.resource === resource);
    const labels = own.map(({ tone, text }, index) => {
      const y = middleOf(row) + BOX / 2 + (index + 0.7) * LINE;
      return html`<text class="${tone}" x="${left}" y="${y}">${text}</text>`;
    });
    return html`<g class="resource"><rect class="${own.at(-1)?.tone}" x="${left}" y="${middleOf(row) - BOX / 2}" width="${boxWidth}" height="${BOX}" rx="6"/><text x="${left + PADDING}" y="${middleOf(row)}">${resource}</text>${labels}</g>`;
  });
  const step = orderingStep(violation.step, order);
  const verb = step === violation.step ? "depends on" : `depended on in step ${step + 1}`;
  const key = dependencies ? `An arrow leads from a resource to what it ${verb}` : "Dependencies are not drawn";
  return html`<figure class="graph"><figcaption>The order in step ${violation.step + 1}. ${key}</figcaption><div tabindex="0">
<svg role="img" aria-label="${notes.map(({ resource, text }) => `${resource}: ${text}`).join(". ")}" viewBox="0 0 ${width} ${resources.length * ROW}" width="${width}" height="${resources.length * ROW}">${arcs.map((arc) => arrow(arc, left))}${rows}</svg>
</div></figure>`;
}

/** What stands beside a resource. */
interface Note {
  readonly resource: string;
  readonly tone: "expected" | "observed";
  readonly text: string;
}

function noteOn({ action, address }: WrongOrder["early"], tone: Note["tone"], words: string): Note {
  const resource = withoutKeys(address);
  return {
    resource,
    tone,
    text: `${action}${address === resource ? "" : ` of ${address.match(/\[[^\]]*\]/g)?.join("")}`} ${words}`,
  };
}

interface Arc {
  readonly from: number;
  readonly to: number;
}

function reachOf({ from, to }: Arc): number {
  return Math.abs(from - to) + 1;
}

/** It leaves above the middle of a box and arrives below it, so that a chain is not one line. */
function arrow(arc: Arc, x: number): Markup {
  const [start, end, bend] = [middleOf(arc.from) - 6, middleOf(arc.to) + 6, x - BULGE * reachOf(arc)];
  return html`<path class="edge" d="M${x} ${start}C${bend} ${start} ${bend} ${end} ${x - 7} ${end}"/><path class="head" d="M${x} ${end}l-8 -4v8z"/>`;
}

function middleOf(row: number): number {
  return row * ROW + BOX / 2 + 4;
}

function widthOf(texts: readonly string[]): number {
  return Math.ceil(CHARACTER * Math.max(...texts.map(({ length }) => length)));
}
