import { type FunctionSignature, readsFiles } from "../../model/language/functions.js";
import { isCollection, type Type } from "../../model/values/type.js";
import { type Dictionary, lookup } from "../../support/records.js";

/**
 * What an argument should be like for a call to succeed, most of the time. It is a type or one of the kinds of `LITERALS`,
 * or `[S]`, `<S>` or `{S}` for a sequence, a set or a mapping of a sort S. `T` and `U` stand for any sort, and `(T)`
 * for an object whose attribute `a` has one.
 */
export type Sort = string;

/** The sort of a result, and then those of the arguments. A variadic function repeats the last. */
export type Shape = readonly [Sort, ...Sort[]];

const shapes = (table: Dictionary<string>): Dictionary<Shape> =>
  Object.fromEntries(
    Object.entries(table).flatMap(([names, sorts]) =>
      names.split(" ").map((name) => [name, sorts.split(" ") as [Sort]]),
    ),
  );

/** For the functions whose signatures say too little. Any other is called as its signature says. */
const NARROWED: Dictionary<Shape> = shapes({
  assumeequal: "T T T",
  base64decode: "string base64",
  base64gunzip: "string gzip",
  can: "bool T",
  chunklist: "[[T]] [T] small",
  cidrcontains: "bool cidr4 cidr4",
  cidrhost: "string cidr small",
  cidrnetmask: "string cidr4",
  cidrsubnet: "cidr cidr bits small",
  cidrsubnets: "[cidr] cidr bits",
  "coalesce try": "T T",
  "coalescelist concat": "[T] [T]",
  contains: "bool [T] T",
  convert: "any T type",
  csvdecode: "[{string}] csv",
  "distinct reverse tolist": "[T] [T]",
  element: "T [T] small",
  "ephemeralasnull sensitive nonsensitive provider::planfuzz::echo": "T T",
  fileset: "<string> folder glob",
  flatten: "[T] [[T]]",
  format: "string format T",
  formatdate: "string layout time",
  formatlist: "[string] format [T]",
  indent: "string small string",
  index: "number [letter] letter",
  keys: "[string] {T}",
  length: "number [T]",
  log: "number bits bits",
  lookup: "T {T} letter T",
  matchkeys: "[T] [T] [letter] [letter]",
  merge: "{T} {T}",
  one: "T [T]",
  parseint: "number digits base",
  pow: "number number small",
  range: "[number] small",
  regex: "any pattern string",
  regexall: "[any] pattern string",
  replace: "string string search string",
  rsadecrypt: "string ciphertext private-key",
  "setintersection setunion": "<T> <T> <T>",
  setproduct: "[[T]] [T]",
  setsubtract: "<T> <T> <T>",
  slice: "[T] [T] zero index",
  substr: "string string small small",
  sum: "number [number]",
  templatefile: "string path (string)",
  templatestring: "string template (string)",
  textdecodebase64: "string base64 encoding",
  textencodebase64: "string string encoding",
  timeadd: "time time duration",
  timecmp: "number time time",
  tobool: "bool bool",
  tomap: "{T} {T}",
  tonumber: "number number",
  toset: "<T> [T]",
  tostring: "string string",
  uuidv5: "string namespace string",
  values: "[T] {T}",
  jsondecode: "any json",
  yamldecode: "any yaml",
  zipmap: "{T} [letter] [T]",
  "provider::terraform::encode_tfvars": "string (T)",
  "provider::terraform::decode_tfvars": "any tfvars",
});

export const FORM_SHAPES: Dictionary<Shape> = shapes({
  "+ - *": "number number number",
  "/ %": "number number bits",
  "== !=": "bool T T",
  "< <= > >=": "bool number number",
  "&& ||": "bool bool bool",
  not: "bool bool",
  negation: "number number",
  attribute: "T (T)",
  splat: "[T] [T]",
  "attribute-splat legacy-splat": "[T] [(T)]",
  index: "T [T] index",
  conditional: "T bool T T",
  template: "string string string",
  "template-if": "string bool string string",
  "for-template": "string [U] string",
  "for-list": "[T] [U] T",
  "for-list-if": "[T] [U] T bool",
  "for-map": "{T} {U} key T",
  "for-groups": "{[T]} [U] letter T",
});

export function shapeOf(name: string, { result, parameters, variadic }: FunctionSignature): Shape {
  const sorts = [...parameters, ...(variadic ? [variadic] : [])].map(sortOf);
  return lookup(NARROWED, name) ?? [sortOf(result), ...(readsFiles(name) ? sorts.with(0, "path") : sorts)];
}

function sortOf(type: Type): Sort {
  if (typeof type === "string") return type === "dynamic" ? "any" : type;
  if (!isCollection(type)) return "any";
  const [open, close] = { list: "[]", set: "<>", map: "{}" }[type.kind];
  return open + sortOf(type.element) + close;
}

/** What `T` must be for a result to be of the wanted sort: `""` where there is none, and nothing where it can't be. */
export function solve(result: Sort, wanted: Sort): Sort | undefined {
  const [before = "", after] = result.split("T");
  if (after === undefined) return result === wanted ? "" : undefined;
  const fits = wanted.startsWith(before) && wanted.endsWith(after);
  return fits ? wanted.slice(before.length, wanted.length - after.length) : undefined;
}

/** The least and the most arguments for a variadic parameter, where not any number will do. */
export const VARIADIC_COUNTS: Dictionary<readonly [number, number]> = {
  format: [1, 1],
  formatlist: [1, 1],
  lookup: [0, 1],
  setproduct: [2, 3],
  range: [1, 2],
};
