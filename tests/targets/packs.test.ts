import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { wrappedEngine } from "../engine/machine.js";
import { judged } from "../engines.js";
import { fn, formula, varied } from "../formulas.js";
import { scratch } from "../scratch.js";

it("plans the expressions of a large pack once, though one of them fails", async () => {
  const log = join(scratch(), "plans");
  const engine = await wrappedEngine(`[ "$1" = plan ] && ls ./*main.tf | wc -l >> ${log}`);
  const parts = Array.from({ length: 151 }, (_, at) =>
    formula(fn("tonumber", varied(at === 70 ? "x" : `${at}`)), [{ unknown: "typed" }]),
  );
  const results = await judged(engine, ...parts);
  expect(results.flatMap(({ violations }) => violations)).toEqual([]);
  expect(results.flatMap(({ exempted }, at) => (exempted.includes("failing-expression") ? at : []))).toEqual([70]);
  expect(readFileSync(log, "utf8").trim().split(/\s+/)).toEqual(["1", "150", "1"]);
});
