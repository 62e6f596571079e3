import fc from "fast-check";
import { expect, it } from "vitest";
import { formatDefect, parseDefect } from "../../corpus/format.js";
import { selectFeatures } from "../../features/features.js";
import { generateCase } from "../../generators/synthetic/scenario.js";
import { variable, withModule } from "../modules/fuzzing.js";
import { trickyTexts, typedValues } from "../provider/arbitraries.js";
import { defectOf, scenarioOf, stepOf, tagged } from "./sample.js";

// A scenario that can be written but not read would stop every later run on that corpus.
it("reads back every scenario that the generators make", () => {
  const features = selectFeatures(["all"], { product: "tofu", version: "1.11.5" });
  for (let number = 0; number < 500; number++) {
    const [scenario] = generateCase("corpus", number, features);
    const defect = defectOf({}, scenario);
    expect(parseDefect(formatDefect(defect), `case ${number}`)).toEqual(defect);
    expect(defect.witness?.hcl.flat().join("")).not.toMatch(/\p{C}/u);
  }
});

it("reads back any text, and any value as evidence", () => {
  const law = fc.property(trickyTexts, trickyTexts, typedValues({ unknowns: true }), (key, text, [, value]) => {
    const sample = defectOf({ note: text }, scenarioOf(stepOf(tagged(key, text))));
    const violation = { ...sample.witness.violation, path: ["tags", key], expected: text, observed: value };
    const defect = { ...sample, witness: { ...sample.witness, violation, output: text } };
    expect(parseDefect(formatDefect(defect), "f.json")).toEqual(defect);
  });
  fc.assert(law, { seed: 1, numRuns: 300 });
});

it("reads back a module's inputs, whatever its variables and attributes are named", async () => {
  const names = ["connection", "provisioner", "provider_", "dynamic", "zonen_ü", "名前", "a-b", "constructor", "null"];
  const types = [
    "list(string)",
    "map(object({ größe = number, count = optional(bool) }))",
    "tuple([any, set(number)])",
  ];
  const module = names.map((name, at) => variable(name, types[at % types.length])).join("");
  await withModule(module, {}, async (target) => {
    for (let number = 0; number < 100; number++) {
      const defect = defectOf({}, target.generate("corpus", number, target.features)[0]);
      expect(parseDefect(formatDefect(defect), `case ${number}`)).toEqual(defect);
    }
  });
});
