import { BigNumber } from "bignumber.js";
import fc from "fast-check";
import { childType, objectOf, type Type } from "../../model/values/type.js";
import { mappingOf, nullOf, sequenceOf, stringOf, unknownOf, type Value } from "../../model/values/value.js";

const text = fc.string({ unit: "binary", maxLength: 4 });
const key = fc.oneof(text, fc.constantFrom("__proto__", "constructor", "toJSON", "type", "value", "0"));
const keys = fc.uniqueArray(key, { maxLength: 3 });

/** Rich in what means something to HCL or JSON. */
export const trickyTexts = fc.string({
  unit: fc.oneof(
    fc.constantFrom("$", "%", "{", "}", "${", "%{", "~", "\\", '"', "\n", "\u202e", "é", "\u{1f600}", "\u{e0001}"),
    fc.string({ unit: "binary-ascii", maxLength: 1 }),
    key,
  ),
  maxLength: 6,
});

export const decimals = fc
  .tuple(fc.oneof(fc.integer().map(BigInt), fc.bigInt()), fc.constantFrom(0, 0, -1, -30, 25))
  .map(([digits, shift]) => new BigNumber(String(digits)).shiftedBy(shift).toFixed());

function typeOfDepth(depth: number): fc.Arbitrary<Type> {
  const primitive = fc.constantFrom<Type>("string", "number", "bool");
  if (depth === 0) return primitive;
  const inner = typeOfDepth(depth - 1);
  return fc.oneof(
    primitive,
    fc.record({ kind: fc.constantFrom("list", "set", "map"), element: inner }, { noNullPrototype: true }),
    fc.array(inner, { maxLength: 3 }).map((elements): Type => ({ kind: "tuple", elements })),
    keys.chain((names) => entriesOf(names, () => inner)).map(objectOf),
  );
}

function entriesOf<T>(names: string[], of: (name: string) => fc.Arbitrary<T>): fc.Arbitrary<Record<string, T>> {
  return fc.tuple(...names.map((name) => of(name).map((entry) => [name, entry] as const))).map(Object.fromEntries);
}

function valuesOf(type: Type, unknowns: boolean): fc.Arbitrary<Value> {
  const absent = fc.constantFrom(nullOf(type), ...(unknowns ? [unknownOf(type)] : []));
  const present = presentValues(type, (inner) => valuesOf(inner, unknowns));
  return fc.oneof({ arbitrary: present, weight: 5 }, absent);
}

function presentValues(type: Type, of: (inner: Type) => fc.Arbitrary<Value>): fc.Arbitrary<Value> {
  if (type === "number") return decimals.map((value) => ({ kind: "number", value }));
  if (type === "bool") return fc.boolean().map((value) => ({ kind: "bool", value }));
  if (typeof type === "string") return text.map(stringOf);
  const sequence = (items: Value[]): Value => sequenceOf(type, items);
  const mapping = (entries: Record<string, Value>): Value => mappingOf(type, entries);
  if (type.kind === "tuple") return fc.tuple(...type.elements.map(of)).map(sequence);
  if (type.kind === "object")
    return entriesOf(Object.keys(type.fields), (name) => of(childType(type, name))).map(mapping);
  if (type.kind === "map") return keys.chain((names) => entriesOf(names, () => of(type.element))).map(mapping);
  return fc.array(of(type.element), { maxLength: 3 }).map(sequence);
}

export const types: fc.Arbitrary<Type> = typeOfDepth(3);

/** A value with the type that is declared for it: its own, or `dynamic`. */
export function typedValues(options: { readonly unknowns: boolean }): fc.Arbitrary<[Type, Value]> {
  return types.chain((type) => fc.tuple(fc.constantFrom<Type>(type, "dynamic"), valuesOf(type, options.unknowns)));
}

export const SEEDED = { seed: 1, numRuns: 1000 };
