import { says } from "../../model/trace/message.js";
import type { Failure } from "../../model/trace/trace.js";
import { mismatches, type Pair } from "../../model/values/compare.js";
import type { Value } from "../../model/values/value.js";

// The engines convert a collection's elements, or a conditional's results, to one type. Many expressions go wrong in
// one way where a part has no type yet, and these circumstances tell that from a fault of the function itself.

const FLOAT_ERROR = 1e-14;

export function circumstancesOfRefusal(error: Failure): string[] | undefined {
  if (says(error, "infinity")) return ["a number is infinite"];
  return says(error, "no-common-type") ? ["no common type is found"] : undefined;
}

/** For values that differ, or that have different types. */
export function circumstancesOfDifference(a: Value, b: Value): string[] | undefined {
  const agreeBy = (areAlike: (left: string, right: string) => boolean): boolean => {
    const judge = ({ expected, actual }: Pair): boolean | undefined =>
      expected.kind === "unknown" ||
      ("value" in expected && "value" in actual ? areAlike(String(expected.value), String(actual.value)) : undefined);
    return mismatches(a, b, { judge }).length === 0;
  };
  if (agreeBy((left, right) => left === right)) return ["they differ only by a conversion"];
  const areClose = (left: string, right: string): boolean =>
    left === right || Math.abs(Number(left) / Number(right) - 1) < FLOAT_ERROR;
  return agreeBy(areClose) ? ["they differ only past the digits of a float"] : undefined;
}
