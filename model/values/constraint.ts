import { type Dictionary, lookup, uniqueBy } from "../../support/records.js";

/** What is known of the values that a module's `validation` blocks accept: those of any of these shapes. */
export type Constraint = readonly Shape[];

export type Literal = string | number | boolean;

export interface Shape {
  /** `true`: it is null. `false`: it isn't. Absent: it is null, or keeps the rest. */
  readonly isNull?: boolean;
  readonly values?: readonly Literal[];
  readonly excluded?: readonly Literal[];
  /** In RE2's syntax. */
  readonly patterns?: readonly string[];
  readonly excludedPatterns?: readonly string[];
  readonly prefix?: string;
  readonly suffix?: string;
  readonly format?: "cidr";
  readonly minimum?: number;
  readonly maximum?: number;
  readonly isWhole?: boolean;
  /** Of a string or a collection. */
  readonly minLength?: number;
  readonly maxLength?: number;
  readonly attributes?: Dictionary<Constraint>;
  readonly elements?: Constraint;
  readonly keys?: Constraint;
}

export const UNCONSTRAINED: Constraint = [{}];

/** A conjunction multiplies its sides' shapes. */
const MAX_SHAPES = 32;

export function both(a: Constraint, b: Constraint): Constraint {
  return a.flatMap((one) => b.flatMap((other) => overlap(one, other) ?? [])).slice(0, MAX_SHAPES);
}

export function either(a: Constraint, b: Constraint): Constraint {
  const all = [...a, ...b];
  if (all.some((shape) => saysOnly(shape) && shape.isNull === undefined)) return UNCONSTRAINED;
  const shapes = all.filter(({ isNull }) => !isNull);
  if (shapes.length === 0) return all.slice(0, 1);
  const isNull = all.every((shape) => shape.isNull === false) ? false : undefined;
  if (shapes.every((shape) => shape.values && saysOnly(shape, "values"))) {
    return [{ isNull, values: uniqueBy(shapes.flatMap(({ values = [] }) => values)) }];
  }
  const [name, other] = uniqueBy(shapes.flatMap(({ attributes = {} }) => Object.keys(attributes)));
  if (name !== undefined && other === undefined && shapes.every((shape) => saysOnly(shape, "attributes"))) {
    return [{ isNull, attributes: { [name]: shapes.map((shape) => attributeOf(shape, name)).reduce(either) } }];
  }
  return shapes.map((shape) => ({ ...shape, isNull }));
}

function saysOnly(shape: Shape, key?: keyof Shape): boolean {
  return Object.entries(shape).every(([name, value]) => value === undefined || name === "isNull" || name === key);
}

function attributeOf({ attributes = {} }: Shape, name: string): Constraint {
  return lookup(attributes, name) ?? UNCONSTRAINED;
}

function overlap(a: Shape, b: Shape): Shape | undefined {
  if (a.isNull || b.isNull) return a.isNull === false || b.isNull === false ? undefined : { isNull: true };
  const joined = <T>(x: T | undefined, y: T | undefined, join: (x: T, y: T) => T): T | undefined =>
    x !== undefined && y !== undefined ? join(x, y) : (x ?? y);
  const concat = <T>(x: readonly T[], y: readonly T[]): readonly T[] => [...x, ...y];
  return {
    isNull: a.isNull ?? b.isNull,
    prefix: a.prefix ?? b.prefix,
    suffix: a.suffix ?? b.suffix,
    format: a.format ?? b.format,
    isWhole: a.isWhole ?? b.isWhole,
    values: joined(a.values, b.values, (x, y) => x.filter((value) => y.includes(value))),
    excluded: joined(a.excluded, b.excluded, concat),
    patterns: joined(a.patterns, b.patterns, concat),
    excludedPatterns: joined(a.excludedPatterns, b.excludedPatterns, concat),
    minimum: joined(a.minimum, b.minimum, Math.max),
    maximum: joined(a.maximum, b.maximum, Math.min),
    minLength: joined(a.minLength, b.minLength, Math.max),
    maxLength: joined(a.maxLength, b.maxLength, Math.min),
    elements: joined(a.elements, b.elements, both),
    keys: joined(a.keys, b.keys, both),
    attributes: joined(a.attributes, b.attributes, (x, y) =>
      Object.fromEntries(
        Object.keys({ ...x, ...y }).map((key) => [key, both(attributeOf(a, key), attributeOf(b, key))]),
      ),
    ),
  };
}
