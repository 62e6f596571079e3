import { writeKey } from "../../hcl/syntax.js";
import { writeValue } from "../../hcl/write/value.js";
import type { Evidence, Violation } from "../../model/findings/violation.js";
import { mismatches, type Pair } from "../../model/values/compare.js";
import { childOf, childrenOf, type Value } from "../../model/values/value.js";
import { type Content, html, type Markup } from "./markup.js";

interface Line {
  readonly text: string;
  readonly isMarked: boolean;
}

const TOKENS = /("(?:[^"\\]|\\.)*"|#.*|^\s*[a-z_]+(?= ["{])|\b(?:null|true|false)\b|\(known after apply\))/;

/** A step's configuration, with the attribute or block at the violation's path marked. */
export function renderHcl(lines: readonly string[], place?: Violation): Markup {
  const marked = place ? linesAt(lines, place) : [];
  return listing(lines.map((text, index) => ({ text, isMarked: marked.includes(index) })));
}

/** One side of a violation, with what differs from the other side marked. */
export function renderEvidence(shown: Evidence, other: Evidence): Markup {
  if (typeof shown === "string")
    return html`<pre class="listing"><code><mark class="phrase">${shown.trim()}</mark></code></pre>`;
  return listing(unfold(shown, typeof other === "string" ? undefined : other, "", ""));
}

/** Goes by indentation, which is exact for generated HCL and for what `fmt` has written. */
function linesAt(lines: readonly string[], { resource, path: [name] = [] }: Violation): number[] {
  const labels = resource?.split(".").slice(-2) ?? [];
  const isOutput = labels[0] === "output";
  const header = isOutput ? `output "${labels[1]}"` : labels.map((label) => `"${label}"`).join(" ");
  let [isInResource, isInField] = [false, false];
  return lines.flatMap((line, index) => {
    if (/^\S/.test(line)) [isInResource, isInField] = [labels.length === 2 && line.includes(header), false];
    const field = /^ {2}(?:dynamic ")?([\w-]+)/.exec(line)?.[1];
    if (field) isInField = isInResource && field === (isOutput ? "value" : name);
    return isInField && line !== "" ? [index] : [];
  });
}

/** A value over as many lines as it takes to give each difference one of its own. */
function unfold(value: Value, other: Value | undefined, indent: string, label: string): Line[] {
  const isMarked = other === undefined || differs(value, other);
  const children = childrenOf(value);
  const isSequence = "items" in value;
  const isAlike = other !== undefined && (isSequence ? "items" in other : "entries" in other);
  if (!isMarked || !isAlike || children.length === 0) return [{ text: indent + label + writeValue(value), isMarked }];

  const isSet = value.kind === "set" || other.kind === "set";
  const inner = children.flatMap(([key, child]) => {
    const counterpart = isSet ? childrenOf(other).find(([, each]) => !differs(child, each))?.[1] : childOf(other, key);
    return unfold(child, counterpart, `${indent}  `, isSequence ? "" : `${writeKey(key)} = `);
  });
  const [open, close] = isSequence ? "[]" : "{}";
  const [before, after] = value.sensitive ? [`sensitive(${open}`, `${close})`] : [open, close];
  return [{ text: indent + label + before, isMarked: false }, ...inner, { text: indent + after, isMarked: false }];
}

function differs(a: Value, b: Value): boolean {
  const judge = ({ expected, actual }: Pair): true | undefined =>
    (expected.kind === "unknown" && actual.kind === "unknown") || undefined;
  return a.sensitive !== b.sensitive || mismatches(a, b, { judge }).length > 0;
}

function listing(lines: readonly Line[]): Markup {
  const shown = lines.map(({ text, isMarked }) =>
    isMarked ? html`<mark>${coloured(text)}\n</mark>` : html`<span>${coloured(text)}\n</span>`,
  );
  return html`<pre class="listing"><code>${shown}</code></pre>`;
}

function coloured(line: string): Content {
  return line.split(TOKENS).map((token, index) => {
    if (index % 2 === 0) return token;
    const kind = token.startsWith('"') ? "string" : token.startsWith("#") ? "comment" : "keyword";
    return html`<span class="${kind}">${token}</span>`;
  });
}
