import { sorted } from "../features/traits.js";
import { ABSENT } from "../model/findings/violation.js";
import { isMiscounted, type PlanText, type Shown, type ShownResource, type Summary } from "../model/trace/plan-text.js";
import { type Change, isManaged, type OutputChange, type Plan, withoutKeys } from "../model/trace/trace.js";
import { type Type, typeAt } from "../model/values/type.js";
import { childOf, childrenOf, mappingOf, nullOf, partsOf, type Value } from "../model/values/value.js";
import { type Dictionary, lookup, mapValues, uniqueBy } from "../support/records.js";
import { textSign } from "./detection/plan-text.js";
import type { Breach, Case, Concern, Exemption, Property } from "./property.js";
import { clause, not } from "./shared/clauses.js";
import { disagreementsInJson } from "./shared/json-parts.js";
import { TextCheck } from "./shared/shown-values.js";

const unreadable: Exemption<unknown> = {
  name: "unreadable-text",
  rule: "The text has no fixed format, so a release may print an entry in a form that planfuzz can't read.",
  covers: (read) => read === undefined,
};

const ambiguous: Exemption<TextCheck> = {
  name: "ambiguous-text",
  rule: "Where many elements of a set are partly concealed or alike, there are too many ways to pair them with the entries.",
  covers: ({ hasGivenUp }) => hasGivenUp,
};

const dynamicCause: Exemption<Type> = {
  name: "unmarked-dynamic-cause",
  rule:
    "No release says that a `dynamic` attribute forces a replacement, which is shipped as a known defect. Hand-written " +
    "HCL has no known defects, and `triggers_replace` would fail nearly every folder that replaces something.",
  covers: (type, _, { scenario }) => type === "dynamic" && !scenario,
};

const unsetString: Exemption<Breach> = {
  name: "empty-string-as-unset",
  rule: "An object that is created or destroyed is shown without its unset attributes, which the legacy SDK gives as empty strings.",
  covers: ({ code, expected }) => code === "blurs-empty" && childrenOf(expected as Value).length === 1,
};

/** By a change's list of actions. */
const SYMBOLS: Dictionary<string> = {
  "no-op": "",
  create: "+",
  read: "<=",
  update: "~",
  delete: "-",
  forget: ".",
  "delete,create": "-/+",
  "create,delete": "+/-",
  "forget,create": "./+",
  "create,forget": "+/.",
};

const isOfJson: Concern = ({ violation }) => violation?.code.startsWith("json-") === true;

/** The plan that people read and the JSON plan tell the same story. */
export const planTextTrue: Property = {
  name: "plan-text-true",
  standsAlone: true,
  severity: "misleads",
  detect: textSign,
  sides(expected, observed) {
    const [was, is] = ["before", "after"].map((name) => childOf(expected as Value, name));
    const shown =
      was && is ? ["a change from ", was, " to ", is] : [`the ${is ? "new" : "old"} value, `, is ?? was ?? ABSENT];
    return [["the text shows ", ...shown], [observed]];
  },
  kinds: {
    "false-value": { symptom: "the plan's text shows a value that is not so" },
    "hidden-value": { symptom: "the plan's text hides a change" },
    "blurs-empty": { symptom: "the plan's text does not tell an empty string from null", severity: "cosmetic" },
    "cause-unmarked": { symptom: "the plan's text does not say what forces a replacement", severity: "cosmetic" },
    "other-marked": { symptom: "the plan's text blames a replacement on another attribute" },
    "stray-action": { symptom: "the plan's text has an action that is not planned" },
    "missing-action": { symptom: "the plan's text leaves out an action" },
    "other-action": { symptom: "the plan's text has another action" },
    "wrong-move": { symptom: "the plan's text is wrong about a move" },
    "wrong-import": { symptom: "the plan's text is wrong about an import" },
    "wrong-summary": { symptom: "the plan's text sums it up wrongly", severity: "cosmetic" },
    "reprint-differs": { symptom: "the same plan is printed in two ways", severity: "cosmetic" },
    "json-forgotten": { symptom: "the JSON plan's planned values have a forgotten object" },
    "json-planned": { symptom: "the JSON plan's planned values are not those of its changes" },
    "json-prior": { symptom: "the JSON plan's prior state is not that of its changes" },
    "json-outputs": { symptom: "the JSON plan's planned outputs are not those of its changes" },
  },
  rule: [
    clause(
      "By the page on the `plan` command, the plan that is printed describes the changes that an apply will make, so that people can review them.",
      not(isOfJson),
    ),
    clause(
      "By the page on the JSON output format, a plan's planned values are the state after its changes, and its prior state is the one before them.",
      isOfJson,
    ),
  ],
  exemptions: [unreadable, ambiguous, unsetString, dynamicCause],
  applies: ({ plan }) => plan?.text !== undefined,
  check(step, whole) {
    const { changes, outputChanges = {}, text } = step.plan as Plan;
    const { resources, outputs, summary } = text as PlanText;
    const isOf = (shown: ShownResource, change: Change): boolean =>
      shown.address === change.printedAddress && shown.deposed === change.deposed;
    const strays = resources.filter(
      (shown) => !whole.isExempt(shown.action, unreadable) && !changes.some((change) => isOf(shown, change)),
    );
    return [
      ...changes.flatMap((change) =>
        inResource(
          change,
          resources.find((shown) => isOf(shown, change)),
          whole,
        ).map((breach) => ({ ...breach, facts: { address: change.printedAddress, action: change.action } })),
      ),
      ...strays.map(({ address, lines }) => ({
        code: "stray-action",
        resource: withoutKeys(address),
        expected: "no such entry",
        observed: lines[0]?.trim() ?? "",
      })),
      ...inOutputs(outputChanges, outputs, whole),
      ...(summary && isMiscounted(summary)
        ? [
            {
              code: "wrong-summary",
              expected: inWords(summary.counted),
              observed: inWords(summary.printed),
            },
          ]
        : []),
      ...inReprint(text as PlanText),
      ...disagreementsInJson(step),
    ];
  },
};

