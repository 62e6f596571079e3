import type { Scenario } from "../model/scenario/scenario.js";
import { secretStrings } from "../model/scenario/sensitivity.js";
import { currentAt, type Trace } from "../model/trace/trace.js";
import { childrenOf, type Value } from "../model/values/value.js";
import type { Property } from "./property.js";

/** A short string or a plain word could be in the output by chance, and other characters are printed escaped. */
const SEARCHABLE = /^(?![a-z]+$)[\w+/=.:@-]{8,}$/;

/** A sensitive value is never printed in human-readable output. */
export const sensitiveHidden: Property = {
  name: "sensitive-hidden",
  rule:
    "A value that the schema or `sensitive()` marks is not shown in plan or apply output, " +
    "as the documentation of both says.",
  applies: (_, { secrets }) => secrets.length > 0,
  check: ({ printed }, { secrets }) =>
    secrets.flatMap((secret) => {
      const line = printed.split("\n").find((text) => text.includes(secret));
      if (line === undefined) return [];
      return [
        { symptom: "a sensitive value is printed", expected: `no "${secret}" in the output`, observed: line.trim() },
      ];
    }),
};

export function secretsOf(trace: Trace, scenario?: Scenario): string[] {
  const strings = scenario ? secretStrings(scenario) : markedStrings(trace);
  return strings.filter((text) => SEARCHABLE.test(text));
}

/** The strings that the plans mark as sensitive wherever they hold them. A provider's unmarked copy is no secret. */
function markedStrings({ steps, schemas }: Trace): string[] {
  const changes = steps.flatMap(({ plan, replan }) => [...(plan?.changes ?? []), ...(replan ?? [])]);
  const planned = changes.flatMap(({ before, after }) => [before, after]).flatMap((value) => stringsIn(value, value));
  // A copy that is made at apply is in no plan. A state has no marks, so it takes those of its plan.
  const applied = steps.flatMap(({ plan, apply }) =>
    (apply?.after.objects ?? []).flatMap(({ address, value }) => {
      const change = currentAt(plan?.changes ?? [], address);
      return change ? stringsIn(value, change.after) : [];
    }),
  );
  // A provider that refuses a value may quote it, and is not told that it is sensitive. What is printed about a real
  // provider's breach of contract belongs to that finding.
  const hasReal = Object.values(schemas).some(({ real }) => real);
  const quoted = steps.flatMap(({ failures }) => failures.filter(({ kind }) => hasReal || kind === "refusal"));
  const open = [
    ...[...planned, ...applied].filter(({ isHidden }) => !isHidden).map(({ text }) => text),
    ...changes.map(({ address }) => address),
    ...quoted.map(({ detail }) => detail),
  ];
  return [...new Set(planned.map(({ text }) => text))].filter((secret) => !open.some((text) => text.includes(secret)));
}

function stringsIn(
  value: Value,
  marks: Value | undefined,
  isInsideHidden: boolean = false,
): { text: string; isHidden: boolean }[] {
  const isHidden = isInsideHidden || marks?.sensitive === true;
  if (value.kind === "string") return [{ text: value.value, isHidden }];
  const marked = new Map(marks ? childrenOf(marks) : []);
  return childrenOf(value).flatMap(([key, child]) => [
    ...(isHidden ? [] : [{ text: String(key), isHidden }]),
    ...stringsIn(child, marked.get(key), isHidden),
  ]);
}
