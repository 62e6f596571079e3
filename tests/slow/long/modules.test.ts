import { expect, it } from "vitest";
import { EXAMPLE_OPTIONS, exampleFolder, PLANTED, plant } from "../../../examples/modules/planted.js";
import { run } from "../../../index.js";
import { TOFU } from "../../engines.js";
import { scratch } from "../../scratch.js";

const fuzz = (name, module) =>
  run({
    ...EXAMPLE_OPTIONS[name],
    engines: [TOFU],
    module,
    corpus: scratch(),
    seed: "bench-1",
    cases: 100,
    shrink: false,
  });

it.each(PLANTED)("finds that $name", async (bug) => {
  const { findings } = await fuzz(bug.module, plant(bug, scratch()));
  expect(findings.map(({ property, violation }) => [property, violation.resource])).toContainEqual([
    bug.property,
    bug.place,
  ]);
});

it.each(Object.keys(EXAMPLE_OPTIONS))("raises nothing on the repaired %s, and has few cases rejected", async (name) => {
  const { findings, cases } = await fuzz(name, exampleFolder(name));
  expect(findings).toEqual([]);
  expect(cases.rejected).toBeLessThan(20);
});