function inReprint({ resources, reprinted }: PlanText): Breach[] {
  const first = resources.flatMap(({ lines }) => lines).filter((line) => line.trim());
  const second = reprinted?.filter((line) => line.trim()) ?? first;
  const at = (first.length < second.length ? second : first).findIndex((_, nth) => first[nth] !== second[nth]);
  if (at < 0) return [];
  const [expected, observed] = [first, second].map((lines) => lines[at]?.trim() ?? "no more lines");
  return [
    {
      code: "reprint-differs",
      expected: `\`show\` prints, as \`plan\` did: ${expected}`,
      observed: `it prints: ${observed}`,
    },
  ];
}

function inWords({ totals, isEmpty }: Summary): string {
  const counts = Object.entries(totals).map(([what, count]) => `${count} to ${what}`);
  return [...counts, ...(isEmpty ? ["no changes"] : [])].join(", ") || "a change that no total counts";
}

function inResource(change: Change, shown: ShownResource | undefined, whole: Case): Breach[] {
  const { isExempt } = whole;
  const { resource, action, before, after, movedFrom, isImported = false, json } = change;
  const wrong = (code: string, expected: string, observed: string): Breach[] => [
    { code, resource, expected, observed },
  ];
  if (!shown) {
    // A data source that is no longer read is just dropped from the state.
    const isDue =
      action === "no-op" ? Boolean(movedFrom || isImported) && !change.deposed : isManaged(change) || action === "read";
    return isDue ? wrong("missing-action", `${action} ${change.printedAddress}`, "no such entry") : [];
  }
  if (isExempt(shown.action, unreadable)) return [];
  const heading = shown.lines.slice(0, shown.lines.findIndex((line) => line.includes("{")) + 1).join("\n");
  const symbol = lookup(SYMBOLS, String(json?.actions));
  if (symbol !== undefined && (shown.action !== action || shown.symbol !== symbol))
    return wrong("other-action", `${action} (${symbol})`, heading);
  if (shown.movedFrom !== movedFrom && !change.deposed)
    return wrong("wrong-move", movedFrom ? `moved from ${movedFrom}` : "no move", heading);
  if (shown.isImported !== isImported) return wrong("wrong-import", isImported ? "an import" : "no import", heading);
  const [body] = shown.body?.parts ?? [];
  if (isExempt(body, unreadable) || body?.kind !== "object" || action === "forget") return [];
  const sides = [before, after].map((side) => (side.kind === "null" ? undefined : side));
  return [
    ...inValues(whole, resource, body.children, sides[0], sides[1]).filter((breach) => !isExempt(breach, unsetString)),
    ...inCauses(change, body.children, whole),
  ];
}

