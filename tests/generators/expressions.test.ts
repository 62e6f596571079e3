import { expect, it } from "vitest";
import { scenarioShape } from "../../corpus/scenario-shape.js";
import { functionsOf } from "../../engine/process/functions.js";
import { flawOf, selectFeatures } from "../../features/features.js";
import { callable } from "../../generators/expressions/formula.js";
import { generateCase } from "../../generators/synthetic/scenario.js";
import { callsIn } from "../../model/language/term.js";
import { TOFU, withPool } from "../engines.js";
import { fn, formula, varied } from "../formulas.js";

const features = selectFeatures(["expressions"], { product: "tofu", version: "1.11.5" });
const own = await withPool(TOFU, (pool) => pool.use(functionsOf));
const functions = { ...own, unheard_of: { parameters: [{ kind: "list", element: "number" }], result: "bool" } };
const parts = Array.from({ length: 200 }, (_, number) => generateCase("s", number, features, functions)).flat();

it("calls every deterministic function, also one that planfuzz has never heard of", () => {
  const called = new Set(parts.flatMap((part) => callsIn(part.formula.term)));
  expect([...called].sort()).toEqual(Object.keys(callable(functions, features)).sort());
  expect(called).toContain("unheard_of");
  expect(called).not.toContain("timestamp");
});

it("draws only what is valid, and can be stored", () => {
  expect(parts.flatMap((part) => flawOf(part) ?? [])).toEqual([]);
  for (const part of parts.slice(0, 500)) expect(scenarioShape.parse(JSON.parse(JSON.stringify(part)))).toEqual(part);
});

it.each([
  [fn("file", "/etc/hostname"), "may read only sample.txt"],
  [fn("file", varied("sample.txt", "../x")), "may read only sample.txt"],
  [fn("upper", varied("a", fn("file", "x"))), "may read only sample.txt"],
  [fn("fileset", "/", "*"), "may read only sample.txt"],
  [fn("templatestring", fn("lower", "a"), {}), "a template that may call functions"],
  [fn("core::file", "x"), "expected the name of a function"],
  [fn('a")}', "x"), "expected the name of a function"],
])("refuses a stored expression that reaches outside: %j", (term, message) => {
  expect(scenarioShape.safeParse(formula(term)).error.message).toContain(message);
});
