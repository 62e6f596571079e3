import fc from "fast-check";
import { expect, it } from "vitest";
import { quote } from "../../hcl/syntax.js";
import { settingOf } from "../../hcl/tree/block.js";
import { literalOf, operandsOf } from "../../hcl/tree/expr.js";
import { parseFile } from "../../hcl/tree/parse.js";
import { trickyTexts } from "../provider/arbitraries.js";

const native = (code) => settingOf(parseFile({ path: "a.tf", text: `a = ${code}\n` }), "a");
const inJson = (json) => settingOf(parseFile({ path: "a.tf.json", text: JSON.stringify({ a: json }) }), "a");

/** The tree, with every operation in parentheses. */
function shape(expr) {
  if (expr.kind === "reference") return expr.text;
  if (expr.kind === "null" || "value" in expr) return JSON.stringify(literalOf(expr));
  return `${expr.operator ?? expr.name ?? expr.kind}(${operandsOf(expr).map(shape).join(" ")})`;
}

it.each([
  ["1e3", "1000"],
  ["-1.5E-1", "-0.15"],
  ['" é\\n$${a} # b "', '" é\\n${a} # b "'],
  ['"${a}"', '"${a}"'],
  ['" ${a} 😀 ${b}"', 'template(" " a " 😀 " b)'],
  ["<<-E\n    a\n      ${b}\n    E", 'template("a\\n  " b "\\n")'],
  ['"%{ if a }x%{ else }y%{ endif }"', 'conditional(a "x" "y")'],
  ["a ? b : c ? d : e ? f : g", "conditional(a b conditional(c d conditional(e f g)))"],
  ["(a ? b : c) ? d : e", "conditional(conditional(a b c) d e)"],
  ["!a.b && (c || d) == -e", "&&(!(a.b) ==(||(c d) -(e)))"],
  ["{\n  a = b\n  (c) = d\n}", 'object("a" b c d)'],
  ["{ for k, v in a : k => v... if b }", "for(a k v b)"],
  ["(a[*].b)[0]", "access(a[*].b 0)"],
  ["provider::p::f(a...)", "provider::p::f(a)"],
])("reads %j", (code, expected) => {
  expect(shape(native(code))).toBe(expected);
});

it.each([
  ["a", '"a"'],
  ['${f("b")}', 'f("b")'],
  ['a\\"${b}\n', 'template("a\\\\\\"" b "\\n")'],
  [{ "${a}": [1, null] }, "object(a tuple(1 null))"],
])("reads %j in JSON", (json, expected) => {
  expect(shape(inJson(json))).toBe(expected);
});

it("reads back any string that planfuzz writes", () => {
  for (const text of fc.sample(trickyTexts, { seed: 1, numRuns: 300 }))
    expect(literalOf(native(quote(text)))).toBe(text);
});

it("takes a key in an interpolation for a reference", () => {
  expect(native('{ "${a}" = b }').entries[0][0]).toMatchObject({ kind: "reference", root: "a" });
});
