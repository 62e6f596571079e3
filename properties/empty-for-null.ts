import type { Apply, Instance, Trace } from "../model/trace/trace.js";
import { mismatches } from "../model/values/compare.js";
import type { Path } from "../model/values/path.js";
import { childrenOf, nullOf, type Value } from "../model/values/value.js";
import { lookup } from "../support/records.js";
import { breachAt, type Property } from "./property.js";
import { leading } from "./shared/words.js";

/** A real provider applies null where it planned null. The legacy SDK can't, and the engine lets it pass. */
export const emptyForNull: Property = {
  name: "empty-for-null",
  severity: "cosmetic",
  blame: "provider",
  sides: leading("the apply leaves what was planned, ", "the apply leaves "),
  kinds: {
    swapped: { symptom: "an empty value and null stand for each other" },
  },
  rule:
    "A value that is known in the plan, null included, must be the same after apply. " +
    "The engine waives this for providers on the legacy SDK.",
  isNotice: true,
  applies: ({ plan, apply }, { trace }) =>
    apply !== undefined && (plan?.changes ?? []).some((one) => isReal(one, trace)),
  check: ({ plan, apply, failures }, { trace }) =>
    (failures.length > 0 ? [] : (plan?.changes ?? []))
      .filter((change) => isReal(change, trace) && change.after.kind !== "null")
      .flatMap((change) => {
        const actual = appliedValue(change, apply);
        return swapsIn(change.after, actual)
          .slice(0, 1)
          .map((path) => breachAt(change, path, "swapped", change.after, actual));
      }),
};

/** What the new state has for an object. */
export function appliedValue({ address, deposed }: Instance, apply: Apply | undefined): Value {
  const stored = apply?.after.objects.find((object) => object.address === address && object.deposed === deposed);
  return stored?.value ?? nullOf("dynamic");
}

export function isReal({ type }: Instance, { schemas }: Trace): boolean {
  return lookup(schemas, type)?.real !== undefined;
}

/** Whether one is null, and the other what the legacy SDK can't tell from null. */
export function isEmptyForNull(a: Value, b: Value): boolean {
  const isEmpty = (value: Value): boolean =>
    "value" in value
      ? ["", "0", false].includes(value.value)
      : value.kind !== "unknown" && childrenOf(value).length === 0;
  return (a.kind === "null") !== (b.kind === "null") && isEmpty(a) && isEmpty(b);
}

/** Where an empty value and null stand for each other. */
export function swapsIn(planned: Value, actual: Value): Path[] {
  const found = (isTolerant: boolean): Path[] =>
    mismatches(planned, actual, {
      setsMayShrink: true,
      judge: (pair) =>
        pair.expected.kind === "unknown" || (isTolerant && isEmptyForNull(pair.expected, pair.actual)) || undefined,
    });
  const others = found(true).map(String);
  return found(false).filter((path) => !others.includes(String(path)));
}
