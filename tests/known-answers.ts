import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { check } from "../index.js";
import { TERRAFORM, TOFU } from "./engines.js";

export const CASES = join(import.meta.dirname, "cases");

/** `npm test` checks the answers on the first of these, and `.ci/run` on the others. `tests/slow/long/` has the rest. */
const EVERYDAY = [
  TOFU,
  TERRAFORM,
  "tofu@1.9.1",
  "terraform@1.9.1",
  "terraform@1.5.7",
  "terraform@1.3.9",
  "terraform@0.13.7",
];

const answers = readdirSync(CASES).flatMap((name) => {
  const { violates, provider } = JSON.parse(readFileSync(join(CASES, name, "expected.json"), "utf8"));
  return Object.entries(violates).map(([engine, property]) => ({ name, engine, property, provider }));
});

export const coreAnswers = answers.filter(({ engine }) => engine === TOFU);
export const everydayAnswers = answers.filter(({ engine }) => engine !== TOFU && EVERYDAY.includes(engine));
export const otherAnswers = answers.filter(({ engine }) => !EVERYDAY.includes(engine));

export async function expectAnswer({ name, engine, property, provider }) {
  const { findings, cases } = await check(join(CASES, name), { engines: [engine], providers: provider && [provider] });
  expect(cases.checked).toBe(1);
  expect(findings.map((finding) => finding.property)).toEqual(property ? expect.arrayContaining([property]) : []);
}