function inValues(
  { isExempt }: Case,
  resource: string,
  children: readonly (Shown | number)[],
  before?: Value,
  after?: Value,
): Breach[] {
  const check = new TextCheck(false);
  const attributes = check.attributes(children, before, after);
  if (isExempt(check, ambiguous)) return [];
  return attributes.flatMap(({ key, entries, untruth }) => {
    if (!untruth) return [];
    const [was, is] = [before, after].map((side) => side && (childOf(side, key) ?? nullOf("dynamic")));
    const beyondEmpty = new TextCheck(true).attribute(entries, was, is);
    const sides = mapValues({ before: was, after: is }, (side) => side);
    return {
      code: beyondEmpty ? `${beyondEmpty}-value` : "blurs-empty",
      resource,
      path: [key],
      circumstances: formsIn(entries, [was, is]),
      expected: mappingOf("dynamic", sides),
      observed:
        entries.length > 0 ? `the text shows\n${dedented(entries.flatMap(({ lines }) => lines))}` : "it is not shown",
    };
  });
}

/** By top-level attribute, since the text marks a whole set or a hidden value for what is inside it. */
function inCauses(
  { resource, type, action, replacePaths }: Change,
  children: readonly (Shown | number)[],
  { trace, isExempt }: Case,
): Breach[] {
  const marked = children.flatMap((child) => (typeof child === "object" && child.forces ? [child.key] : []));
  const causes =
    action === "replace" || action === "forget-and-create"
      ? replacePaths.flatMap(([name]) => (name === undefined ? [] : String(name)))
      : [];
  const isDynamic = (name: string): boolean =>
    replacePaths.every(
      (path) =>
        path[0] !== name || isExempt(typeAt(lookup(trace.schemas, type)?.type ?? "dynamic", path), dynamicCause),
    );
  const breach = (name: string | undefined, isCause: boolean): Breach => ({
    code: isCause ? "cause-unmarked" : "other-marked",
    resource,
    path: [name ?? ""],
    expected: `it is ${isCause ? "" : "not "}marked "forces replacement", since it does${isCause ? "" : " not"}`,
    observed: `it is ${isCause ? "not " : ""}marked "forces replacement"`,
  });
  return [
    ...causes.filter((name) => !marked.includes(name) && !isDynamic(name)).map((name) => breach(name, true)),
    ...marked.filter((name) => !causes.includes(name ?? "")).map((name) => breach(name, false)),
  ];
}

function formsIn(entries: readonly Shown[], sides: readonly (Value | undefined)[]): string[] | undefined {
  const text = entries.flatMap(({ lines }) => lines).join("\n");
  const parts = sides.flatMap((side) => (side ? partsOf(side) : []));
  const forms = sorted([
    parts.some(({ value }) => value.kind === "tuple" && value.items.some(({ kind }) => kind === "null")) &&
      "a tuple has a null element",
    text.includes("jsonencode(") && "a string is shown as JSON",
    /~ .*<<-EOT.*\n(?: *(?![-+] )\S.*\n| *\n)*? *EOT/.test(text) && "no line of a changed string is marked",
  ]);
  return forms.length > 0 ? forms : undefined;
}

function inOutputs(changes: Dictionary<OutputChange>, shown: PlanText["outputs"], whole: Case): Breach[] {
  return uniqueBy([...Object.keys(changes), ...Object.keys(shown)]).flatMap((name) => {
    const entries = Object.hasOwn(shown, name) ? shown[name] : [];
    if (whole.isExempt(entries, unreadable)) return [];
    const sideOf = (side: "before" | "after"): Value =>
      mappingOf("dynamic", { [name]: lookup(changes, name)?.[side] ?? nullOf("dynamic") });
    return inValues(whole, `output.${name}`, entries ?? [], sideOf("before"), sideOf("after")).map((breach) => ({
      ...breach,
      path: undefined,
    }));
  });
}

function dedented(lines: readonly string[]): string {
  const margin = Math.min(...lines.filter((line) => line.trim()).map((line) => line.search(/\S/)));
  return lines.map((line) => line.slice(margin)).join("\n");
}
