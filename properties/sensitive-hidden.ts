import { twinName } from "../model/language/formula.js";
import { releasedStrings } from "../model/scenario/sensitivity.js";
import type { Shown } from "../model/trace/plan-text.js";
import { type StepTrace, withoutKeys } from "../model/trace/trace.js";
import type { Value } from "../model/values/value.js";
import { lookup } from "../support/records.js";
import { lastPhase } from "./detection/detection.js";
import type { Breach, Case, Exemption, Property } from "./property.js";
import { hasFailingExpression } from "./shared/expressions.js";
import { type Placed, type Secrets, secretsUpTo } from "./shared/secrets.js";

interface Secret extends Pick<Secrets, "open"> {
  readonly text: string;
  /** Where the engine holds it with no mark. */
  readonly unmarked: readonly Placed[];
}

const EXEMPTIONS: readonly Exemption<Secret>[] = [
  {
    name: "unsearchable-secret",
    rule: "A short string or a plain word could be in the output by chance, and other characters are printed escaped.",
    covers: ({ text }) => !/^(?![a-z]+$)[\w+/=.:@-]{8,}$/.test(text),
  },
  {
    name: "secret-also-open",
    rule: "A mark belongs to a value and not to its text. The same text is shown where the configuration gives it with no mark.",
    covers: ({ text, open }) => open.some((other) => hasText(other, text)),
  },
  {
    name: "secret-outlives-mark",
    rule: "A computed attribute keeps its value when it is unset, and the `sensitive()` call goes with the setting.",
    covers: ({ text }, { index }, { scenario }) =>
      scenario !== undefined && releasedStrings(scenario, index).includes(text),
  },
];

const heldUnmarked: Exemption<Secret> = {
  name: "secret-held-unmarked",
  rule:
    "A provider's copy in a computed attribute has no mark, and nor has the result of `nonsensitive()` or the same text " +
    "from another source. Such a secret is looked for only in the plan's entries for the other attributes and outputs.",
  covers: ({ unmarked }) => unmarked.length > 0,
};

const quotedByProvider: Exemption<{ readonly text: string; readonly offset: number }> = {
  name: "secret-in-provider-error",
  rule:
    "A provider is not told what is sensitive, and may quote a value that it refuses. " +
    "What the engine says of a real provider's breach of contract belongs to that finding.",
  covers({ text, offset }, { printed, failures }, { scenario, trace }) {
    const hasReal = Object.values(trace.schemas).some(({ real }) => real);
    const errors = scenario ? [] : failures.filter(({ kind }) => hasReal || kind === "refusal");
    return /^Error: /m.test(printed.slice(0, offset)) && errors.some(({ detail }) => detail.includes(text));
  },
};

const unknownResult: Exemption<Value> = {
  name: "unknown-result",
  rule: "An output that is wholly unknown while planning gives nothing away, and may get its mark when it is known.",
  covers: ({ kind }) => kind === "unknown",
};

/** A sensitive value is never printed in human-readable output. */
export const sensitiveHidden: Property = {
  name: "sensitive-hidden",
  severity: "destroys",
  isPrivate: true,
  kinds: {
    printed: {
      symptom: "a sensitive value is printed",
      detect: ({ facts }, step) => ({ kind: "leaked", phase: lastPhase(step), secret: facts?.secret ?? "" }),
    },
    "mark-lost": {
      symptom: "a result that depends on a marked value is not marked",
      detect: () => ({ kind: "planned", phase: "plan", rightRefusal: "Error: " }),
    },
  },
  rule:
    "A value that the schema or `sensitive()` marks is not shown in plan or apply output, " +
    "as the documentation of both says.",
  exemptions: [...EXEMPTIONS, heldUnmarked, quotedByProvider, unknownResult],
  judgesInvalid: true,
  applies: (step, whole) => (step.declared?.leaks ? !hasFailingExpression(step) : searchedFor(step, whole).length > 0),
  check: (step, whole) =>
    step.declared?.leaks
      ? lostMark(step, whole)
      : searchedFor(step, whole).flatMap((secret) => {
          const { text } = secret;
          const line = linesToSearch(secret, step, whole).find((one) => one.includes(text));
          return line === undefined
            ? []
            : [
                {
                  code: "printed",
                  expected: `no "${text}" in the output`,
                  observed: line.trim(),
                  facts: { secret: text },
                },
              ];
        }),
};

/** By the page on sensitive variables, any expression whose result depends on a marked value is marked too. */
function lostMark({ plan }: StepTrace, { isExempt }: Case): Breach[] {
  const result = plan && lookup(plan.outputs, twinName(0));
  if (result && isExempt(result, unknownResult)) return [];
  const code = "mark-lost";
  return plan ? [{ code, expected: "the plan is refused", observed: "the plan succeeds, and has the result" }] : [];
}

function searchedFor({ index }: StepTrace, whole: Case): Secret[] {
  const { hidden, open, unmarked = [] } = secretsUpTo(index, whole);
  return [...new Set(hidden)]
    .map((text) => ({ text, open, unmarked: unmarked.filter((one) => hasText(one.text, text)) }))
    .filter((secret) => !whole.isExempt(secret, ...EXEMPTIONS));
}

/** A provider that ignores case keeps a secret where the configuration has it openly in other case. */
function hasText(whole: string, part: string): boolean {
  return whole.toLowerCase().includes(part.toLowerCase());
}

function linesToSearch(secret: Secret, step: StepTrace, { isExempt }: Case): readonly string[] {
  const { text, unmarked } = secret;
  if (isExempt(secret, heldUnmarked)) {
    const others = entriesIn(step).filter(([place]) => !unmarked.some((one) => one.place === place));
    return others.flatMap(([, { lines }]) => lines);
  }
  // Errors come last, so where the first mention is in one, all are.
  const offset = step.printed.indexOf(text);
  return offset < 0 || isExempt({ text, offset }, quotedByProvider) ? [] : step.printed.split("\n");
}

/** What a plan's text shows of each top-level attribute and each output, with its place. */
function entriesIn({ plan }: StepTrace): (readonly [place: string, Shown])[] {
  const { resources = [], outputs = {} } = plan?.text ?? {};
  return [
    ...resources.flatMap(({ address, body }) =>
      (body?.parts ?? [])
        .flatMap((part) => (part.kind === "object" ? part.children : []))
        .filter((child) => typeof child !== "number")
        .map((child) => [`${withoutKeys(address)}.${child.key}`, child] as const),
    ),
    ...Object.entries(outputs).flatMap(([name, entries = []]) =>
      entries.map((one) => [`output.${name}`, one] as const),
    ),
  ];
}
