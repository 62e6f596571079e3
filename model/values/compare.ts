import { lookup } from "../../support/records.js";
import type { Path } from "./path.js";
import { childType, type Field, fieldsOf, type Type } from "./type.js";
import { childOf, childrenOf, type Value } from "./value.js";

export interface Pair {
  readonly expected: Value;
  readonly actual: Value;
  /** The declared type, and the schema's field if the values are one. */
  readonly type: Type;
  readonly field?: Field;
}

export interface Comparison {
  readonly type?: Type;
  /** Decides a pair ahead of the structural comparison: whether it matches, or `undefined` to look inside. */
  readonly judge?: (pair: Pair) => boolean | undefined;
  /** Whether several expected elements of a set may have turned out to be the same one. */
  readonly setsMayShrink?: boolean;
}

/**
 * The innermost paths at which two values differ. An unknown differs from everything, and a set differs as a whole.
 * Sensitivity is not compared. Nor is a list told from a tuple, or a map from an object: plans don't say which is which.
 */
export function mismatches(expected: Value, actual: Value, comparison: Comparison = {}): Path[] {
  return compare({ expected, actual, type: comparison.type ?? "dynamic" }, [], comparison);
}

export function equivalent(a: Value, b: Value): boolean {
  return mismatches(a, b).length === 0;
}

function compare(pair: Pair, path: Path, comparison: Comparison): Path[] {
  const { expected, actual, type } = pair;
  const verdict = comparison.judge?.(pair) ?? compareOutermost(pair, comparison);
  if (verdict !== undefined) return verdict ? [] : [path];
  const keys = new Set([...childrenOf(expected), ...childrenOf(actual)].map(([key]) => key));
  return [...keys].flatMap((key) => {
    const [left, right] = [childOf(expected, key), childOf(actual, key)];
    if (!left || !right) return [[...path, key]];
    const field = lookup(fieldsOf(type), key);
    return compare({ expected: left, actual: right, type: childType(type, key), field }, [...path, key], comparison);
  });
}

function compareOutermost({ expected, actual, type }: Pair, comparison: Comparison): boolean | undefined {
  if ("entries" in expected && "entries" in actual) return undefined;
  if ("items" in expected && "items" in actual) {
    if (expected.kind !== "set" && actual.kind !== "set") return undefined;
    const fits = expected.items.map((left) =>
      actual.items.map(
        (right) => compare({ expected: left, actual: right, type: childType(type, 0) }, [], comparison).length === 0,
      ),
    );
    return comparison.setsMayShrink ? covers(fits, actual.items.length) : pairsOff(fits, actual.items.length);
  }
  if (expected.kind !== actual.kind) return false;
  return "value" in expected && "value" in actual ? expected.value === actual.value : expected.kind === "null";
}

/** `fits[row][column]` says whether an expected element matches an actual one. */
type Fits = readonly (readonly boolean[])[];

function covers(fits: Fits, columns: number): boolean {
  const reached = new Set(fits.flatMap((row) => row.flatMap((fit, column) => (fit ? [column] : []))));
  return columns <= fits.length && reached.size === columns && fits.every((row) => row.includes(true));
}

/** Whether each row can have a column of its own. Taking the first fit is not enough where elements have wildcards. */
function pairsOff(fits: Fits, columns: number): boolean {
  const owners = new Map<number, number>();
  const seat = (row: number, tried: Set<number>): boolean =>
    (fits[row] ?? []).some((fit, column) => {
      if (!fit || tried.has(column)) return false;
      const owner = owners.get(column);
      if (owner !== undefined && !seat(owner, tried.add(column))) return false;
      owners.set(column, row);
      return true;
    });
  return fits.length === columns && fits.every((_, row) => seat(row, new Set()));
}
