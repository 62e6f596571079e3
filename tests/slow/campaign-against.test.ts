import { expect, it } from "vitest";
import { replayFiles, run } from "../../index.js";
import { TOFU } from "../engines.js";
import { misreading } from "../properties/faulty-engine.js";
import { scratch } from "../scratch.js";

const expressions = { seed: "against", cases: 8, features: ["expressions"], jobs: 1 };
const disagreements = (findings) => findings.filter(({ property }) => property === "engines-agree");

it("finds no difference between an engine and itself", async () => {
  const { notices, coverage } = await run({
    ...expressions,
    engines: [TOFU],
    against: TOFU,
    corpus: scratch(),
    shrink: false,
  });
  expect(disagreements(notices)).toEqual([]);
  expect(coverage.properties["engines-agree"]).toBe(8);
  expect(coverage.expressions.judged).toBe(96);
});

it("notices a fault that all twins share, and shrinks it on request", async () => {
  const engines = [await misreading("s/\\bfalse \\?/true ?/g")];
  const options = { ...expressions, engines, against: TOFU, corpus: scratch() };
  const { findings } = await run({ ...options, failOn: ["engines-agree"] });
  const [{ file, reproduce, summary }] = disagreements(findings);
  expect(summary).toContain("conditional-expression");
  expect(reproduce).toContain("--against");
  await expect(replayFiles(file, { engines })).rejects.toThrow("it needs --against");
  expect((await replayFiles(file, { engines, against: TOFU })).replayed).toMatchObject([{ outcome: "violated" }]);
});

it("does not go with a provider", async () => {
  await expect(run({ against: TOFU, providers: ["random@3.9.0"] })).rejects.toThrow("--against compares engines");
});
