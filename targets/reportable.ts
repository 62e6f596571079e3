import { PROVIDER_HOST } from "../engine/parse/output.js";
import type { Evidence } from "../model/findings/violation.js";
import type { StepTrace, Trace } from "../model/trace/trace.js";
import { holdsSensitive, mapChildren, stringOf, type Value } from "../model/values/value.js";
import type { Verdict } from "../properties/judge.js";
import type { Dictionary } from "../support/records.js";
import { redact } from "../support/redact.js";

const MAX_OUTPUT_CHARACTERS = 6000;

/** A verdict that may be reported and stored. */
export interface Reportable extends Verdict {
  /** What the engine printed, for each step that has a violation. */
  readonly outputs: readonly (string | undefined)[];
}

/** Takes out the values of passed variables and, where they may be real secrets, whatever is marked sensitive. */
export function reportable(
  verdict: Verdict,
  trace: Trace,
  passed: Dictionary<string>,
  hasSecrets: boolean,
): Reportable {
  const text = (shown: string): string => redact(shown, passed);
  const value = (shown: Value): Value => {
    if (hasSecrets && shown.sensitive) return { ...stringOf("…"), sensitive: true };
    if (shown.kind === "string") return { ...shown, value: text(shown.value) };
    if (shown.kind === "number" && text(shown.value) !== shown.value) return stringOf(text(shown.value));
    if (!("entries" in shown)) return mapChildren(shown, value);
    return {
      ...shown,
      entries: Object.fromEntries(Object.entries(shown.entries).map(([key, one]) => [text(key), value(one)])),
    };
  };
  const { violations, rejection } = verdict;
  return {
    ...verdict,
    unclassified: verdict.unclassified?.map(text),
    violations: violations.map(({ path, expected, observed, history, ...rest }) => {
      // A state has no marks, so the value beside a sensitive one may be just as secret.
      const isSecret = [expected, observed, ...(history ?? []).map(([, held]) => held)].some(
        (one, at) => typeof one !== "string" && (at < 2 ? one.sensitive : holdsSensitive(one)),
      );
      const evidence = (shown: Evidence): Evidence =>
        typeof shown === "string" ? text(shown) : value(hasSecrets && isSecret ? { ...shown, sensitive: true } : shown);
      // A resource's attribute is named by its schema, and is part of a finding's id.
      const isAttribute = (at: number): boolean => at === 0 && rest.resource?.startsWith("output.") === false;
      const place = path?.map((key, at) => (typeof key === "string" && !isAttribute(at) ? text(key) : key));
      return {
        ...rest,
        ...(rest.facts && {
          facts: JSON.parse(JSON.stringify(rest.facts), (_, one) => (typeof one === "string" ? text(one) : one)),
        }),
        path: place,
        expected: evidence(expected),
        observed: evidence(observed),
        ...(history && { history: history.map(([label, held]) => [label, evidence(held)] as const) }),
      };
    }),
    rejection: rejection && {
      ...rejection,
      summary: text(rejection.summary),
      detail: text(rejection.detail),
      shown: undefined,
    },
    outputs: trace.steps.map((own) =>
      violations.some(({ step }) => step === own.index)
        ? abridged(
            text([own, ...((own === trace.steps.at(-1) && trace.sequel) || [])].map(printedIn).join(""))
              .replace(/\n{3,}/g, "\n\n")
              .trim(),
          )
        : undefined,
    ),
  };
}

function printedIn({ printed, failures }: StepTrace): string {
  return printed.replace(PROVIDER_HOST, "") + failures.map(({ stack = "" }) => stack).join("");
}

function abridged(text: string): string {
  const half = MAX_OUTPUT_CHARACTERS / 2;
  return text.length > MAX_OUTPUT_CHARACTERS ? `${text.slice(0, half)}\n[…]\n${text.slice(-half)}` : text;
}
