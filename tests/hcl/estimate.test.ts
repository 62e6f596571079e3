import { expect, it } from "vitest";
import { Estimator } from "../../hcl/estimate/estimator.js";
import { readModule } from "../../hcl/read/module.js";
import { parseFile } from "../../hcl/tree/parse.js";

function estimate(expression) {
  const text = `variable "a" {
  type = map(object({ size = optional(number, 2), name = optional(string) }))
}
resource "thing" "keyed" { for_each = var.a }
variable "key" {}
locals { it = ${expression} }`;
  const module = readModule([parseFile({ path: "main.tf", text })]);
  const estimator = Estimator.of(
    { module, prefix: "", children: [] },
    (name) => ({ value: name === "a" ? { k: {} } : "other" }),
    () => undefined,
  );
  return estimator.fails(module.locals.it) ? "fails" : estimator.guess(module.locals.it);
}

it.each([
  ["var.a.k", { size: 2, name: null }],
  ["{ for key, one in var.a : upper(key) => one.size * 2 if one.name == null }", { K: 4 }],
  ['[for key, one in toset(["b", "b"]) : key]', ["b"]],
  ["values(var.a)[*].size", [2]],
  ['try(var.a.other.size, lookup(var.a, "other", 7))', 7],
  ["max([1, 3]...)", 3],
  ["var.a.other", "fails"],
  ["element([], 0)", "fails"],
  ["thing.a.id", undefined],
  ["thing.keyed[var.key]", "fails"],
  ['thing.keyed["${var.key}"]', "fails"],
  ["unheard_of(1)", undefined],
  ["thing.a.on && false", false],
  ["thing.a.on || false", undefined],
  ["local.it", undefined],
])("estimates %s", (expression, expected) => {
  expect(estimate(expression)).toEqual(expected);
});
